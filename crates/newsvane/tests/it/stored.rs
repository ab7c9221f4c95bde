//! The commands that work on a store: import, export, recommend, keys, backup and restore.

use serde_json::{Value, json};

use crate::site::{Site, eventually, ids};
use crate::{fails, succeeds};

const ARTICLES: &str = r#"{"id": "moon-1", "title": "Moon rocket launch", "published": "2014-03-01T00:00:00Z"}
{"id": "moon-2", "title": "Moon rocket lands", "published": "2014-03-01T01:00:00Z"}
{"id": "cup", "title": "Football cup final", "published": "2014-03-01T02:00:00Z"}
{"id": "undated", "title": "Noodle recipes"}
"#;
const EVENTS: &str = "reader,article,time\nann,moon-1,2014-03-02T00:00:00Z\nbo,cup,2014-03-03T00:00:00Z\n";
const FILES: [&str; 3] = ["articles.jsonl", "events.csv", "state.jsonl"];

fn with_old_log() -> Site {
    let site = Site::new();
    site.write("log-in/articles.jsonl", ARTICLES);
    site.write("log-in/events.csv", EVENTS);
    site
}

fn imported() -> Site {
    let site = with_old_log();
    succeeds(&mut site.command("import log-in"));
    site
}

fn exported(site: &Site, flags: &str) -> [String; 3] {
    succeeds(&mut site.command(&format!("export out{flags}")));
    FILES.map(|name| site.read(&format!("out/{name}")))
}

#[test]
fn an_imported_log_gives_a_personal_list() {
    let site = imported();
    let table = succeeds(&mut site.command("recommend ann --method mtt --clock log"));
    let first = table.lines().nth(1).unwrap();
    assert!(first.contains("Moon rocket lands") && first.contains("follows your interest"), "{table}");
    assert!(!table.contains("moon-1"), "{table}");
}

#[test]
fn an_old_log_by_the_wall_clock_gives_a_list_and_names_the_flag() {
    let output = imported().command("recommend ann --json").output().unwrap();
    assert_eq!(ids(&serde_json::from_slice(&output.stdout).unwrap()).len(), 3);
    assert!(String::from_utf8_lossy(&output.stderr).contains("--clock log"));
}

#[test]
fn json_is_what_the_server_returns_from_a_replay_or_a_snapshot() {
    let site = imported();
    let print =
        || serde_json::from_str::<Value>(&succeeds(&mut site.command("recommend ann --json --clock log")));
    let (replayed, from_snapshot) = (print().unwrap(), print().unwrap());
    assert_eq!(replayed, from_snapshot);
    assert_eq!(site.serve_by_log().ok("POST /v1/recommend", json!({"reader": "ann"})), replayed);
}

