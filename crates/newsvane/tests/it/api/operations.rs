use super::*;

#[test]
fn metrics_count_requests_by_route_and_not_by_id() {
    let site = Site::new();
    let server = stocked(&site);
    server.get("/v1/articles/space-1");
    let metrics = server.get("/metrics");
    let series =
        r#"newsvane_http_request_seconds_count{method="GET",route="/v1/articles/{id}",status="200"} 1"#;
    assert!(text(&metrics).contains(series) && !text(&metrics).contains("space-1"), "{metrics}");
    assert_eq!((server.metric("live_articles"), server.metric("events_total")), (12, 36));
}

#[test]
fn every_reference_in_the_openapi_document_resolves() {
    let site = Site::new();
    let document = site.serve().get("/openapi.json");
    let json = document.to_string();
    let references: Vec<_> =
        json.split(r##""$ref":"#"##).skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert!(references.len() > 50);
    for reference in references {
        assert!(document.pointer(reference).is_some(), "{reference}");
    }
}

#[test]
fn nothing_is_deleted_unless_a_retention_period_is_set() {
    let site = Site::new();
    let server = site.serve();
    let (long_ago, lately) = (hours_ago(24.0 * 400.0), hours_ago(24.0));
    server.put_articles(json!([{"id": "old", "published": long_ago}, {"id": "new", "published": lately}]));
    server.add_events(json!([
        {"reader": "gone", "article": "old", "time": long_ago},
        {"reader": "ann", "article": "new", "time": long_ago},
        {"reader": "ann", "article": "new", "time": lately},
    ]));
    let statuses = |server: &Client| {
        ["articles/old", "articles/new", "readers/gone/export", "readers/ann/export"]
            .map(|path| server.status(&format!("GET /v1/{path}"), Value::Null))
    };
    server.stop();
    assert_eq!(statuses(&site.serve()), [200; 4]);

    site.write("settings.toml", "[storage]\nkeep_events_days = 365\nkeep_articles_days = 365");
    let server = site.serve();
    eventually(|| statuses(&server) == [404, 200, 404, 200]);
    assert_eq!(array(&server.get("/v1/readers/ann/export")["events"]).len(), 1);
}

#[test]
fn stopping_lets_a_request_under_way_finish() {
    use std::io::{BufRead, BufReader, Write};

    let site = Site::new();
    let server = site.serve();
    let address = server.base.trim_start_matches("http://").to_owned();
    let mut stream = std::net::TcpStream::connect(&address).unwrap();
    let mut lines = BufReader::new(stream.try_clone().unwrap()).lines().map(Result::unwrap);
    let (key, body) = (crate::site::KEY, r#"[{"id": "last"}]"#);
    let head =
        format!("Authorization: Bearer {key}\r\nContent-Length: {}\r\nExpect: 100-continue", body.len());
    write!(stream, "POST /v1/articles HTTP/1.1\r\nHost: {address}\r\n{head}\r\n\r\n").unwrap();
    assert_eq!(lines.next().unwrap(), "HTTP/1.1 100 Continue");

    let stopping = std::thread::spawn(|| server.stop());
    eventually(|| site.read("log").contains("stopping"));
    stream.write_all(body.as_bytes()).unwrap();
    assert_eq!(lines.nth(1).unwrap(), "HTTP/1.1 200 OK");
    stopping.join().unwrap();
    site.serve().get("/v1/articles/last");
}
