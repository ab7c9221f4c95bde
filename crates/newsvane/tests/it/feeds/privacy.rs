use newsvane_engine::Method;
use newsvane_feeds::test_site::Site as Web;
use newsvane_records::{Article, Id};
use newsvane_service::{Admin, Caller, Clock, Error, FeedSettings, Service, Settings, TokenRequest};
use newsvane_store::{Location, Store};
use serde_json::{Value, json};

use super::{json, link, refresh, rss, run, seen_by, site};
use crate::site::{KEY, Site, encoded};

#[test]
fn no_route_gives_a_reader_what_only_another_follows() {
    let (web, site) = (Web::start(), site());
    let entries = [("p1", "Ferry harbour zeppelin"), ("p2", "Ferry harbour zeppelin again")];
    run(
        &site,
        format!("feeds add {} --reader ann", web.serve("/rss?token=hush", rss("Ann's own", &entries))),
    );
    let server = site.serve_by_log();
    server.put_articles(
        json!([{"id": "a", "title": "Ferry harbour news"}, {"id": "b", "title": "Ferry harbour"}]),
    );
    for (reader, article) in [("ann", &*link("p1")), ("ann", "a"), ("cy", &link("p2")), ("bo", &link("p1"))] {
        server.read(reader, article);
    }
    let everything = |reader: Value| {
        let mut replies =
            vec![server.ok("POST /v1/rank", json!({"reader": reader, "articles": [link("p2"), "a"]}))];
        for method in Method::ALL.map(Method::name) {
            let request = json!({"reader": reader, "method": method, "context": [link("p1")]});
            replies.push(server.ok("POST /v1/recommend", request));
        }
        Value::from(replies).to_string()
    };
    assert!(everything(json!("ann")).contains("zeppelin again"));
    let token = server.ok("POST /v1/tokens", json!({"reader": "bo"}));
    let bo = server.with_key(token["token"].as_str().unwrap());
    let pages = ["/v1/trending", "/v1/topics", "/v1/articles/a/related", "/v1/readers/bo"];
    let pages = pages.map(|path| bo.get(path).to_string()).concat();
    for replies in [everything(json!("bo")), everything(Value::Null), pages] {
        assert!(replies.contains("Ferry harbour"), "{replies}");
        assert!(["zeppelin", "hush", "Ann's"].iter().all(|secret| !replies.contains(secret)), "{replies}");
    }
    assert_eq!(bo.status(&format!("GET /v1/articles/{}/related", encoded(&link("p1"))), Value::Null), 404);
}

#[test]
fn a_shared_article_shows_each_reader_only_their_own_feed() {
    let (web, site) = (Web::start(), site());
    let feeds = [("ann", "/a?token=hush", "For Ann"), ("bo", "/b", "Post")].map(|(reader, path, name)| {
        let address = web.serve(path, rss(name, &[("1", "Ferry")]));
        run(&site, format!("feeds add {address} --reader {reader}"));
        (reader, address, name)
    });
    let server = site.serve();
    for (reader, address, name) in &feeds {
        let item = &server.ok("POST /v1/recommend", json!({"reader": reader}))["items"][0];
        assert_eq!(
            json!([item["id"], item["source"], item["attributes"]]),
            json!([link("1"), name, {"feed": [address]}])
        );
    }
    let filtered =
        |feed: usize| server.recommend(json!({"reader": "bo", "attributes": {"feed": feeds[feed].1}}));
    assert_eq!((filtered(0).len(), filtered(1).len()), (0, 1));
}

#[test]
fn claiming_a_link_neither_reads_nor_rewrites_anothers_article() {
    let (web, site) = (Web::start(), site());
    site.write(
        "own.jsonl",
        &json!({"id": link("own"), "title": "Ours", "attributes": {"feed": "sport"}}).to_string(),
    );
    run(&site, "import own.jsonl");
    run(
        &site,
        format!("feeds add {} --reader ann", web.serve("/a", rss("A", &[("1", "Paid"), ("2", "Same")]))),
    );
    let claims = [("1", "Claim"), ("2", "Same"), ("own", "Defaced")];
    run(&site, format!("feeds add {} --reader bo", web.serve("/b", rss("B", &claims))));
    assert_eq!(seen_by(&site, "bo"), ["Claim", "Ours", "Same"]);

    web.serve("/b", rss("B", &[("1", "Claim, edited"), ("2", "Changed")]));
    assert_eq!(refresh(&site, " --reader bo"), "0 1");
    assert_eq!(seen_by(&site, "ann"), ["Ours", "Paid", "Same"]);

    web.serve("/a", rss("A", &[("2", "Changed")]));
    assert_eq!(refresh(&site, " --reader ann"), "0 1");
    assert_eq!(seen_by(&site, "bo"), ["Changed", "Claim, edited", "Ours"]);
}

