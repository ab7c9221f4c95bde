//! Visitors behind a proxy, and one who holds on to what all of them share. The tests' own peer is loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use super::*;
use crate::site::KEY;

fn site_key(server: &Server) -> Client {
    server.with_key(text(&server.ok("POST /v1/keys", json!({"scope": "site"}))["secret"]))
}

/// How many of some visitors get a request through, where each address may make only one.
fn told_apart(page: &Client, hops: &[&str]) -> usize {
    let status = |hop| page.with_header("x-forwarded-for", hop).status("GET /v1/trending", Value::Null);
    hops.iter().filter(|hop| status(hop) == 200).count()
}

fn send_part(server: &Server, part: &str) -> TcpStream {
    let mut stream =
        TcpStream::connect(server.base.trim_start_matches("http://")).expect("the server listens");
    stream.write_all(part.as_bytes()).expect("the server reads");
    stream
}

fn first_line(stream: &TcpStream) -> String {
    let mut line = String::new();
    BufReader::new(stream).read_line(&mut line).expect("the server answers");
    line
}

/// An upload that the server has begun to read, and that goes no further than `sent` bytes.
fn stalled_upload(server: &Server, headers: &str, sent: usize) -> Result<TcpStream, String> {
    let head = "HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: 1048576\r\n";
    let path = if headers.contains("Bearer") { "/v1/events" } else { "/sign-in" };
    let mut stream = send_part(server, &format!("POST {path} {head}{headers}\r\n"));
    match first_line(&stream) {
        // The server may refuse it part of the way through.
        line if line.contains(" 100 ") => drop(stream.write_all(&vec![b' '; sent])),
        refusal => return Err(refusal),
    }
    Ok(stream)
}

fn large_batch() -> Value {
    Value::from_iter((0..20).map(|k| json!({"article": format!("{k:a>1500}"), "kind": "shown"})))
}

const ONE_REQUEST: &str = "[server]\npublic_rate = 1\npublic_burst = 1\n";

#[test]
fn visitors_behind_a_proxy_are_told_apart_however_it_writes_them() {
    let site = Site::with_settings(ONE_REQUEST);
    let server = site.serve();
    let hops = ["192.0.2.1:50001", "192.0.2.2, 172.17.0.1", "[2001:db8:1::1]:50001", "[2001:db8:2::1]"];
    assert_eq!(told_apart(&site_key(&server), &hops), 4);
    assert!(!site.read("log").contains("count as one"));
}

#[test]
fn a_header_that_is_ignored_or_missing_is_logged_once_and_counted() {
    let site = Site::with_settings("[server]\nproxies = ['private', '203.0.113.0/24']");
    let server = site.serve();
    let page = site_key(&server);
    for _ in 0..3 {
        page.get("/v1/trending");
        told_apart(&page, &["unknown", "192.0.2.1, 198.51.100.7", "192.0.2.1, 203.0.113.7"]);
    }
    let (log, metrics) = (site.read("log"), server.get("/metrics"));
    for cause in ["unlisted", "missing", "unreadable"] {
        assert_eq!(log.matches(&format!("\"cause\":\"{cause}\"")).count(), 1, "{log}");
        assert!(text(&metrics).contains(&format!("unattributed_requests_total{{cause=\"{cause}\"}} 3")));
    }
    assert!(log.contains("198.51.100.7") && log.contains("NEWSVANE_PROXIES"), "{log}");
}

