//! libpq's options, by its order of precedence: the URL, a service file, and then the environment.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

/// Each option that libpq takes from a variable.
const VARIABLES: [(&str, &str); 29] = [
    ("application_name", "PGAPPNAME"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("dbname", "PGDATABASE"),
    ("gssencmode", "PGGSSENCMODE"),
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("load_balance_hosts", "PGLOADBALANCEHOSTS"),
    ("options", "PGOPTIONS"),
    ("passfile", "PGPASSFILE"),
    ("password", "PGPASSWORD"),
    ("port", "PGPORT"),
    ("require_auth", "PGREQUIREAUTH"),
    ("requirepeer", "PGREQUIREPEER"),
    ("requiressl", "PGREQUIRESSL"),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION"),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
    ("sslcert", "PGSSLCERT"),
    ("sslcertmode", "PGSSLCERTMODE"),
    ("sslcompression", "PGSSLCOMPRESSION"),
    ("sslcrl", "PGSSLCRL"),
    ("sslcrldir", "PGSSLCRLDIR"),
    ("sslkey", "PGSSLKEY"),
    ("sslmode", "PGSSLMODE"),
    ("sslnegotiation", "PGSSLNEGOTIATION"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslsni", "PGSSLSNI"),
    ("target_session_attrs", "PGTARGETSESSIONATTRS"),
    ("user", "PGUSER"),
];

/// What libpq looks at besides the URL.
#[derive(Default)]
pub struct Environment {
    pub variables: BTreeMap<String, String>,
    pub home: Option<PathBuf>,
}

impl Environment {
    pub fn of_process() -> Self {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let variables = std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect();
        Self { variables, home: std::env::home_dir() }
    }

    /// A file in the user's home folder, if it is there.
    pub fn home_file(&self, name: &str) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join(name)).filter(|file| file.exists())
    }

    /// Containers are often given a variable with no value, for one that is not set.
    fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }
}

/// Options by name. Each is taken out as it is understood, so that none is silently ignored.
#[derive(Default)]
pub struct Options(BTreeMap<String, String>);

impl Options {
    /// `login` and `place` are the URL's `user:password` and `host:port,host:port/database`.
    pub fn gather(login: &str, place: &str, query: &str, environment: &Environment) -> Result<Self, String> {
        let mut options = Self::default();
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let (servers, database) = place.split_once('/').unwrap_or((place, ""));
        let (hosts, ports): (Vec<_>, Vec<_>) = servers.split(',').map(host_and_port).unzip();
        let (hosts, ports) = (hosts.join(","), ports.join(","));
        let parts = [
            ("user", user),
            ("password", password),
            ("host", &hosts),
            ("port", &ports),
            ("dbname", database),
        ];
        for (name, value) in parts.into_iter().filter(|(_, value)| !value.is_empty()) {
            options.0.insert(name.into(), decoded(value)?);
        }
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) = match pair.split_once('=').ok_or("a parameter is written NAME=VALUE")? {
                ("ssl", "true") | ("requiressl", "1") => ("sslmode", "require"),
                pair => pair,
            };
            options.0.insert(decoded(name)?, decoded(value)?);
        }
        if let Some(service) = options.take("service").as_deref().or(environment.variable("PGSERVICE")) {
            options.add_service(service, environment)?;
        }
        for (name, variable) in VARIABLES {
            if let Some(value) = environment.variable(variable) {
                options.add_default(name, value);
            }
        }
        Ok(options)
    }

    pub fn add_default(&mut self, name: &str, value: &str) {
        self.0.entry(name.into()).or_insert_with(|| value.into());
    }

    /// An empty value holds off a default from the environment, and otherwise is as good as none.
    pub fn take(&mut self, name: &str) -> Option<String> {
        self.0.remove(name).filter(|value| !value.is_empty())
    }

    /// Takes an option that has one of some values. With none, it has the first.
    pub fn take_one_of<'a>(&mut self, name: &str, values: &[&'a str]) -> Result<&'a str, String> {
        let given = self.0.remove(name);
        let value = values.iter().find(|&value| given.as_ref().is_none_or(|given| given == value));
        value.copied().ok_or_else(|| format!("{} must be one of: {}", described(name), values.join(", ")))
    }

    /// Refuses a demand that cannot be met.
    pub fn forbid(&mut self, name: &str) -> Result<(), String> {
        match self.take(name) {
            Some(_) => Err(format!("{} is not supported", described(name))),
            None => Ok(()),
        }
    }

    /// Those that are left, as `name='value'`.
    pub fn rest(&self) -> Result<String, String> {
        let is_word =
            |name: &String| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !self.0.keys().all(is_word) {
            return Err("an option's name is malformed".into());
        }
        let quoted = |value: &str| value.replace('\\', r"\\").replace('\'', r"\'");
        let given = self.0.iter().filter(|(_, value)| !value.is_empty());
        Ok(Vec::from_iter(given.map(|(name, value)| format!("{name}='{}'", quoted(value)))).join(" "))
    }

    fn add_service(&mut self, service: &str, environment: &Environment) -> Result<(), String> {
        let own = environment.variable("PGSERVICEFILE").map(PathBuf::from);
        let shared =
            environment.variable("PGSYSCONFDIR").map(|folder| Path::new(folder).join("pg_service.conf"));
        for file in own.or(environment.home_file(".pg_service.conf")).into_iter().chain(shared) {
            let text = fs::read_to_string(&file).map_err(|error| format!("{}: {error}", file.display()))?;
            let mut lines =
                text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
            if lines.any(|line| line == format!("[{service}]")) {
                for line in lines.take_while(|line| !line.starts_with('[')) {
                    let malformed = || format!("{}: an option is written NAME=VALUE", file.display());
                    let (name, value) = line.split_once('=').ok_or_else(malformed)?;
                    self.add_default(name.trim_end(), value.trim_start());
                }
                return Ok(());
            }
        }
        Err(format!("no service file defines the service {service:?}"))
    }
}

fn host_and_port(server: &str) -> (&str, &str) {
    let bracketed = server.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let bracketed = bracketed.map(|(host, rest)| (host, rest.strip_prefix(':').unwrap_or(rest)));
    bracketed.or(server.split_once(':')).unwrap_or((server, ""))
}

fn decoded(text: &str) -> Result<String, String> {
    Ok(percent_decode_str(text).decode_utf8().map_err(|_| "the URL's escapes must spell UTF-8")?.into())
}

/// An option's name with its variable, as the fault may be in either.
fn described(name: &str) -> String {
    match VARIABLES.iter().find(|(option, _)| *option == name) {
        Some((_, variable)) => format!("{name} (or {variable})"),
        None => name.into(),
    }
}
