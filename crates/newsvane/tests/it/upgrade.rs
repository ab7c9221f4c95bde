//! What a newsvane of format 1 wrote. `tests/format-1/make.sh` says what the fixtures hold.
#![allow(clippy::unwrap_used, reason = "clippy does not see that the listed functions are tests")]

use std::fs;
use std::path::{Path, PathBuf};

use newsvane_feeds::test_site::Site as Web;
use newsvane_testbed::{Server as Postgres, with_postgres};
use serde_json::{Value, json};

use crate::site::{Site, array, encoded, text};
use crate::{fails, succeeds};

with_postgres!(
    a_database_is_migrated_whole,
    a_failed_migration_leaves_the_database_as_it_was,
    a_database_that_publishes_all_its_tables_can_be_migrated,
);

const FIXTURES_HOST: &str = "127.0.0.1:48481";
/// A migration meets this article after it has changed the schema and added the other articles' feeds.
const LAST_TITLE: &str = r#""title":"Of no known feed""#;
const DAMAGED_TITLE: &str = r#""title":{Of no known feed}"#;

/// A site of format 1, with its feeds on loopback.
struct Old {
    site: Site,
    web: Web,
}

impl Old {
    fn new() -> Self {
        let web = Web::start();
        for path in ["site.xml", "ann.xml?token=hush", "bo.xml"] {
            let file = path.trim_end_matches("?token=hush");
            web.serve(&format!("/{path}"), fs::read(fixture("web").join(file)).unwrap());
        }
        Self { site: Site::with_settings("[feeds]\nallow_private_addresses = true\npoll = false"), web }
    }

    /// A fixture, in which the feeds are at this test's port.
    fn bytes(&self, name: &str) -> Vec<u8> {
        replaced(fs::read(fixture(name)).unwrap(), FIXTURES_HOST, self.web.address("/").authority())
    }

    fn put(&self, name: &str, bytes: Vec<u8>) {
        self.site.write(name, "");
        fs::write(self.site.path(name), bytes).unwrap();
    }

    fn database(&self) -> String {
        let url = Postgres::shared().new_database();
        Postgres::sql(&url, &String::from_utf8(self.bytes("postgres.sql")).unwrap());
        url
    }

    /// The numbers of new and of edited articles in each feed.
    fn refresh(&self, data: &str) -> Vec<String> {
        let table = succeeds(&mut self.site.command(&format!("feeds refresh --data {data}")));
        table.lines().skip(1).map(|row| Vec::from_iter(row.split_whitespace().take(2)).join(" ")).collect()
    }

    #[track_caller]
    fn assert_is_whole(&self, data: &str, key: &str) {
        assert_eq!(self.refresh(data), ["0 0"; 3]);
        self.assert_holds_the_site(data, key);
    }

