//! Which addresses may be followed.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::Url;

use crate::Error;

/// Servers take no longer address, and each relative link would be a copy of it.
const LINK_BYTES: usize = 8192;

/// The blocks of IANA's special-purpose registry that do not lead to the public internet.
const SPECIAL_V4: [([u8; 4], u32); 14] = [
    ([0, 0, 0, 0], 8),       // This network
    ([10, 0, 0, 0], 8),      // Private
    ([100, 64, 0, 0], 10),   // Carrier-grade NAT
    ([127, 0, 0, 0], 8),     // Loopback
    ([169, 254, 0, 0], 16),  // Link-local, where clouds serve credentials
    ([172, 16, 0, 0], 12),   // Private
    ([192, 0, 0, 0], 24),    // Protocol assignments
    ([192, 0, 2, 0], 24),    // Documentation
    ([192, 88, 99, 0], 24),  // 6to4 relays
    ([192, 168, 0, 0], 16),  // Private
    ([198, 18, 0, 0], 15),   // Benchmarking
    ([198, 51, 100, 0], 24), // Documentation
    ([203, 0, 113, 0], 24),  // Documentation
    ([224, 0, 0, 0], 3),     // Multicast, reserved and broadcast
];

/// The address rule: whether `ip` is on the public internet.
pub fn is_public(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => is_public_v4(ip.to_bits()),
        IpAddr::V6(ip) => is_public_v6(ip),
    }
}

fn is_public_v4(bits: u32) -> bool {
    SPECIAL_V4.iter().all(|&(block, length)| (bits ^ Ipv4Addr::from(block).to_bits()) >> (32 - length) != 0)
}

fn is_public_v6(ip: Ipv6Addr) -> bool {
    match ip.segments() {
        // NAT64 and 6to4 lead to the IPv4 address within them.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            is_public_v4(u32::from(high) << 16 | u32::from(low))
        }
        // Protocol assignments, Teredo among them, and documentation.
        [0x2001, 0..0x200 | 0xdb8, ..] | [0x3fff, 0..0x1000, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

/// An address as a person types or pastes it. One with no scheme, or with `feed://`, is taken as https.
pub fn web_address(text: &str) -> Result<Url, Error> {
    let text = text.trim();
    let text = text.strip_prefix("feed://").or_else(|| text.strip_prefix("feed:")).unwrap_or(text);
    let names_scheme = text.split_once(':').is_some_and(|(scheme, rest)| {
        scheme.chars().all(|c| c.is_ascii_alphabetic()) && !rest.starts_with(|c: char| c.is_ascii_digit())
    });
    let whole = if names_scheme { text.into() } else { format!("https://{text}") };
    let mut address = link(&whole, None).filter(|_| !text.starts_with('/')).ok_or(Error::NotAnAddress)?;
    address.set_fragment(None);
    Ok(address)
}

/// Where a link in a document leads, if that is on the web.
pub(crate) fn link(text: &str, base: Option<&Url>) -> Option<Url> {
    let text = Some(text.trim()).filter(|text| !text.is_empty())?;
    let url = Url::options().base_url(base).parse(text).ok()?;
    (matches!(url.scheme(), "http" | "https") && url.as_str().len() <= LINK_BYTES).then_some(url)
}

/// An address without the parts that usually hold a secret, so that relative links do not inherit it.
pub(crate) fn as_base(address: &Url) -> Url {
    let mut base = address.clone();
    base.set_query(None);
    // These fail only for an address that could hold no credentials.
    let _ = (base.set_username(""), base.set_password(None));
    base
}
