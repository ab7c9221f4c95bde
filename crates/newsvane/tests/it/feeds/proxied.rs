//! A feed over HTTPS, behind a proxy and a private authority, with nothing but the usual variables set.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::thread;

use newsvane_feeds::test_site::Site as Web;
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use super::*;
use crate::fails;

fn first_line_of_head(stream: impl Read) -> String {
    let lines = BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    Vec::from_iter(lines).into_iter().next().unwrap_or_default()
}

/// Starts a proxy that answers a tunnel to `news.test` itself, and gives its address and the certificate.
fn start_proxy(feed: String) -> Result<(String, String), Box<dyn std::error::Error>> {
    let made = rcgen::generate_simple_self_signed(["news.test".into()])?;
    #[expect(deprecated, reason = "it is the provider that the product uses")]
    let config = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(
            vec![made.cert.der().clone()],
            PrivateKeyDer::try_from(made.signing_key.serialize_der())?,
        )?;
    let (config, listener) = (Arc::new(config), TcpListener::bind("127.0.0.1:0")?);
    let address = format!("http://{}", listener.local_addr()?);
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            assert_eq!(first_line_of_head(&stream), "CONNECT news.test:443 HTTP/1.1");
            let _ = stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").and_then(|()| {
                let connection = ServerConnection::new(config.clone()).map_err(io::Error::other)?;
                let mut tunnel = StreamOwned::new(connection, stream);
                first_line_of_head(&mut tunnel);
                write!(tunnel, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{feed}", feed.len())
            });
        }
    });
    Ok((address, made.cert.pem()))
}

#[test]
fn a_feed_is_fetched_through_the_proxy_if_the_system_trusts_its_authority() {
    let (proxy, certificate) = start_proxy(rss("Post", &[("1", "Ferry")])).unwrap();
    let site = Site::new();
    site.write("authority.pem", &certificate);
    let mut add = site.command("feeds add https://news.test/rss");
    // The second keeps the system from asking any name server.
    add.env("HTTPS_PROXY", proxy).env("RES_OPTIONS", "attempts:0");
    assert!(fails(&mut add).contains("UnknownIssuer"));
    succeeds(add.env("SSL_CERT_FILE", "authority.pem"));
    assert_eq!(seen_by(&site, "anybody").len(), 1);
}

#[test]
fn a_listed_range_is_allowed_and_no_other() {
    let feed = Web::start().serve("/rss", rss("Post", &[]));
    let add = |range: &str| {
        let site = Site::with_settings(&format!("[feeds]\nallowed_ranges = ['{range}']"));
        site.command(&format!("feeds add {feed}")).output().unwrap().status.success()
    };
    assert_eq!(["127.0.0.0/24", "127.0.0.1", "127.0.1.0/24"].map(add), [true, true, false]);
}
