//! The proxy variables, as curl reads them. The client's own reading would use any of them for any scheme.

use std::env;
use std::net::IpAddr;

use ipnetwork::IpNetwork;
use ureq::Proxy;
use url::Url;

use crate::Error;

/// The proxies that requests go through. By default there are none.
#[derive(Clone, Debug, Default)]
pub struct Proxies {
    http: Option<Variable>,
    https: Option<Variable>,
    exceptions: String,
}

/// A variable that is set.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    name: String,
    /// None if the value names no proxy.
    proxy: Option<Proxy>,
}

impl Proxies {
    /// Those of `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`, in either case.
    pub fn from_environment() -> Self {
        Self::from_variables(|name| env::var(name).ok())
    }

    pub(super) fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        let find = |name: &str| {
            let mut spellings = [name.to_lowercase(), name.to_owned()].into_iter();
            spellings
                .find_map(|name| variable(&name).filter(|value| !value.is_empty()).map(|value| (name, value)))
        };
        let [http, https] = ["HTTP_PROXY", "HTTPS_PROXY"].map(|name| {
            let (name, value) = find(name).or_else(|| find("ALL_PROXY"))?;
            Some(Variable { name, proxy: Proxy::new(value.trim()).ok() })
        });
        Self {
            http,
            https,
            exceptions: find("NO_PROXY").map(|(_, list)| list.to_lowercase()).unwrap_or_default(),
        }
    }

    pub(super) fn for_address(&self, address: &Url) -> Option<&Variable> {
        let variable = if address.scheme() == "https" { &self.https } else { &self.http };
        let mut exceptions = self.exceptions.split([',', ' ']).filter(|entry| !entry.is_empty());
        variable.as_ref().filter(|_| !exceptions.any(|entry| covers(entry, address)))
    }
}

impl Variable {
    /// A mistyped proxy is an error: to go round it could show what the operator meant to hide.
    pub fn proxy(&self) -> Result<Proxy, Error> {
        let complaint =
            || Error::Unreachable(format!("{} is not an http, https or socks address", self.name));
        self.proxy.clone().ok_or_else(complaint)
    }

    /// Says that a failure to connect may be the proxy's. The value is left out, as it can hold a password.
    pub fn blame(&self, error: Error) -> Error {
        match error {
            Error::Unreachable(cause) => Error::Unreachable(format!("{cause} (through {})", self.name)),
            error => error,
        }
    }
}

/// An entry of `NO_PROXY` is `*`, a range, or a host with its subdomains and perhaps a port.
fn covers(entry: &str, address: &Url) -> bool {
    let host = address.host_str().unwrap_or_default().trim_end_matches('.');
    if let Ok(range) = entry.parse::<IpNetwork>() {
        return host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| range.contains(ip));
    }
    let port = format!(":{}", address.port_or_known_default().unwrap_or_default());
    let domain = entry.strip_suffix(&port).unwrap_or(entry).trim_matches(['*', '.']);
    entry == "*" || host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(variables: &[(&str, &str)], address: &str) -> Option<String> {
        let value =
            |name: &str| variables.iter().find(|(other, _)| *other == name).map(|&(_, value)| value.into());
        Some(Proxies::from_variables(value).for_address(&address.parse().unwrap())?.name.clone())
    }

    #[test]
    fn a_scheme_has_its_own_proxy_or_else_the_common_one() {
        let variables =
            [("HTTPS_PROXY", "a:1"), ("https_proxy", "b:1"), ("http_proxy", ""), ("ALL_PROXY", "c:1")];
        assert_eq!(chosen(&variables, "https://news.example").unwrap(), "https_proxy");
        assert_eq!(chosen(&variables, "http://news.example").unwrap(), "ALL_PROXY");
        assert_eq!(chosen(&variables[..2], "http://news.example"), None);
    }

    #[test]
    fn exceptions_are_domains_ranges_and_ports() {
        for (exceptions, address, is_direct) in [
            ("*", "http://news.example", true),
            ("a.example, News.Example", "http://www.news.example", true),
            (".news.example", "http://news.example.", true),
            ("*.news.example", "http://www.news.example", true),
            ("news.example:443", "https://news.example", true),
            ("192.0.2.0/24", "http://192.0.2.9", true),
            ("2001:db8::1", "http://[2001:db8::1]", true),
            ("news.example:443", "http://news.example", false),
            ("news.example,", "http://goodnews.example", false),
            ("192.0.2.0/24", "http://192.0.3.9", false),
        ] {
            let proxy = chosen(&[("ALL_PROXY", "a:1"), ("NO_PROXY", exceptions)], address);
            assert_eq!(proxy.is_none(), is_direct, "{address} under {exceptions}");
        }
    }
}
