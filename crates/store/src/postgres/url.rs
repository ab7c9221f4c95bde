use std::fmt;
use std::str::FromStr;

use super::host::{Host, hosts};
use super::options::{Environment, Options};
use super::tls::Tls;

const DEFAULT_POOL_SIZE: usize = 8;
/// A replay reads through two connections while a third follows the log.
const LEAST_POOL_SIZE: usize = 3;

/// A `postgres://` URL, completed from the environment as libpq would. It shows itself without its password or parameters.
#[derive(Clone, PartialEq, Eq)]
pub struct PostgresUrl {
    /// The servers of which one should be the primary.
    pub(super) hosts: Vec<Host>,
    pub(super) tls: Tls,
    pub(super) pool_size: usize,
    shown: String,
}

impl FromStr for PostgresUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text, &Environment::of_process())
    }
}

impl PostgresUrl {
    /// No error repeats the text, as any part of a malformed URL may be a password.
    fn parse(text: &str, environment: &Environment) -> Result<Self, String> {
        let rest = ["postgres://", "postgresql://"].into_iter().find_map(|scheme| text.strip_prefix(scheme));
        let rest = rest.ok_or("give a folder, or a URL such as postgres://user@host/database")?;
        let (login, rest) = rest.split_at(rest.find('@').map_or(0, |at| at + 1));
        if login.contains(['/', '?']) || rest.contains('@') {
            return Err("in a user name or password, write @ as %40, / as %2F and ? as %3F".into());
        }
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut options = Options::gather(login.trim_end_matches('@'), place, query, environment)?;
        let pool_size = options.take("pool_size").map_or(Some(DEFAULT_POOL_SIZE), |size| size.parse().ok());
        let pool_size = pool_size.filter(|&size| size >= LEAST_POOL_SIZE);
        let tls = Tls::take_from(&mut options, environment)?;
        let user = login.split([':', '@']).next().filter(|user| !user.is_empty());
        Ok(Self {
            hosts: hosts(options, &tls, environment)?,
            shown: format!("postgres://{}{place}", user.map(|user| format!("{user}@")).unwrap_or_default()),
            tls,
            pool_size: pool_size.ok_or(format!("pool_size is a number from {LEAST_POOL_SIZE} up"))?,
        })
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
    use tokio_postgres::config::SslMode;

    use super::*;
    use crate::Location;

    fn parse(url: &str, variables: &[(&str, &str)]) -> Result<PostgresUrl, String> {
        let variables = variables.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        PostgresUrl::parse(url, &Environment { variables, home: None })
    }

    #[test]
    fn hosts_and_ports_pair_up_and_the_url_overrules_the_environment() {
        for (url, servers) in [
            ("postgres://", "e:9"),
            ("postgres://a/news", "a:9"),
            ("postgres://a:1/news?port=2", "a:2"),
            ("postgres://a,[::1]:2/news", "a:5432 ::1:2"),
            ("postgres://c/news?host=a,b&port=1,2", "a:1 b:2"),
            ("postgres://%2Fsockets/news", "/sockets:9"),
            ("postgres:///news?host=&hostaddr=192.0.2.1,192.0.2.2", "192.0.2.1:9 192.0.2.2:9"),
        ] {
            let hosts = parse(url, &[("PGHOST", "e"), ("PGPORT", "9")]).unwrap().hosts;
            assert_eq!(Vec::from_iter(hosts.into_iter().map(|host| host.name)).join(" "), servers);
        }
    }

    #[test]
    fn only_a_unix_socket_is_excused_from_tls() {
        let mode = |url| parse(url, &[("PGSSLMODE", "require")]).unwrap().hosts[0].config.get_ssl_mode();
        assert_eq!(mode("postgres://?host=/sockets"), SslMode::Disable);
        assert_eq!(mode("postgres://?host=/sockets&hostaddr=192.0.2.1"), SslMode::Require);
    }

    #[test]
    fn a_demand_that_cannot_be_met_is_refused_by_name() {
        for (variable, value, named) in [
            ("PGGSSENCMODE", "require", "PGGSSENCMODE"),
            ("PGREQUIREAUTH", "scram-sha-256", "PGREQUIREAUTH"),
            ("PGSSLCRL", "revoked.crl", "PGSSLCRL"),
            ("PGSSLMODE", "required", "PGSSLMODE"),
            ("PGSSLMODE", "verify-ca", "sslrootcert"),
            ("PGTARGETSESSIONATTRS", "standby", "PGTARGETSESSIONATTRS"),
            ("PGSERVICE", "absent", "absent"),
        ] {
            assert!(
                parse("postgres://a/news", &[(variable, value)]).unwrap_err().contains(named),
                "{variable}"
            );
        }
        assert!(parse("postgres://a/news?sslrootcert=system", &[("PGSSLMODE", "require")]).is_err());
    }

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
            "postgres://me:s3cret@host/news?sslmode=",
            "postgres://me:s3cret@host/news?=require",
            "postgres://me:s3cret@host/news?sslmod=require",
            "postgres://me:s3cret@host/news?sslmode=verify",
            "postgres://me:s3cret@host/news?pool_size=0",
            "postgres:/me:s3cret@host/news",
            "mysql://me:s3cret@host/news",
            "host=db user=me password=s3cret",
        ] {
            assert!(!url.parse::<Location>().unwrap_err().contains("s3cret"), "{url}");
        }
    }
}
