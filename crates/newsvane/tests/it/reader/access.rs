//! Who gets in, and what they get to see.

use newsvane_feeds::test_site::Site as Web;
use serde_json::{Value, json};

use super::{PAGES, Reader, between, feed, header, site, token};
use crate::site::{KEY, encoded, text};

#[test]
fn only_an_admin_key_or_a_named_readers_token_signs_in() {
    let site = site();
    let server = site.serve();
    for page in PAGES {
        let reply = server.send(&format!("GET /{page}"), Value::Null);
        assert!(header(&reply, "location").starts_with("/sign-in"), "{page}");
    }
    let site_key = server.ok("POST /v1/keys", json!({"scope": "site"}));
    let visitor = server.ok("POST /v1/tokens", json!({}));
    for key in ["wrong", text(&site_key["secret"]), text(&visitor["token"])] {
        assert_eq!(server.status(&format!("GET /sign-in?key={key}"), Value::Null), 403);
    }

    let link = format!("GET /sign-in?key={KEY}&back=//post.example");
    let reply = server.with_header("x-forwarded-proto", "https").send(&link, Value::Null);
    let cookie = header(&reply, "set-cookie");
    assert!(cookie.ends_with("HttpOnly; SameSite=Lax; Secure") && !cookie.contains(KEY), "{cookie}");
    assert_eq!(header(&reply, "location"), "/");
    assert!(header(&reply, "content-security-policy").starts_with("default-src 'none'"));
    assert_eq!(server.with_key(between(cookie, "=", ";")).status("GET /v1/topics", Value::Null), 401);

    let ann = Reader::named(&server, "ann");
    for asked_first in [server.with_header("sec-fetch-site", "cross-site"), ann.client.clone()] {
        assert!(!asked_first.send(&link, Value::Null).headers.contains_key("set-cookie"));
    }
    assert_eq!(ann.post("/settings", "reader=bob&days=1"), 403);
    assert_eq!(Reader::with_key(&server, KEY).post("/settings", "reader=bob&days=1"), 200);
}

#[test]
fn revoking_a_key_ends_its_sessions() {
    let site = site();
    let server = site.serve();
    let key = server.ok("POST /v1/keys", json!({"scope": "admin"}));
    let owner = Reader::with_key(&server, text(&key["secret"]));
    server.delete(&format!("/v1/keys/{}", text(&key["id"])));
    assert_eq!(owner.client.status("GET /settings", Value::Null), 303);
}

#[test]
fn signing_out_ends_that_session_for_every_copy_of_its_cookie() {
    let site = site();
    let server = site.serve();
    let link = token(&server, "ann");
    let (laptop, phone) = (Reader::with_key(&server, &link), Reader::with_key(&server, &link));
    let status = |reader: &Reader| reader.client.status("GET /settings", Value::Null);
    assert_eq!(laptop.post("/sign-out", ""), 303);
    assert_eq!([&laptop, &phone, &Reader::with_key(&server, &link)].map(status), [303, 200, 200]);
    assert_eq!(phone.post("/sign-out", ""), 303);
    assert_eq!(status(&phone), 303);

    let tablet = Reader::with_key(&server, &link);
    server.stop();
    let server = site.serve();
    let mut readers = [laptop, phone, tablet];
    readers.iter_mut().for_each(|reader| reader.client.base.clone_from(&server.base));
    assert_eq!(readers.each_ref().map(status), [303, 303, 200]);
}

#[test]
fn a_form_needs_its_own_sessions_proof_and_our_origin() {
    let site = site();
    let server = site.serve();
    let (ann, bob) = (Reader::named(&server, "ann"), Reader::named(&server, "bob"));
    let forgeries = [
        Reader { client: ann.client.clone(), csrf: String::new() },
        Reader { client: ann.client.clone(), csrf: bob.csrf },
        Reader { client: ann.client.with_header("sec-fetch-site", "same-site"), csrf: ann.csrf.clone() },
        Reader { client: ann.client.with_header("origin", "https://post.example"), csrf: ann.csrf.clone() },
    ];
    for forged in &forgeries {
        for path in "react shown interests feeds settings settings/atom settings/data sign-out".split(' ') {
            assert_eq!(forged.post(&format!("/{path}"), "article=a&action=read"), 403, "{path}");
        }
        let upload = forged.client.with_header("content-type", "multipart/form-data; boundary=b");
        let body =
            format!("--b\r\nContent-Disposition: form-data; name=\"csrf\"\r\n\r\n{}\r\n--b--", forged.csrf);
        assert_eq!(upload.try_send("POST /feeds/opml", &body).unwrap().status, 403);
    }
    let sign_in = server.with_header("origin", "https://post.example");
    assert_eq!(
        sign_in.try_send("POST /sign-in", &format!("key={}", token(&server, "bob"))).unwrap().status,
        403
    );
    assert_eq!(server.metric("events_total"), 0);
    ann.react("a", "read");
    assert_eq!(server.metric("events_total"), 1);
}

