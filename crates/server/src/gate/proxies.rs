//! Whose request it is, when it has come through reverse proxies.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use axum::http::HeaderMap;
use ipnetwork::{IpNetwork, IpNetworkError};
use serde::Deserialize;

const FORWARDED_FOR: &str = "x-forwarded-for";
/// Proxies add these. None is believed, as a proxy that does not set one passes on the client's own.
const OTHER_SIGNS: [&str; 6] =
    ["forwarded", "x-real-ip", "x-forwarded-proto", "x-forwarded-host", "cf-connecting-ip", "via"];

/// Where a container's gateway or a cloud's balancer is found. Nobody on the internet has such an address.
const PRIVATE: &str = "127.0.0.0/8, 10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16, \
    ::1, fc00::/7, fe80::/10";

/// The addresses of the reverse proxies whose `X-Forwarded-For` is believed.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Proxies(Vec<IpNetwork>);

/// The sender of a request, as far as can be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sender {
    pub address: IpAddr,
    pub doubt: Option<Doubt>,
}

/// Why an address may be a proxy's, and so stand for all the visitors behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// It forwards for others, but is not listed.
    Unlisted,
    /// It is listed and acts as a proxy does, but names no client.
    Missing,
    /// It is listed, and what it gives as the client is no address.
    Unreadable,
}

impl Proxies {
    pub fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|range| range.contains(address))
    }

    /// The nearest hop that is not one of our proxies. Anything before it is the client's own claim.
    pub fn sender(&self, peer: IpAddr, headers: &HeaderMap) -> Sender {
        // By bytes, or a client could spoil the whole line, with the hop that our proxy adds to it.
        let lines = headers.get_all(FORWARDED_FOR).into_iter();
        let hops = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
        let mut address = peer;
        for hop in hops.map(<[u8]>::trim_ascii).filter(|hop| !hop.is_empty()).rev() {
            if !self.contains(address) {
                return Sender { address, doubt: Some(Doubt::Unlisted) };
            }
            match hop_address(hop) {
                Some(earlier) => address = earlier,
                None => return Sender { address, doubt: Some(Doubt::Unreadable) },
            }
        }
        let is_nameless =
            !has_forwarded_for(headers) && OTHER_SIGNS.iter().any(|&sign| headers.contains_key(sign));
        let doubt = if self.contains(address) { Doubt::Missing } else { Doubt::Unlisted };
        Sender { address, doubt: is_nameless.then_some(doubt) }
    }
}

pub fn has_forwarded_for(headers: &HeaderMap) -> bool {
    headers.get_all(FORWARDED_FOR).into_iter().any(|line| !line.is_empty())
}

/// Some balancers add the client's port, or put an IPv6 address in brackets.
fn hop_address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?;
    let bare = hop.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(hop);
    let address = bare.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip()));
    Some(address.ok()?.to_canonical())
}

impl Default for Proxies {
    fn default() -> Self {
        Self(PRIVATE.split(", ").flat_map(str::parse).collect())
    }
}

impl TryFrom<Vec<String>> for Proxies {
    type Error = String;

    fn try_from(entries: Vec<String>) -> Result<Self, String> {
        let mut ranges = Vec::new();
        for entry in entries {
            if entry == "private" {
                ranges.extend(Self::default().0);
            } else {
                ranges.push(entry.parse().map_err(|_: IpNetworkError| {
                    format!("{entry:?} is not an address, a range such as \"10.0.0.0/8\", or \"private\"")
                })?);
            }
        }
        Ok(Self(ranges))
    }
}

/// A list with commas between its entries.
impl FromStr for Proxies {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let entries = list.split(',').map(str::trim).filter(|entry| !entry.is_empty());
        Vec::from_iter(entries.map(String::from)).try_into()
    }
}

#[cfg(test)]
mod tests {
    use axum::http::HeaderValue;

    use super::*;

    fn sender(
        proxies: &Proxies,
        peer: &str,
        header: &'static str,
        lines: &[&[u8]],
    ) -> (String, Option<Doubt>) {
        let mut headers = HeaderMap::new();
        for line in lines {
            headers.append(header, HeaderValue::from_bytes(line).unwrap());
        }
        let Sender { address, doubt } = proxies.sender(peer.parse().unwrap(), &headers);
        (address.to_string(), doubt)
    }

    #[test]
    fn by_default_private_peers_are_believed_and_no_others() {
        assert_eq!(Proxies::default().0.len(), PRIVATE.split(',').count());
        let from = |peer| sender(&Proxies::default(), peer, FORWARDED_FOR, &[b"192.0.2.1"]);
        for peer in ["127.0.0.2", "172.17.0.1", "10.1.2.3", "192.168.65.1", "100.100.0.9", "::1", "fd00::1"] {
            assert_eq!(from(peer), ("192.0.2.1".into(), None), "{peer}");
        }
        for peer in ["198.51.100.7", "172.32.0.1", "2001:db8::1"] {
            assert_eq!(from(peer), (peer.into(), Some(Doubt::Unlisted)));
        }
    }

    #[test]
    fn the_client_is_the_nearest_hop_that_is_no_proxy() {
        let proxies = "private, 203.0.113.0/24".parse().unwrap();
        let cases: [(&[&[u8]], _, _); 10] = [
            (&[], "10.0.0.1", None),
            (&[b"192.0.2.1:5678"], "192.0.2.1", None),
            (&[b"[2001:db8::1]:5678"], "2001:db8::1", None),
            (&[b"[2001:db8::1]"], "2001:db8::1", None),
            (&[b"::ffff:192.0.2.1"], "192.0.2.1", None),
            (&[b"192.168.1.5"], "192.168.1.5", None),
            (&[b"192.0.2.1, 203.0.113.9,", b"10.0.0.2"], "192.0.2.1", None),
            (&[b"10.0.0.3, 192.0.2.1"], "192.0.2.1", Some(Doubt::Unlisted)),
            (&[b"\xff, 192.0.2.1"], "192.0.2.1", Some(Doubt::Unlisted)),
            (&[b"192.0.2.1, unknown"], "10.0.0.1", Some(Doubt::Unreadable)),
        ];
        for (lines, address, doubt) in cases {
            assert_eq!(sender(&proxies, "10.0.0.1", FORWARDED_FOR, lines), (address.into(), doubt));
        }
    }

    #[test]
    fn another_header_is_not_believed_but_raises_a_doubt() {
        for (peer, doubt) in [("10.0.0.1", Doubt::Missing), ("198.51.100.7", Doubt::Unlisted)] {
            assert_eq!(
                sender(&Proxies::default(), peer, "x-real-ip", &[b"192.0.2.1"]),
                (peer.into(), Some(doubt))
            );
        }
    }
}
