//! One module a subcommand, each with its `Args` and a `run`.

mod backup;
mod completions;
mod demo;
mod embed;
mod evaluate;
mod export;
mod feeds;
mod import;
mod keys;
mod model;
mod recommend;
mod serve;
mod topics;

use crate::examples::examples;
use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Try it on a made-up newsroom, with no files and no network
    #[command(after_help = examples(&[
        ("Watch a list change, then open the link that it prints", "newsvane demo"),
        ("Use any free port", "newsvane demo --listen 127.0.0.1:0"),
    ]))]
    Demo(demo::Args),
    /// Add articles, events, choices or an OPML list of feeds from files to the store
    #[command(after_help = examples(&[
        ("A folder with articles.jsonl and events.csv", "newsvane import my-log/"),
        ("Tables from a Chinese spreadsheet", "newsvane import news.csv clicks.csv --encoding gbk --timezone +08:00"),
        ("Columns with other names", "newsvane import clicks.csv --map reader=user_id,article=item_id,time=ts"),
        ("Your own feeds, from another reader app", "newsvane import subscriptions.opml --reader owner"),
    ]))]
    Import(Box<import::Args>),
    /// Write the store out as a log
    #[command(after_help = examples(&[("Write files that import reads back", "newsvane export my-log/")]))]
    Export(export::Args),
    /// Print a reader's list
    #[command(after_help = examples(&[
        ("The list for the reader ann", "newsvane recommend ann"),
        ("As of the end of an old log, by one method", "newsvane recommend ann --clock log --method mtt"),
    ]))]
    Recommend(recommend::Args),
    /// Serve the reader, the console, the box and the HTTP API, and poll feeds
    ///
    /// NEWSVANE_API_KEY sets the admin key. Without it, the first start makes one and prints it.
    #[command(after_help = examples(&[
        ("On 127.0.0.1:8480, with the store in ./newsvane-data", "newsvane serve"),
        ("With a store and settings of your choice", "newsvane serve --data /var/lib/newsvane --settings newsvane.toml"),
    ]))]
    Serve(serve::Args),
    /// Follow, list, refresh and remove RSS, Atom and JSON feeds
    #[command(after_help = examples(&[
        ("Follow a site for every reader", "newsvane feeds add https://example.com"),
        ("Follow a whole OPML list", "newsvane import subscriptions.opml"),
    ]))]
    Feeds(feeds::Args),
    /// Make, list and revoke API keys
    #[command(after_help = examples(&[("A key that is safe in a public page", "newsvane keys create site")]))]
    Keys(keys::Args),
    /// Copy the store to a folder, even while it is being served
    #[command(after_help = examples(&[("Into a new folder", "newsvane backup backups/monday")]))]
    Backup(backup::Args),
    /// Check a backup and copy it to a new --data folder
    #[command(after_help = examples(&[
        ("Beside the old store", "newsvane restore backups/monday --data restored"),
    ]))]
    Restore(backup::Args),
    /// Replay a log and compare methods on it
    #[command(after_help = examples(&[
        ("Compare all the methods, with plots", "newsvane evaluate my-log/ --report report.html"),
        ("MIND, learning nothing after its official split", "newsvane evaluate MIND/ --format mind --frozen"),
        ("Try values of a setting", "newsvane evaluate my-log/ --method mtt --sweep mtt.gamma=0,0.25,0.5"),
    ]))]
    Evaluate(Box<evaluate::Args>),
    /// Find the topics of articles or of a .txt file with one document a line
    #[command(after_help = examples(&[
        ("Twenty topics of some articles", "newsvane topics articles.jsonl --topics 20"),
        ("Each token's topic", "newsvane topics tokens.txt --tokenized --assignments topics.txt"),
    ]))]
    Topics(topics::Args),
    /// Download a sentence model, so that articles are matched by meaning
    #[command(after_help = examples(&[("The default model", "newsvane model fetch")]))]
    Model(model::Args),
    /// Print articles as JSON lines, each that has text with its `embedding`
    #[command(after_help = examples(&[
        ("With the model that `newsvane model fetch` got", "newsvane embed my-log/ > embedded.jsonl"),
        ("MIND, with a model in a folder", "newsvane embed MIND/ --format mind --model ./my-model"),
    ]))]
    Embed(Box<embed::Args>),
    /// Print a script that completes commands and options in a shell
    #[command(after_help = examples(&[
        ("bash", "newsvane completions bash > ~/.local/share/bash-completion/completions/newsvane"),
        ("zsh, if ~/.zfunc is in $fpath", "newsvane completions zsh > ~/.zfunc/_newsvane"),
        ("fish", "newsvane completions fish > ~/.config/fish/completions/newsvane.fish"),
    ]))]
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, settings: Settings) -> anyhow::Result<()> {
        match self {
            Self::Demo(args) => demo::run(args, settings),
            Self::Import(args) => import::run(*args, settings),
            Self::Export(args) => export::run(args, settings),
            Self::Recommend(args) => recommend::run(args, settings),
            Self::Serve(args) => serve::run(args, settings),
            Self::Feeds(args) => feeds::run(args, settings),
            Self::Keys(args) => keys::run(args, settings),
            Self::Backup(args) => backup::back_up(args),
            Self::Restore(args) => backup::restore(args),
            Self::Evaluate(args) => evaluate::run(*args, settings),
            Self::Topics(args) => topics::run(args),
            Self::Model(args) => model::run(args, settings),
            Self::Embed(args) => embed::run(*args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