#[test]
fn an_undated_article_takes_the_logs_last_time_and_not_today() {
    let [articles, ..] = exported(&imported(), "");
    assert!(articles.contains(r#""Noodle recipes","first_seen":"2014-03-03T00:00:00Z""#), "{articles}");
}

#[test]
fn importing_again_changes_nothing() {
    let site = imported();
    let before = exported(&site, "");
    assert!(succeeds(&mut site.command("import log-in")).contains("4 articles (0 new), 2 events (0 new)"));
    assert_eq!(exported(&site, ""), before);
}

#[test]
fn bad_input_is_located_and_leaves_the_store_as_it_was() {
    let site = imported();
    let before = exported(&site, "");
    // Enough rows for some to be written before the bad one is read.
    let good: String = (0..50_001).map(|k| format!("cy,cup,{}\n", 1_400_000_000 + k)).collect();
    site.write("bad/events.csv", &format!("reader,article,time\n{good}cy,cup,soon\n"));
    let message = fails(&mut site.command("import bad"));
    assert!(message.contains(r#"events.csv, line 50003, field "time""#), "{message}");
    site.write("bad/events.csv", "reader,article,time\ncy,cup,2999-01-01T00:00:00Z\n");
    assert!(fails(&mut site.command("import bad")).contains("future"));
    site.write(
        "choices/state.jsonl",
        r#"{"kind": "reader.preferences", "key": "ann", "value": {"mute": 1}}"#,
    );
    let message = fails(&mut site.command("import choices"));
    assert!(message.contains(r#"state.jsonl, line 1, field "value": unknown field `mute`"#), "{message}");
    site.write("settings.toml", "[limits]\narticle_bytes = 17");
    assert!(fails(&mut site.command("import log-in")).contains(r#"articles.jsonl, line 1, field "title""#));
    assert_eq!(exported(&site, ""), before);
}

#[test]
fn an_import_that_is_killed_can_be_run_again() {
    let (site, clean) = (with_old_log(), with_old_log());
    let rows: String = (0..60_000).map(|k| format!("r{},cup,{}\n", k % 999, 1_400_000_000 + k)).collect();
    for site in [&site, &clean] {
        site.write("log-in/events.csv", &format!("reader,article,time\n{rows}"));
    }
    let mut import = site.command("import log-in").stdout(std::process::Stdio::null()).spawn().unwrap();
    eventually(|| site.path("data/newsvane.db").exists());
    import.kill().and_then(|()| import.wait()).unwrap();
    for site in [&site, &clean] {
        succeeds(&mut site.command("import log-in"));
    }
    assert!(exported(&site, "") == exported(&clean, ""));
}

#[test]
fn an_export_moves_everything_but_moves_keys_only_on_request() {
    let site = imported();
    let key = succeeds(&mut site.command("keys create admin"));
    let server = site.serve();
    server.delete("/v1/articles/cup");
    server.ok("PUT /v1/articles/moon-2/curation", json!({"hidden": true}));
    server.ok("PATCH /v1/readers/ann/preferences", json!({"mute": [["noodle"]]}));
    assert!(!exported(&site, "")[2].contains("access."));
    let whole = exported(&site, " --keys");
    assert_eq!(whole[2].lines().count(), 4);

    succeeds(&mut site.command("import out --data wary"));
    assert_eq!(succeeds(&mut site.command("keys list --data wary")).lines().count(), 1);
    succeeds(&mut site.command("import out --keys --data moved"));
    assert_eq!(exported(&site, " --keys --data moved"), whole);
    let moved = site.start(&mut site.command("serve --data moved"));
    assert_eq!(moved.with_key(key.trim()).recommend(json!({"reader": "ann"})), [""; 0]);
}

#[test]
fn an_import_does_not_bring_back_a_deleted_article_but_posting_it_does() {
    let site = imported();
    let server = site.serve();
    server.delete("/v1/articles/cup");
    succeeds(&mut site.command("import log-in"));
    assert_eq!(server.status("GET /v1/articles/cup", Value::Null), 404);
    server.put_articles(json!([{"id": "cup"}]));
    assert!(server.recommend(json!({})).contains(&"cup".into()));
}

#[test]
fn a_running_server_follows_commands() {
    let site = with_old_log();
    let server = site.serve();
    succeeds(&mut site.command("import log-in"));
    eventually(|| server.recommend(json!({"reader": "ann"})).len() == 3);

    let other = server.with_key(succeeds(&mut site.command("keys create site --name page")).trim());
    eventually(|| other.status("GET /v1/trending", Value::Null) == 200);
    let listed = succeeds(&mut site.command("keys list"));
    succeeds(&mut site.command(&format!("keys revoke {}", &listed.lines().nth(1).unwrap()[..12])));
    eventually(|| other.status("GET /v1/trending", Value::Null) == 401);
}

#[test]
fn a_backup_taken_while_serving_is_restored_whole() {
    let site = imported();
    let server = site.serve();
    server.read("ann", "cup");
    succeeds(&mut site.command("backup saved"));
    let backed_up = exported(&site, "");
    server.read("ann", "undated");
    assert!(fails(&mut site.command("restore saved")).contains("already holds a store"));
    succeeds(&mut site.command("restore saved --data restored"));
    assert_eq!(exported(&site, " --data restored"), backed_up);

    let file = site.path("saved/newsvane.db");
    let mut bytes = std::fs::read(&file).unwrap();
    let half = bytes.len() / 2;
    bytes[half..].fill(0xff);
    std::fs::write(file, bytes).unwrap();
    assert!(fails(&mut site.command("restore saved --data other")).contains("damaged"));
}

#[test]
fn a_missing_store_or_a_wrong_setting_is_named() {
    let site = Site::new();
    assert!(fails(&mut site.command("export out")).contains("there is no store in data"));
    assert!(fails(&mut site.command("recommend ann")).contains("there is no store in data"));
    assert!(!site.path("data").exists());
    for (settings, named) in [
        ("[server]\norigins = ['https://example.com/']", "not an origin"),
        ("[sever]\norigins = []", "outside [server]"),
        ("[limits]\nevent = 1", "unknown field `event`"),
        ("[variants.x.live]\ndays = -1", "live.days"),
    ] {
        site.write("settings.toml", settings);
        assert!(fails(&mut site.command("recommend ann")).contains(named), "{settings}");
    }
}

#[test]
fn an_opml_file_is_known_by_its_name_and_a_readers_feeds_are_not_left_out_silently() {
    let site = Site::new();
    site.write("mine.opml", r#"<opml><body><outline xmlUrl="http://127.0.0.1:1/feed"/></body></opml>"#);
    assert!(fails(&mut site.command("feeds add mine.opml")).contains("newsvane import"));
    assert!(succeeds(&mut site.command("import mine.opml --reader owner")).contains("1 new"));
    for command in ["feeds list", "feeds export"] {
        let output = site.command(command).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("--reader owner"), "{command}");
    }
}

#[test]
fn a_list_shows_long_ids_whole() {
    let (site, id) = (Site::new(), "https://example.com/2014/03/08/moon-rocket-lands");
    site.write("articles.csv", &format!("id,title\n{id},Moon rocket lands\n"));
    succeeds(&mut site.command("import articles.csv"));
    assert!(succeeds(&mut site.command("recommend ann")).contains(id));
}

#[test]
fn a_folder_has_one_server() {
    let site = Site::new();
    let _first = site.serve();
    assert!(
        fails(&mut site.command("serve --listen 127.0.0.1:0")).contains("another newsvane is serving data")
    );
}

#[test]
fn a_copy_of_a_killed_servers_folder_is_restored_with_its_last_writes() {
    let site = imported();
    site.serve().read("ann", "cup");
    succeeds(&mut site.command("restore data --data restored"));
    assert_eq!(exported(&site, " --data restored"), exported(&site, ""));
}