#[test]
fn the_variable_replaces_the_list_and_an_unlisted_peer_cannot_choose_its_address() {
    let site = Site::with_settings("[server]\nproxies = ['127.0.0.1']");
    let variables = [("NEWSVANE_API_KEY", KEY), ("NEWSVANE_PROXIES", "10.0.0.0/8, ::1")];
    let server = site.start(site.command("serve").envs(variables));
    told_apart(&site_key(&server), &["192.0.2.1"]);
    assert!(site.read("log").contains(r#""address":"127.0.0.1","cause":"unlisted""#), "{}", site.read("log"));
    let mistyped = "serve --listen 127.0.0.1:0 --proxies 10.0.0.0/33";
    assert!(crate::fails(&mut Site::new().command(mistyped)).contains("not an address"));
}

#[test]
fn one_address_with_stalled_uploads_is_refused_and_others_are_not() {
    let site = Site::new();
    let server = site.serve();
    let page = site_key(&server);
    let other = page.with_header("x-forwarded-for", "192.0.2.7");

    let idle = Vec::from_iter((0..64).map(|_| stalled_upload(&server, "", 1).unwrap()));
    let refusal = page.send("POST /v1/events", large_batch());
    assert!(refusal.status == 429 && text(&refusal.body["detail"]).contains("unfinished"), "{refusal:?}");
    other.add_events(large_batch());
    drop(idle);
    eventually(|| page.status("GET /v1/trending", Value::Null) == 200);

    let from = "X-Forwarded-For: 192.0.2.8\r\n";
    let _nearly_whole = Vec::from_iter((0..64).map(|_| stalled_upload(&server, from, 1_048_575)));
    other.add_events(large_batch());
}

#[test]
fn an_admins_stalled_uploads_hold_only_what_they_have_sent() {
    let site = Site::with_settings("[server]\nbody_bytes = 1048576");
    let server = site.serve();
    let key = format!("Authorization: Bearer {KEY}\r\n");
    let _idle = Vec::from_iter((0..8).map(|_| stalled_upload(&server, &key, 1).unwrap()));
    assert_eq!(server.add_events(large_batch())["new"], 20);
}

#[test]
fn idle_connections_give_way_to_new_ones() {
    for proxies in ["'private'", ""] {
        let site = Site::with_settings(&format!("[server]\nconnections = 16\nproxies = [{proxies}]"));
        let server = site.serve();
        let _idle = Vec::from_iter((0..60).map(|k| send_part(&server, ["", "GET / HTTP/1.1\r\nHo"][k % 2])));
        assert_eq!(server.get("/health/live")["status"], "live");
        eventually(|| server.metric("evicted_connections_total") >= 45);
        assert_eq!(server.metric("refused_connections_total"), 0);
    }
}

#[test]
fn a_connection_for_which_there_is_no_room_is_told_so() {
    let site = Site::with_settings("[server]\nconnections = 2");
    let server = site.serve();
    let key = format!("Authorization: Bearer {KEY}\r\n");
    let _busy = [(); 2].map(|()| stalled_upload(&server, &key, 1).unwrap());
    assert_eq!(first_line(&send_part(&server, "")), "HTTP/1.1 503 Service Unavailable\r\n");
}

#[test]
fn a_compressed_body_is_refused_as_such() {
    let site = Site::new();
    let server = site.serve();
    let send = |coding| server.with_header("content-encoding", coding).send("POST /v1/events", json!([]));
    let refusal = send("GZip");
    assert_eq!((refusal.status, text(&refusal.body["code"])), (415, "unsupported_encoding"));
    assert_eq!(refusal.headers["accept-encoding"], "identity");
    assert_eq!([send("identity").status, send("UTF-8").status], [200; 2]);
}

fn signed_in(browser: &Client) -> Client {
    let reply = browser.try_send("POST /sign-in", &format!("key={KEY}")).expect("the server answers");
    let cookie = reply.headers["set-cookie"].to_str().ok().and_then(|cookie| cookie.split(';').next());
    browser.with_header("cookie", cookie.expect("a cookie"))
}

#[test]
fn the_console_says_when_its_own_request_came_through_a_proxy_that_hides_visitors() {
    let site = Site::new();
    let server = site.serve();
    let warns = |name, value| {
        let page = signed_in(&server).with_header(name, value).get("/console");
        text(&page).contains("cannot be told apart")
    };
    assert!(warns("x-real-ip", "192.0.2.1") && warns("x-forwarded-for", "192.0.2.1, 198.51.100.7"));
    assert!(!warns("x-forwarded-for", "192.0.2.1") && !warns("accept", "*/*"));
}

#[test]
fn the_reader_works_through_a_proxy_that_drops_the_port() {
    let site = Site::new();
    let server = site.serve();
    server.put_articles(json!([{"id": "a"}]));
    let proxied = server.with_header("host", "nas.lan");
    let stranger = proxied.with_header("origin", "http://other.lan:8080");
    assert_eq!(stranger.try_send("POST /sign-in", &format!("key={KEY}")).unwrap().status, 403);

    let browser = signed_in(&proxied.with_header("referer", "http://nas.lan:8080/"));
    let value_after = |before| {
        let page = browser.get("/settings");
        text(&page).split_once(before).unwrap().1.split('"').next().unwrap().replace("&#38;", "&")
    };
    let form = format!("on=true&csrf={}", value_after("name=\"csrf\" value=\""));
    let posted = browser.with_header("origin", "http://nas.lan:8080").try_send("POST /settings/atom", &form);
    assert_eq!(posted.unwrap().status, 303);
    let feed = proxied.get(&value_after("id=\"atom\" value=\"http://nas.lan:8080"));
    assert!(text(&feed).contains("http://nas.lan:8080/") && !text(&feed).contains("nas.lan/"), "{feed}");
}
