mod newsroom;

use std::io::{self, Write};
use std::sync::Arc;

use newsvane_records::{Id, Kind, Timestamp};
use newsvane_service::{Clock, KeyRequest, ListRequest, NewEvent, Scope, Service, Upkeep};
use newsvane_store::{Location, Store};

use self::newsroom::Newsroom;
use super::recommend::table;
use super::serve::Listen;
use crate::data::{self, OPERATOR};
use crate::model::Choice;
use crate::settings::Settings;

const READER: &str = "you";
/// The newsroom has six subjects in two languages. More topics would be one for each article.
const TOPICS: usize = 12;
const READS: [&str; 2] = ["space-1", "football-37"];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    listen: Listen,
    #[command(flatten)]
    model: Choice,
}

pub fn run(args: Args, mut settings: Settings) -> anyhow::Result<()> {
    settings.service.engine.lda.topics = settings.service.engine.lda.topics.min(TOPICS);
    let folder = tempfile::Builder::new().prefix("newsvane-demo-").tempdir()?;
    let store = Store::open(&Location::Folder(folder.path().into()))?;
    let _serving = store.serve()?;
    let service = Arc::new(Service::new(store, settings.service, Clock::Wall)?);
    args.model.serve(&service)?;
    let Newsroom { articles, events } = Newsroom::at(Timestamp::now())?;
    let articles = service.articles.put(&OPERATOR, articles)?.new;
    let reads = service.events.add(OPERATOR.caller(), events)?.new;
    service.embeddings.finish(&OPERATOR)?;
    data::load(&service)?;

    let mut out = io::stdout();
    writeln!(
        out,
        "A made-up newsroom: {articles} invented articles and {reads} reads by simulated readers."
    )?;
    let reader: Id = READER.parse()?;
    show_list(&service, &reader, "You have read nothing yet")?;
    for article in READS {
        let article = service.articles.get(&OPERATOR, &article.parse()?)?;
        service
            .events
            .add(OPERATOR.caller(), vec![NewEvent::new(Some(reader.clone()), article.id, Kind::Read)])?;
        show_list(&service, &reader, &format!("You read “{}”", article.title.unwrap_or_default()))?;
    }

    let key =
        service.access.create_key(&OPERATOR, KeyRequest { scope: Scope::Admin, name: "demo".into() })?.secret;
    let server = args.listen.start(&service, &settings.server)?;
    let address = server.address();
    let _upkeep = Upkeep::start(&service);
    Ok(server.serve_until_signal(|| {
        println!("\nOpen your front page, read a story or two, and watch it change:\n");
        println!("  http://{address}/sign-in?key={key}&reader={READER}");
        println!("\nOr ask for the list yourself, or use the same key at http://{address}/docs:\n");
        println!("  curl http://{address}/v1/recommend -H 'Authorization: Bearer {key}' \\");
        println!("    -d '{{\"reader\": \"{READER}\", \"count\": 3}}'\n");
        println!("Serving on http://{address} until Ctrl-C, which deletes the demo's data");
    })?)
}

fn show_list(service: &Service, reader: &Id, occasion: &str) -> anyhow::Result<()> {
    let request = ListRequest { reader: Some(reader.clone()), count: Some(5), ..ListRequest::default() };
    let list = service.lists.list(OPERATOR.caller(), request)?;
    Ok(write!(io::stdout(), "\n{occasion}, and your list is:\n\n{}", table(&list))?)
}
