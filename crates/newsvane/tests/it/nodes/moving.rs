use newsvane_testbed::{PASSWORD, with_postgres};

use super::*;
use crate::site::text;
use crate::{fails, succeeds};

with_postgres!(an_installation_moves_to_postgres_and_back_whole, no_command_shows_the_password);

fn an_installation_moves_to_postgres_and_back_whole() {
    let (site, url) = (Site::new(), new_database());
    let server = site.serve();
    server.put_articles(articles(5));
    server.put_articles(json!([{"id": "马航 \u{0}", "title": "失联", "attributes": {"access": "paid"}}]));
    server.add_events(json!([
        {"reader": "ann", "article": "马航 \u{0}", "kind": "like", "list": "l", "placement": "首页", "seconds": 1.5},
        {"reader": "ann", "article": "not yet here", "time": 1_000_000_000},
        {"article": "a1", "kind": "shown"},
    ]));
    server.ok("PATCH /v1/readers/ann/preferences", json!({"mute": [["football"]]}));
    server.ok("PUT /v1/articles/a2/curation", json!({"hidden": true}));
    server.delete("/v1/articles/a3");
    let key = server.ok("POST /v1/keys", json!({"scope": "admin"}));
    let token = server.with_key(text(&key["secret"])).ok("POST /v1/tokens", json!({"reader": "ann"}));
    let ann = server.get("/v1/readers/ann/export");
    server.stop();

    let export = |store: &str, folder: &str| {
        succeeds(&mut command(&site, store, &format!("export {folder} --keys")));
        ["articles.jsonl", "events.csv", "state.jsonl"].map(|name| site.read(&format!("{folder}/{name}")))
    };
    let original = export("data", "first");
    assert_eq!(original.each_ref().map(|file| file.lines().count()), [5, 4, 5]);
    succeeds(&mut command(&site, &url, "import first --keys"));
    assert_eq!(export(&url, "second"), original);
    succeeds(&mut command(&site, "back", "import second --keys"));
    assert_eq!(export("back", "third"), original);
    assert_eq!(Node::start(&url).with_key(text(&token["token"])).get("/v1/readers/ann/export"), ann);
}

fn no_command_shows_the_password() {
    let (site, url) = (Site::new(), new_database());
    let run = |url: &str, words: &str| command(&site, url, words);
    let mut outputs = vec![
        (fails(&mut run(&url, "export out")), "there is no store in postgres://newsvane@127.0.0.1"),
        (fails(&mut run(&format!("{url}x"), "serve")), "does not exist"),
        (fails(&mut run(&format!("{url}?sslmode=yes"), "serve")), "verify-full"),
        (fails(&mut run(&url.replace("postgres:", "mysql:"), "serve")), "give a folder, or a URL"),
        (succeeds(&mut run(&url, "serve --help")), "NEWSVANE_DATA"),
    ];
    let site = Site::new();
    let bare = url.replace(&format!(":{PASSWORD}"), "");
    site.start(command(&site, &bare, "serve").env("PGPASSWORD", PASSWORD).env("NEWSVANE_LOG", "trace"))
        .stop();
    outputs.extend([(site.read("log"), "ready"), (fails(&mut run(&url, "backup copy")), "pg_dump")]);
    for (output, expected) in outputs {
        assert!(output.contains(expected) && !output.contains(PASSWORD), "{output}");
    }
}
