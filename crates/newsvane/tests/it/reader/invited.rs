//! What whoever runs a server is shown of their guests.

use newsvane_feeds::test_site::Site as Web;
use serde_json::{Value, json};

use super::{Reader, between, follow, site};
use crate::site::{KEY, encoded, eventually, text};

#[test]
fn the_owner_is_shown_nothing_of_an_invited_reader() {
    let (site, web) = (site(), Web::start());
    let server = site.serve();
    server.put_articles(
        json!([{"id": "a", "title": "Rain is on its way"}, {"id": "b", "title": "Rain again"}]),
    );
    let owner = Reader::with_key(&server, KEY);
    let invitation =
        owner.client.try_send("POST /settings", &format!("csrf={}&reader=cy&days=1", owner.csrf)).unwrap();
    let cy = Reader::with_key(&server, between(text(&invitation.body), "sign-in?key=", "\""));
    assert!(cy.page("/").contains("Whoever runs this server can read its files"));
    cy.react("a", "read");
    let ann = Reader::named(&server, "ann");
    follow(&ann, &web, "/hush", "Zeppelin", "ann");
    follow(&owner, &web, "/mine", "Ferry", "owner");
    let link = encoded("https://post.example/ann/3");
    server.ok(
        &format!("PUT /v1/articles/{link}/curation"),
        json!({"boost": {"factor": 2, "until": "2099-01-01T00:00:00Z"}}),
    );
    eventually(|| ann.page("/topics").contains("Zeppelin"));

    let pages =
        ["console/lists?reader=ann", "console/feeds", "console/curation", "topics", "search?q=zeppelin"];
    let mut shown = Vec::from(pages.map(|path| owner.page(&format!("/{path}"))));
    assert!(shown[1].contains("/mine") && owner.page("/console/lists?reader=owner").contains("Ferry"));
    shown.extend(
        ["topics", "trending?reader=ann", "articles/a/related?reader=ann"]
            .map(|path| server.get(&format!("/v1/{path}")).to_string()),
    );
    shown.push(server.ok("POST /v1/recommend", json!({"reader": "ann"})).to_string());
    shown.push(
        server
            .ok("POST /v1/rank", json!({"reader": "ann", "articles": ["https://post.example/ann/3"]}))
            .to_string(),
    );
    for page in shown {
        assert!(!page.contains("Zeppelin") && !page.contains("hush"), "{page}");
    }
    assert_eq!(server.status(&format!("GET /v1/articles/{link}"), Value::Null), 404);
    for reader in ["ann", "cy"] {
        for path in ["", "/export", "/preferences"] {
            assert_eq!(server.status(&format!("GET /v1/readers/{reader}{path}"), Value::Null), 403);
        }
        assert_eq!(server.status("POST /v1/readers/spy/merge", json!({"visitor": reader})), 403);
        assert_eq!(server.status(&format!("GET /sign-in?key={KEY}&reader={reader}"), Value::Null), 403);
        assert_eq!(server.recommend(json!({"reader": reader})), server.recommend(json!({})));
    }

    // Claiming a link does not keep the publisher's article from everybody else.
    server.put_articles(json!([{"id": "https://post.example/ann/3", "title": "Ours"}]));
    assert!(server.ok("POST /v1/recommend", json!({})).to_string().contains("Ours"));
}
