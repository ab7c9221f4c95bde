//! The servers that a URL names, each with all that it takes to reach it.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use tokio_postgres::Config;
use tokio_postgres::config::SslMode;

use super::errors::describe;
use super::options::{Environment, Options};
use super::passfile::Passfile;
use super::tls::{Check, Tls};

const DEFAULT_PORT: u16 = 5432;
/// Where Debian's and Red Hat's builds have their sockets. PostgreSQL's own has them in `/tmp`.
const SOCKETS: &str = "/var/run/postgresql";

/// A dead server must be noticed in seconds, and not in the system's hours.
const DEFAULTS: [(&str, &str); 4] = [
    ("keepalives_idle", "3"),
    ("keepalives_interval", "1"),
    ("keepalives_retries", "3"),
    ("tcp_user_timeout", "9000"),
];

#[derive(Clone, PartialEq, Eq)]
pub struct Host {
    /// For messages.
    pub name: String,
    pub config: Config,
    /// Only if no password was given.
    pub passfile: Option<Passfile>,
}

/// Uses up the options: one that is still not understood is an error.
pub fn hosts(mut options: Options, tls: &Tls, environment: &Environment) -> Result<Vec<Host>, String> {
    let [names, addresses, ports] = ["host", "hostaddr", "port"].map(|name| {
        let list = options.take(name);
        Vec::from_iter(list.iter().flat_map(|list| list.split(',')).map(String::from))
    });
    let count = names.len().max(addresses.len()).max(1);
    if ![0, count].contains(&names.len()) || ![0, count].contains(&addresses.len()) {
        return Err("host and hostaddr must list as many servers".into());
    }
    if ![0, 1, count].contains(&ports.len()) {
        return Err("give one port, or one for each host".into());
    }
    let passfile = options.take("passfile").map(PathBuf::from).or(environment.home_file(".pgpass"));
    let shared = shared_config(options, tls)?;
    let host = |index| {
        let [name, address, port] =
            [names.get(index), addresses.get(index), ports.get(index).or(ports.first())]
                .map(|entry| entry.map(String::as_str).filter(|entry| !entry.is_empty()));
        let address = address.map(str::parse).transpose().map_err(|_| "hostaddr must be an IP address")?;
        let port = port.map_or(Ok(DEFAULT_PORT), str::parse).map_err(|_| "a port must be a number")?;
        Host::new(shared.clone(), name, address, port, tls, passfile.as_deref())
    };
    (0..count).map(host).collect()
}

impl Host {
    fn new(
        mut config: Config,
        name: Option<&str>,
        address: Option<IpAddr>,
        port: u16,
        tls: &Tls,
        passfile: Option<&Path>,
    ) -> Result<Self, String> {
        let is_folder = |name: &str| name.starts_with('/');
        let name = match (name, address) {
            (Some(name), None) => name.to_owned(),
            (None, None) => default_host().to_owned(),
            (Some(name), Some(_)) if !is_folder(name) => name.to_owned(),
            (_, Some(_)) if tls.check == Check::IssuerAndName => {
                return Err("sslmode=verify-full needs a host's name beside hostaddr".into());
            }
            // The driver wants a name for any handshake.
            (_, Some(address)) => address.to_string(),
        };
        config.host(&name).port(port);
        if let Some(address) = address {
            config.hostaddr(address);
        }
        // A Unix socket never leaves the machine, and PostgreSQL offers no TLS on one.
        if is_folder(&name) {
            config.ssl_mode(SslMode::Disable);
        }
        let passfile = passfile.filter(|_| config.get_password().is_none()).map(|file| {
            let user =
                config.get_user().map(String::from).or_else(|| whoami::username().ok()).unwrap_or_default();
            let host = if name == default_host() { "localhost" } else { &name };
            let wanted =
                [host, &port.to_string(), config.get_dbname().unwrap_or(&user), &user].map(String::from);
            Passfile { file: file.into(), wanted }
        });
        Ok(Self { name: format!("{name}:{port}"), config, passfile })
    }
}

fn default_host() -> &'static str {
    if !cfg!(unix) {
        "localhost"
    } else if Path::new(SOCKETS).exists() {
        SOCKETS
    } else {
        "/tmp"
    }
}

fn shared_config(mut options: Options, tls: &Tls) -> Result<Config, String> {
    // Whichever of these is asked for, the server must accept writes.
    options.take_one_of("target_session_attrs", &["any", "read-write", "primary", "prefer-standby"])?;
    options.take_one_of("gssencmode", &["disable", "prefer"])?;
    options.forbid("require_auth")?;
    options.forbid("requirepeer")?;
    // The driver always speaks UTF-8, and has no GSSAPI.
    for moot in ["client_encoding", "gssdelegation", "gsslib", "krbsrvname"] {
        options.take(moot);
    }
    for (name, drivers_name) in
        [("keepalives_count", "keepalives_retries"), ("fallback_application_name", "application_name")]
    {
        if let Some(value) = options.take(name) {
            options.add_default(drivers_name, &value);
        }
    }
    for (name, value) in DEFAULTS {
        options.add_default(name, value);
    }
    let mut config = options.rest()?.parse::<Config>().map_err(|error| describe(&error))?;
    config.ssl_mode(tls.mode);
    Ok(config)
}