    #[track_caller]
    fn assert_holds_the_site(&self, data: &str, key: &str) {
        let server = self.site.start(&mut self.site.command(&format!("serve --clock log --data {data}")));
        let admin = server.with_key(fs::read_to_string(fixture(key)).unwrap().trim());
        let seen_by = |reader: &str| {
            let list = admin.ok("POST /v1/recommend", json!({"reader": reader, "method": "newest"}));
            let mut titles =
                Vec::from_iter(array(&list["items"]).iter().map(|item| text(&item["title"]).to_owned()));
            titles.sort();
            titles
        };
        // Ann has read the publisher's own.
        let anns = ["Bridge opens", "Ferry timetable", "Old zeppelin", "Paid version", "Zeppelin sighted"];
        assert_eq!(seen_by("ann"), anns);
        assert_eq!(seen_by("bo"), ["Bridge opens", "Ferry timetable", "Free version", "Our own"]);
        assert_eq!(seen_by("cy"), ["Ferry timetable", "Our own"]);

        let feeds_of =
            |id: &str| admin.get(&format!("/v1/articles/{}", encoded(id)))["attributes"]["feed"].take();
        let [ann, bo, left] =
            ["/ann.xml?token=hush", "/bo.xml", "/left.xml"].map(|path| self.web.address(path));
        assert_eq!(feeds_of("https://post.example/shared"), json!([ann, bo]));
        assert_eq!(feeds_of("https://post.example/left"), json!([left]));
        assert_eq!(feeds_of("restricted"), json!(["https://unknown.example/rss"]));
        assert_eq!(feeds_of("own"), json!(["sport"]));

        let choices_of = |reader: &str| admin.get(&format!("/v1/readers/{reader}/export"))["choices"].take();
        assert_eq!(choices_of("bo"), json!({"reader.feeds": [{"address": bo, "folder": "Mine"}]}));
        assert_eq!(choices_of("ann")["reader.saved"], json!(["https://post.example/ann"]));
        assert_eq!(choices_of("ann")["reader.preferences"]["muted"][0]["words"], json!(["football"]));
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1").join(name)
}

/// The two texts have one length, so this can be done to a database's file.
fn replaced(mut bytes: Vec<u8>, old: &str, new: &str) -> Vec<u8> {
    assert_eq!(old.len(), new.len());
    for start in 0..bytes.len() {
        if bytes[start..].starts_with(old.as_bytes()) {
            bytes[start..][..new.len()].copy_from_slice(new.as_bytes());
        }
    }
    bytes
}

#[test]
fn a_folder_is_migrated_whole() {
    let old = Old::new();
    old.put("data/newsvane.db", old.bytes("store/newsvane.db"));
    let listed = succeeds(&mut old.site.command("feeds list --json"));
    let feed = &serde_json::from_str::<Value>(&listed).unwrap()[0];
    assert_eq!(
        json!([feed["name"], feed["subscription"]["folder"], feed["status"]["entries"]]),
        json!(["Town Post", "News", 2])
    );
    old.assert_is_whole("data", "store.key");
    assert!(old.web.requests("/site.xml")[0].contains("if-modified-since"));

    // Cy was the last to leave this feed.
    let server = old.site.serve();
    server.delete("/v1/readers/cy");
    assert_eq!(
        server.status(&format!("GET /v1/articles/{}", encoded("https://post.example/left")), Value::Null),
        404
    );
}

#[test]
fn a_failed_migration_leaves_the_folder_as_it_was() {
    let old = Old::new();
    let damaged = replaced(old.bytes("store/newsvane.db"), LAST_TITLE, DAMAGED_TITLE);
    old.put("data/newsvane.db", damaged.clone());
    assert!(fails(&mut old.site.command("feeds list")).contains("damaged"));
    assert!(fs::read(old.site.path("data/newsvane.db")).unwrap() == damaged);
    old.put("data/newsvane.db", replaced(damaged, DAMAGED_TITLE, LAST_TITLE));
    old.assert_is_whole("data", "store.key");
}

#[test]
fn a_backup_is_restored_and_left_untouched() {
    let old = Old::new();
    let backup = old.bytes("backup/newsvane.db");
    old.put("saved/newsvane.db", backup.clone());
    succeeds(&mut old.site.command("restore saved"));
    assert_eq!(fs::read_dir(old.site.path("saved")).unwrap().count(), 1);
    assert!(fs::read(old.site.path("saved/newsvane.db")).unwrap() == backup);
    old.assert_is_whole("data", "store.key");
}

#[test]
fn an_export_imports_with_the_same_visibility_and_so_does_its_own_export() {
    let old = Old::new();
    for file in ["export/articles.jsonl", "export/events.csv", "export/state.jsonl"] {
        old.put(file, old.bytes(file));
    }
    for command in ["import export --keys", "export again --keys", "import again --keys --data second"] {
        succeeds(&mut old.site.command(command));
    }
    assert_eq!(old.site.read("again/articles.jsonl"), old.site.read("export/articles.jsonl"));
    // They are not polled: a log does not remember entries, and an `entry:` id depends on its feed's port.
    old.assert_holds_the_site("data", "store.key");
    old.assert_holds_the_site("second", "store.key");
}

fn a_database_is_migrated_whole() {
    let old = Old::new();
    let url = old.database();
    old.assert_is_whole(&url, "postgres.key");
    // A node of format 1 can neither read an article nor follow or write a change without these.
    let old_tables = "SELECT to_regclass('newsvane.documents'), to_regclass('newsvane.changes')";
    assert_eq!(Postgres::sql(&url, old_tables), "|");
}

fn a_failed_migration_leaves_the_database_as_it_was() {
    let old = Old::new();
    let url = old.database();
    let edit = |from, to| {
        Postgres::sql(&url, &format!("UPDATE newsvane.documents SET json = replace(json, '{from}', '{to}')"))
    };
    edit(LAST_TITLE, DAMAGED_TITLE);
    assert!(fails(&mut old.site.command(&format!("feeds list --data {url}"))).contains("damaged"));
    assert_eq!(Postgres::sql(&url, "SELECT format, to_regclass('newsvane.feeds') FROM newsvane.store"), "1|");
    edit(DAMAGED_TITLE, LAST_TITLE);
    old.assert_is_whole(&url, "postgres.key");
}

fn a_database_that_publishes_all_its_tables_can_be_migrated() {
    let old = Old::new();
    let url = old.database();
    Postgres::sql(&url, "CREATE PUBLICATION everything FOR ALL TABLES");
    assert_eq!(old.refresh(&url), ["0 0"; 3]);
}
