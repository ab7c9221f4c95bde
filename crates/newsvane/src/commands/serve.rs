use std::env;
use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Context;
use newsvane_server::Server;
use newsvane_service::{Service, Upkeep};

use crate::data::{self, Data, OPERATOR};
use crate::logs::Logs;
use crate::model::Choice;
use crate::settings::Settings;

/// Not a flag, as other users of the machine can read a command's arguments.
const KEY_VARIABLE: &str = "NEWSVANE_API_KEY";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    listen: Listen,
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    model: Choice,
    #[command(flatten)]
    logs: Logs,
}

#[derive(clap::Args)]
pub struct Listen {
    /// The address to serve on; port 0 takes any that is free
    #[arg(long, env = "NEWSVANE_LISTEN", default_value = "127.0.0.1:8480", value_name = "ADDRESS:PORT")]
    listen: SocketAddr,
    /// The proxies whose X-Forwarded-For is believed, in place of server.proxies: addresses, ranges or "private"
    #[arg(long, env = "NEWSVANE_PROXIES", value_name = "RANGE,...")]
    proxies: Option<String>,
}

pub fn run(args: Args, settings: Settings) -> anyhow::Result<()> {
    args.logs.start();
    let service = Arc::new(args.data.open(settings.service)?);
    let _serving = service.node.serve(&OPERATOR)?;
    if let Some(key) = env::var_os(KEY_VARIABLE) {
        service.access.supply_admin_key(&OPERATOR, &key.to_string_lossy()).context(KEY_VARIABLE)?;
    }
    args.model.serve(&service)?;
    let server = args.listen.start(&service, &settings.server)?;
    if let Some(key) = service.access.ensure_admin_key(&OPERATOR)? {
        println!(
            "Your admin key, which will not be shown again (`newsvane keys create admin` makes another): {}",
            key.secret
        );
    }
    data::load(&service)?;
    let address = server.address();
    let upkeep = Upkeep::start(&service);
    server.serve_until_signal(|| {
        tracing::info!(%address, "ready");
        println!("Serving on http://{address}, with the reader at / and the API's reference at /docs");
    })?;
    upkeep.finish();
    Ok(())
}

impl Listen {
    pub fn start(
        &self,
        service: &Arc<Service>,
        settings: &newsvane_server::Settings,
    ) -> anyhow::Result<Server> {
        // The usual limit of 1,024 open files would let connections starve the store of them.
        if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
            tracing::warn!(%error, "could not raise the limit on open files");
        }
        let mut settings = settings.clone();
        if let Some(list) = self.proxies.as_ref().filter(|list| !list.is_empty()) {
            settings.set_proxies(list).map_err(anyhow::Error::msg).context("--proxies")?;
        }
        Server::start(self.listen, service.clone(), &settings)
            .with_context(|| format!("cannot listen on {} (--listen chooses another address)", self.listen))
    }
}
