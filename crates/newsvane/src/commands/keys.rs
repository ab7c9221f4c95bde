use std::io::{self, Write};

use newsvane_service::{KeyRequest, Scope};

use crate::data::{Data, OPERATOR};
use crate::examples::examples;
use crate::names::one_of;
use crate::settings::Settings;
use crate::table::{Column, Table};

const SCOPES: [Scope; 3] = [Scope::Admin, Scope::Site, Scope::Monitor];

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    data: Data,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a key and print its secret, which cannot be shown again
    #[command(after_help = examples(&[
        ("For the box on your pages", "newsvane keys create site --name \"front page\""),
        ("In place of a lost admin key", "newsvane keys create admin"),
    ]))]
    Create {
        /// admin for your servers, site for public pages, or monitor for metrics
        #[arg(value_parser = one_of::<Scope>(SCOPES.map(Scope::name)), hide_possible_values = true)]
        scope: Scope,
        /// A reminder of what it is for
        #[arg(long, default_value = "", hide_default_value = true)]
        name: String,
    },
    /// List the keys, without their secrets
    #[command(after_help = examples(&[("With their ids", "newsvane keys list")]))]
    List,
    /// Revoke a key and the tokens that it issued
    #[command(after_help = examples(&[("By its id", "newsvane keys revoke 3fa4c1d09b7e")]))]
    Revoke {
        /// The id that `keys list` shows
        id: String,
    },
}

pub fn run(args: Args, settings: Settings) -> anyhow::Result<()> {
    match args.action {
        Action::Create { scope, name } => {
            let made =
                args.data.open(settings.service)?.access.create_key(&OPERATOR, KeyRequest { scope, name })?;
            eprintln!("Made the {} key {} in {}", scope.name(), made.key.id, args.data.location);
            writeln!(io::stdout(), "{}", made.secret)?;
        }
        Action::List => {
            let mut table = Table::new(["Id", "Scope", "Created", "Name"].map(Column::left));
            for key in args.data.open_existing(settings.service)?.access.keys(&OPERATOR)? {
                table.row([&*key.id, key.scope.name(), &key.created.to_string(), &key.name]);
            }
            write!(io::stdout(), "{table}")?;
        }
        Action::Revoke { id } => {
            args.data.open_existing(settings.service)?.access.revoke_key(&OPERATOR, &id)?;
            writeln!(io::stdout(), "Revoked the key {id}")?;
        }
    }
    Ok(())
}