#[test]
fn the_sites_feed_takes_its_links_back_and_keeps_its_address_secret() {
    let (web, site) = (Web::start(), site());
    run(&site, format!("feeds add {} --reader bo", web.serve("/b", rss("B", &[("1", "Claim")]))));
    run(&site, format!("feeds add {}", web.serve("/rss?token=hush", rss("Post", &[("1", "Ferry")]))));
    let item = &json(&site, "recommend ann")["items"][0];
    assert_eq!(json!([item["id"], item["title"], item["attributes"]]), json!([link("1"), "Ferry", null]));
}

#[test]
fn erasing_a_reader_takes_their_feeds_address_and_articles_with_them() {
    let (web, site) = (Web::start(), site());
    let private = web.serve("/a?token=hush", rss("For Ann", &[("1", "Zeppelin"), ("2", "Ferry")]));
    run(&site, format!("feeds add {private} --reader ann"));
    run(&site, format!("feeds add {} --reader bo", web.serve("/b", rss("Post", &[("2", "Ferry")]))));
    assert_eq!(seen_by(&site, "ann"), ["Ferry", "Zeppelin"]);
    assert!(site.data_holds("hush"));
    let server = site.serve();
    server.delete("/v1/readers/ann");
    assert!(["hush", "For Ann"].iter().all(|secret| !site.data_holds(secret)));
    assert_eq!(server.status(&format!("GET /v1/articles/{}", encoded(&link("1"))), Value::Null), 404);
    assert_eq!(server.recommend(json!({"reader": "bo"})), [link("2")]);
}

#[test]
fn erasing_a_reader_takes_the_feeds_that_they_left_and_spares_those_that_others_left() {
    let (web, site) = (Web::start(), site());
    for (reader, end) in [("ann", "1"), ("bo", "2")] {
        let feed = web.serve(&format!("/{end}"), rss("Post", &[(end, "Ferry")]));
        run(&site, format!("feeds add {feed} --reader {reader}"));
        run(&site, format!("feeds remove {feed} --reader {reader}"));
    }
    let server = site.serve();
    let stored = || {
        ["1", "2"].map(|end| server.status(&format!("GET /v1/articles/{}", encoded(&link(end))), Value::Null))
    };
    server.delete("/v1/readers/a-passing-visitor");
    assert_eq!(stored(), [200, 200]);
    server.delete("/v1/readers/ann");
    assert_eq!(stored(), [404, 200]);
}

#[test]
fn the_service_lets_a_reader_act_only_for_themselves() {
    let (web, site) = (Web::start(), Site::new());
    let feeds = FeedSettings { allow_private_addresses: true, ..FeedSettings::default() };
    let store = Store::open(&Location::Folder(site.path("data"))).unwrap();
    let service = Service::new(store, Settings { feeds, ..Settings::default() }, Clock::Wall).unwrap();
    let access = &service.access;
    access.supply_admin_key(&Admin::operator(), KEY).unwrap();
    let admin = access.authenticate(KEY).unwrap();
    let sign_in = |reader: Option<Id>| {
        let token = access.issue_token(&admin, TokenRequest { reader, seconds: None }).unwrap();
        access.authenticate(&token.token).unwrap()
    };
    let [ann, bo, visitor] = [Some(1.into()), Some(2.into()), None].map(sign_in);
    assert!(matches!(bo.acting_for(1.into()), Err(Error::Forbidden(_))));
    assert!(matches!(ann.admin(), Err(Error::Forbidden(_))));
    assert!(matches!(visitor.signed_in(), Err(Error::Forbidden(_))));

    let feed = web.serve("/rss", rss("Post", &[("1", "Ferry")]));
    let subscriber = ann.signed_in().unwrap().subscriber();
    service.feeds.subscribe(&subscriber, feed.as_str(), None).unwrap();
    assert!(service.feeds.refresh(&subscriber, None).unwrap().is_empty());
    assert_eq!(web.requests("/rss").len(), 1);

    let sent = Article { body_html: Some("<p onclick=x()>Hi".into()), ..Article::new(7.into()) };
    service.articles.put(&admin.admin().unwrap(), vec![sent]).unwrap();
    let view = |caller: &Caller| {
        service.articles.shown_to(caller, &[&link("1").parse().unwrap(), &7.into()]).unwrap()
    };
    assert_eq!((view(&ann).len(), view(&bo).len()), (2, 1));
    assert_eq!(view(&bo)[0].article.body_html.as_deref(), Some("<p>Hi</p>"));
}
