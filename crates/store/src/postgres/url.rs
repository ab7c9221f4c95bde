use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::SslMode;

use super::errors::describe;
use super::tls::{Check, Tls};

const DEFAULT_POOL_SIZE: usize = 8;
/// A replay reads through two connections while a third follows the log.
const LEAST_POOL_SIZE: usize = 3;

/// A `postgres://` URL. It shows itself without its password or parameters.
#[derive(Clone, PartialEq, Eq)]
pub struct PostgresUrl {
    /// The servers of which one should be the primary, each with its name for messages.
    pub(super) hosts: Vec<(String, Config)>,
    pub(super) tls: Tls,
    pub(super) pool_size: usize,
    shown: String,
}

impl FromStr for PostgresUrl {
    type Err = String;

    /// No error repeats the text, as any part of a malformed URL may be a password.
    fn from_str(text: &str) -> Result<Self, String> {
        let rest = ["postgres://", "postgresql://"].into_iter().find_map(|scheme| text.strip_prefix(scheme));
        let rest = rest.ok_or("give a folder, or a URL such as postgres://user@host/database")?;
        let (login, rest) = rest.split_at(rest.find('@').map_or(0, |at| at + 1));
        if login.contains(['/', '?']) || rest.contains('@') {
            return Err("in a user name or password, write @ as %40, / as %2F and ? as %3F".into());
        }
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (hosts, database) = place.split_at(place.find('/').unwrap_or(place.len()));
        let parameters = Parameters::parse(query)?;
        let host = |host: &str| {
            let url = format!("postgres://{login}{host}{database}?{}", parameters.for_driver.join("&"));
            let mut config = url.parse::<Config>().map_err(|error| describe(&error))?;
            if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
                return Err("the URL names no host".to_string());
            }
            config.ssl_mode(parameters.mode);
            Ok((host.to_string(), config))
        };
        let user = login.split([':', '@']).next().filter(|user| !user.is_empty());
        Ok(Self {
            hosts: hosts.split(',').map(host).collect::<Result<_, _>>()?,
            shown: format!("postgres://{}{place}", user.map(|user| format!("{user}@")).unwrap_or_default()),
            tls: parameters.tls,
            pool_size: parameters.pool_size,
        })
    }
}

/// The parameters that the driver does not know, or knows only in part, and the rest as they were given.
struct Parameters<'a> {
    mode: SslMode,
    tls: Tls,
    pool_size: usize,
    for_driver: Vec<&'a str>,
}

impl<'a> Parameters<'a> {
    fn parse(query: &'a str) -> Result<Self, String> {
        let (mut mode, mut tls, mut pool_size) = (None, Tls::default(), DEFAULT_POOL_SIZE);
        let mut for_driver = Vec::new();
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            let file = || Some(PathBuf::from(&*percent_decode_str(value).decode_utf8_lossy()));
            match name {
                "sslmode" => mode = Some(value),
                "sslrootcert" if value == "system" => mode = mode.or(Some("verify-full")),
                "sslrootcert" => tls.roots = file(),
                "sslcert" => tls.certificate = file(),
                "sslkey" => tls.key = file(),
                "pool_size" => {
                    let size = value.parse().ok().filter(|&size| size >= LEAST_POOL_SIZE);
                    pool_size = size.ok_or(format!("pool_size is a number from {LEAST_POOL_SIZE} up"))?;
                }
                _ => for_driver.push(pair),
            }
        }
        let (mode, check) = match (mode.unwrap_or("prefer"), &tls.roots) {
            ("disable", _) => (SslMode::Disable, Check::Nothing),
            ("allow" | "prefer", None) => (SslMode::Prefer, Check::Nothing),
            ("allow" | "prefer", Some(_)) => (SslMode::Prefer, Check::Issuer),
            ("require", None) => (SslMode::Require, Check::Nothing),
            ("require" | "verify-ca", Some(_)) => (SslMode::Require, Check::Issuer),
            // Anyone can get a certificate from a public authority, so the issuer alone would prove nothing.
            ("verify-ca", None) => return Err("sslmode=verify-ca needs sslrootcert=FILE".into()),
            ("verify-full", _) => (SslMode::Require, Check::IssuerAndName),
            _ => return Err("sslmode is disable, allow, prefer, require, verify-ca or verify-full".into()),
        };
        if tls.certificate.is_some() != tls.key.is_some() {
            return Err("sslcert and sslkey go together".into());
        }
        Ok(Self { mode, tls: Tls { check, ..tls }, pool_size, for_driver })
    }
}

impl fmt::Display for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl fmt::Debug for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shown.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use crate::Location;

    #[test]
    fn a_url_is_shown_without_its_password() {
        for (url, shown) in [
            ("postgres://me:s3cret@a:1,[::1]:2/news?sslmode=require", "postgres://me@a:1,[::1]:2/news"),
            ("postgresql://a/news?password=s3cret", "postgres://a/news"),
            ("postgres:///news?host=/run/postgresql&password=s3cret", "postgres:///news"),
        ] {
            let location: Location = url.parse().unwrap();
            assert_eq!(location.to_string(), shown);
            assert!(!format!("{location:?}").contains("s3cret"));
        }
    }

    #[test]
    fn a_malformed_url_is_refused_without_being_repeated() {
        for url in [
            "postgres://me:a@s3cret@host/news",
            "postgres://host:1/news?password=a@s3cret",
            "postgres://me:s3cret/news",
            "postgres://me:s3cret@/news",
            "postgres://me:s3cret@host/news?sslmode=verify",
            "postgres://me:s3cret@host/news?sslmode=verify-ca",
            "postgres://me:s3cret@host/news?pool_size=0",
            "postgres:/me:s3cret@host/news",
            "mysql://me:s3cret@host/news",
            "host=db user=me password=s3cret",
        ] {
            assert!(!url.parse::<Location>().unwrap_err().contains("s3cret"), "{url}");
        }
    }
}
