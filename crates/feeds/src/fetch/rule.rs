//! Which hosts may be fetched from, given what their names resolve to.

use std::net::IpAddr;

use ipnetwork::IpNetwork;

use crate::is_public;

/// The endings that networks give their own machines.
const LOCAL_DOMAINS: [&str; 9] =
    ["localhost", "local", "localdomain", "internal", "intranet", "lan", "home", "corp", "arpa"];

/// Where a fetch may go: to the internet, and by default nowhere else.
#[derive(Clone, Debug, Default)]
pub struct AddressRule {
    allowed: Vec<IpNetwork>,
}

impl AddressRule {
    /// Allows these ranges as well.
    pub fn allowing(ranges: impl IntoIterator<Item = IpNetwork>) -> Self {
        Self { allowed: Vec::from_iter(ranges) }
    }

    /// Allows every address.
    pub fn waived() -> Self {
        Self::allowing(["0.0.0.0/0", "::/0"].into_iter().flat_map(str::parse))
    }

    /// Whether it allows anything that the default does not.
    pub fn has_exceptions(&self) -> bool {
        !self.allowed.is_empty()
    }

    pub(super) fn permits(&self, host: &Resolved) -> bool {
        if host.addresses.is_empty() {
            return !host.has_local_name || self.has_exceptions();
        }
        let is_allowed = |ip: IpAddr| self.allowed.iter().any(|range| range.contains(ip.to_canonical()));
        host.addresses.iter().all(|&ip| host.leads_out(ip) || is_allowed(ip))
    }
}

/// A host with the addresses that it has here, which may be none.
pub(super) struct Resolved {
    pub addresses: Vec<IpAddr>,
    is_name: bool,
    has_local_name: bool,
}

impl Resolved {
    pub fn new(host: &str, mut addresses: Vec<IpAddr>) -> Self {
        if let Ok(literal) = host.trim_matches(['[', ']']).parse() {
            return Self { addresses: vec![literal], is_name: false, has_local_name: false };
        }
        if addresses.iter().any(|&ip| is_fake(ip)) {
            addresses.retain(|&ip| !is_fake_v6(ip));
        }
        let domain = host.trim_end_matches('.').rsplit_once('.').map(|(_, domain)| domain);
        let has_local_name = domain.is_none_or(|domain| LOCAL_DOMAINS.contains(&domain));
        Self { addresses, is_name: true, has_local_name }
    }

    /// Whether it may be left to a proxy. One with no address may: often only the proxy can look names up.
    pub fn is_on_the_internet(&self) -> bool {
        !self.has_local_name && self.addresses.iter().all(|&ip| self.leads_out(ip))
    }

    /// A fake address leads wherever its name does. One that is given without a name could lead anywhere.
    fn leads_out(&self, ip: IpAddr) -> bool {
        is_public(ip) || is_fake(ip) && self.is_name && !self.has_local_name
    }
}

/// Tunnels such as Clash answer every look-up from 198.18.0.0/15, whose first address they give to this machine.
fn is_fake(ip: IpAddr) -> bool {
    matches!(ip, IpAddr::V4(ip) if matches!(ip.octets(), [198, 18 | 19, ..]) && ip.octets() != [198, 18, 0, 1])
}

/// What the same tunnels may add for IPv6. These ranges have other uses too, so they are passed over.
fn is_fake_v6(ip: IpAddr) -> bool {
    matches!(ip, IpAddr::V6(ip) if matches!(ip.segments(), [0xfc00, 0..0x4000, ..] | [0xfdfe, 0xdcba, 0x9876, ..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolved(host: &str, answers: &str) -> Resolved {
        Resolved::new(host, answers.split_whitespace().map(|ip| ip.parse().unwrap()).collect())
    }

    #[test]
    fn by_default_only_the_internet_is_reached_by_true_addresses_or_fake() {
        for (host, answers, expected) in [
            ("news.example", "1.2.3.4 2a00::1", true),
            ("news.example", "", true),
            ("news.example", "198.18.0.5", true),
            ("news.example", "fc00::5 198.19.255.5", true),
            ("1.2.3.4", "", true),
            ("news.example", "1.2.3.4 10.0.0.1", false),
            ("news.example", "198.18.0.5 127.0.0.1", false),
            ("news.example", "198.18.0.5 fd00::1", false),
            ("news.example", "fc00::5", false),
            ("news.example", "198.18.0.1", false),
            ("198.18.0.5", "198.18.0.5", false),
            ("[::1]", "", false),
            ("router", "198.18.0.5", false),
            ("nas.lan.", "198.18.0.5", false),
            ("app.localhost", "", false),
        ] {
            let host_here = resolved(host, answers);
            let verdicts = [AddressRule::default().permits(&host_here), host_here.is_on_the_internet()];
            assert_eq!(verdicts, [expected; 2], "{host} at {answers}");
            assert!(AddressRule::waived().permits(&host_here));
        }
    }

    #[test]
    fn an_allowed_range_opens_only_itself() {
        let rule = AddressRule::allowing(["192.168.1.0/24".parse().unwrap()]);
        let permits = |answers| rule.permits(&resolved("nas.lan", answers));
        assert!(permits("192.168.1.9") && permits("::ffff:192.168.1.9"));
        assert!(!permits("192.168.2.9") && !permits("192.168.1.9 127.0.0.1"));
    }
}
