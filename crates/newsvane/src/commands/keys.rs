use std::io::{self, Write};

use newsvane_service::{KeyRequest, Scope};

use crate::data::Data;
use crate::settings::Settings;
use crate::table::{Column, Table};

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
    Create {
        /// admin for your servers, site for public pages, or monitor for metrics
        scope: Scope,
        /// A reminder of what it is for
        #[arg(long, default_value = "")]
        name: String,
    },
    /// List the keys, without their secrets
    List,
    /// Revoke a key and the tokens that it issued
    Revoke {
        /// The id that `keys list` shows
        id: String,
    },
}

pub fn run(args: Args, settings: Settings) -> anyhow::Result<()> {
    match args.action {
        Action::Create { scope, name } => {
            let made = args.data.open(settings.service)?.create_key(KeyRequest { scope, name })?;
            eprintln!("Made the {} key {} in {}", scope.name(), made.key.id, args.data.location);
            writeln!(io::stdout(), "{}", made.secret)?;
        }
        Action::List => {
            let mut table = Table::new(["Id", "Scope", "Created", "Name"].map(Column::left));
            for key in args.data.open_existing(settings.service)?.keys()? {
                table.row([&*key.id, key.scope.name(), &key.created.to_string(), &key.name]);
            }
            write!(io::stdout(), "{table}")?;
        }
        Action::Revoke { id } => args.data.open_existing(settings.service)?.revoke_key(&id)?,
    }
    Ok(())
}