#[test]
fn one_reader_never_sees_anothers_data() {
    let (site, web) = (site(), Web::start());
    let server = site.serve();
    server.put_articles(json!([{"id": "open", "title": "An orbit for everybody"}]));
    let (ann, bob) = (Reader::named(&server, "ann"), Reader::named(&server, "bob"));
    assert_eq!(ann.post("/feeds", &format!("action=add&address={}", encoded(&feed(&web)))), 303);
    let private = encoded(&ann.stories("/search?q=rocket")[0]);
    for (article, action) in [(&*private, "read"), (&private, "save"), ("open", "read"), ("open", "save")] {
        ann.react(article, action);
    }
    assert!(ann.page("/interests").contains("Rocket"));

    assert_eq!(bob.client.status(&format!("GET /article?id={private}"), Value::Null), 404);
    assert_eq!(bob.post("/react", &format!("article={private}&action=save")), 404);
    assert_eq!(bob.stories("/search?q=orbit"), ["open"]);
    // Naming an article in an event must not open it either.
    bob.react(&private, "read");
    assert!(bob.stories("/saved?reader=ann").is_empty() && bob.stories("/history?reader=ann").is_empty());
    for path in PAGES.into_iter().chain(["article?id=open", "feeds/opml"]) {
        let page = bob.page(&format!("/{path}"));
        assert!(!page.contains("Rocket") && !page.contains("Made-up Post"), "{path}: {page}");
    }
}

#[test]
fn the_atom_feed_opens_only_with_the_secret_in_force() {
    let site = site();
    let server = site.serve();
    server.put_articles(
        json!([{"id": "a", "title": "<b>Rain</b> &\u{1} wind", "url": "javascript://%0Aalert(1)"}]),
    );
    let ann = Reader::named(&server, "ann");
    let renew = || {
        assert_eq!(ann.post("/settings/atom", "on=true"), 303);
        between(&ann.page("/settings"), "secret=", "&").to_owned()
    };
    let fetch = |secret: &str| server.send(&format!("GET /for-you.atom?secret={secret}"), Value::Null);
    let old = renew();
    let xml = text(&fetch(&old).body).to_owned();
    assert!(xml.contains("<title>&#60;b&#62;Rain&#60;/b&#62; &#38; wind</title>"), "{xml}");
    assert!(!xml.contains("javascript") && !ann.page("/article?id=a").contains("javascript"));
    assert_eq!(server.with_key(&old).status("GET /v1/topics", Value::Null), 401);
    assert_eq!(server.status(&format!("GET /sign-in?key={old}"), Value::Null), 403);

    let new = renew();
    assert_eq!([&old, &new, &token(&server, "ann")].map(|secret| fetch(secret).status), [404, 200, 404]);
    assert_eq!(ann.post("/settings/data", ""), 303);
    assert_eq!(fetch(&new).status, 404);
}

#[test]
fn no_page_in_chinese_has_english_left_in_it() {
    let site = site();
    let server = site.serve();
    server.put_articles(json!([{"id": "a", "title": "央行降息"}, {"id": "b", "title": "央行加息"}]));
    let mut reader = Reader::with_key(&server, &format!("{KEY}&reader={}", encoded("小明")));
    reader.client = reader.client.with_header("accept-language", "fr, zh-CN;q=0.9, en;q=0.8");
    reader.react("a", "read");
    for path in PAGES.into_iter().chain(["article?id=a", "article?id=gone", "search?q=zzz", "sign-in"]) {
        let page = reader.client.send(&format!("GET /{path}"), Value::Null).body;
        let texts = text(&page).split('<').filter_map(|tag| Some(tag.split_once('>')?.1));
        let words = texts.flat_map(|text| text.split(|c: char| !c.is_ascii_alphabetic()));
        let names = ["Newsvane", "English", "OPML", "Atom", "Enter", "Hugging", "Face", "MB"];
        let english = Vec::from_iter(words.filter(|word| word.len() > 1 && !names.contains(word)));
        assert!(english.is_empty(), "/{path}: {english:?}");
    }
}
