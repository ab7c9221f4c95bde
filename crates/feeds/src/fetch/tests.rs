//! Fetching through a proxy. Names are looked up in a table, and every connection is to the test's own listener.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::thread;

use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;

use super::*;
use crate::test_site::Site;

#[derive(Debug)]
struct Table;

impl Resolver for Table {
    fn resolve(&self, uri: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        if let Some("127.0.0.1" | "localhost" | "inward.test") = uri.host() {
            let mut found = self.empty();
            found.push(SocketAddr::from(([127, 0, 0, 1], uri.port_u16().expect("the test gives a port"))));
            return Ok(found);
        }
        Err(ureq::Error::HostNotFound)
    }
}

fn through(proxy: &str, rule: AddressRule) -> Fetcher {
    let proxies = Proxies::from_variables(|name| (name == "ALL_PROXY").then(|| proxy.into()));
    let fetcher = Fetcher::new(Limits { time: Duration::from_secs(60), bytes: 100 }, rule.clone(), proxies);
    Fetcher { resolver: GuardedResolver { rule, names: Arc::new(Table) }, ..fetcher }
}

fn text(fetcher: &Fetcher, address: &str) -> Result<String, Error> {
    let document = fetcher.document(&address.parse().expect("an address"))?;
    Ok(String::from_utf8_lossy(&document.bytes).into())
}

#[test]
fn a_proxy_on_loopback_is_given_the_internet_and_nothing_else() {
    let (proxy, inner) = (Site::start(), Site::start());
    let fetcher = through(&proxy.address("/").as_str().replace("//", "//me:pw@"), AddressRule::default());
    proxy.serve("http://news.test/rss", "news");
    assert_eq!(text(&fetcher, "http://news.test/rss").unwrap(), "news");
    assert!(proxy.requests("http://news.test/rss")[0].contains("Basic bWU6cHc="));

    let secret = inner.serve("/secret", "secret");
    let hosts = ["127.0.0.1", "2130706433", "[::1]", "localhost", "app.localhost", "inward.test", "intranet"];
    let inward = hosts.map(|host| secret.as_str().replace("127.0.0.1", host));
    for address in inward.into_iter().chain([proxy.address("/").into()]) {
        proxy.reply("http://news.test/moved", 302, &[&format!("Location: {address}")], "");
        for start in [&address, "http://news.test/moved"] {
            assert_eq!(text(&fetcher, start), Err(Error::PrivateAddress), "{address}");
        }
        assert!(proxy.requests(&address).is_empty());
    }
    assert!(inner.requests("/secret").is_empty());
}

#[test]
fn a_private_host_that_is_allowed_is_reached_directly() {
    let (proxy, inner) = (Site::start(), Site::start());
    let fetcher = through(proxy.address("/").as_str(), AddressRule::allowing(["127.0.0.1".parse().unwrap()]));
    assert_eq!(text(&fetcher, inner.serve("/rss", "ours").as_str()).unwrap(), "ours");
}

#[test]
fn a_failure_names_the_variable_and_not_its_value() {
    let refusing = Site::start().address("/").as_str().replace("//", "//me:s3cret@");
    for proxy in [&refusing, "ftp://me:s3cret@proxy.test"] {
        let error =
            text(&through(proxy, AddressRule::default()), "https://news.test/").unwrap_err().to_string();
        assert!(error.contains("ALL_PROXY") && !error.contains("s3cret"), "{error}");
    }
}

#[test]
fn a_socks_proxy_is_given_the_name() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let fetcher = through(&format!("socks5h://{}", listener.local_addr().unwrap()), AddressRule::default());
    thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        for (request, reply) in [
            (&b"\x05\x01\x00"[..], &b"\x05\x00"[..]),
            (b"\x05\x01\x00\x03\x09news.test\x00\x50", b"\x05\x00\x00\x01\0\0\0\0\0\0"),
        ] {
            let mut heard = vec![0; request.len()];
            stream.read_exact(&mut heard).unwrap();
            assert_eq!(heard, request);
            stream.write_all(reply).unwrap();
        }
        BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nnews").unwrap();
    });
    assert_eq!(text(&fetcher, "http://news.test/rss").unwrap(), "news");
}

#[test]
fn the_client_is_given_a_names_fake_address_and_not_its_twin() {
    #[derive(Debug)]
    struct Tunnel;
    impl Resolver for Tunnel {
        fn resolve(&self, _: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
            let mut found = self.empty();
            ["[fc00::5]:80", "198.18.0.5:80"].into_iter().flat_map(str::parse).for_each(|it| found.push(it));
            Ok(found)
        }
    }
    let resolver = GuardedResolver { rule: AddressRule::default(), names: Arc::new(Tunnel) };
    let config = Agent::config_builder().proxy(None).build();
    let found = resolver.resolve(&Uri::from_static("http://news.test"), &config, NextTimeout::default());
    assert_eq!(found.unwrap()[..], ["198.18.0.5:80".parse().unwrap()]);
}
