//! A server's vectors: computed, supplied, and what they do for lists and search.

use std::fs;
use std::path::Path;

use newsvane_encoder::DEFAULT_MODEL;
use newsvane_encoder::testing::{real_model, write_toy_model};
use serde_json::{Value, json};

use crate::site::{Client, KEY, Server, Site, eventually, text};
use crate::{fails, succeeds};

/// A site with made-up models in its folders `toy` and `other`.
pub fn site() -> Site {
    let site = Site::new();
    ["toy", "other"].iter().for_each(|folder| write_toy_model(&site.path(folder)));
    site.write("other/1_Pooling/config.json", r#"{"pooling_mode_max_tokens": true}"#);
    site
}

fn serve(site: &Site, options: &str) -> Server {
    site.start(site.command(&format!("serve {options}")).env("NEWSVANE_API_KEY", KEY))
}

/// The key's own reader, signed in.
fn signed_in(server: &Server) -> Client {
    let reply = server.send(&format!("GET /sign-in?key={KEY}"), Value::Null);
    let cookie = reply.headers["set-cookie"].to_str().expect("the cookie is text");
    server.with_header("cookie", cookie.split(';').next().unwrap_or_default())
}

/// What stands between each `before` on a page and the next `after`.
fn cut(server: &Server, path: &str, before: &str, after: char) -> Vec<String> {
    let page = signed_in(server).get(path);
    text(&page).split(before).skip(1).map(|rest| rest.split(after).take(1).collect()).collect()
}

/// The console's counts of the articles that are embedded, waiting and supplied.
pub fn counts(server: &Server) -> String {
    cut(server, "/console/meaning", "<dd>", '<').join(" ")
}

pub fn console_says(server: &Server, words: &str) -> bool {
    text(&signed_in(server).get("/console/meaning")).contains(words)
}

fn search(server: &Server, query: &str) -> Vec<String> {
    cut(server, &format!("/search?q={}", crate::site::encoded(query)), "name=\"article\" value=\"", '"')
}

pub fn titled(titles: &[&str]) -> Value {
    titles.iter().map(|title| json!({"id": title, "title": title})).collect()
}

/// Articles as `embed` prints them.
fn embedded(site: &Site, model: &str, titles: &[&str]) -> Value {
    site.write("news.json", &titled(titles).to_string());
    let lines = succeeds(&mut site.command(&format!("embed news.json --model {model}")));
    lines.lines().map(|line| serde_json::from_str::<Value>(line).expect("each line is JSON")).collect()
}

#[test]
fn each_text_is_embedded_once_and_again_only_for_another_model() {
    let site = site();
    let server = serve(&site, "--model toy");
    server.put_articles(titled(&["ferry", "bridge", "tunnel"]));
    eventually(|| counts(&server) == "3 0 0");
    server.put_articles(json!([{"id": "copy", "title": "ferry"}, {"id": "bridge", "title": "viaduct"}]));
    eventually(|| counts(&server) == "4 0 0" && server.metric("embedding_backlog") == 0);
    assert_eq!(server.metric("embedded_texts_total"), 4);
    assert_eq!(server.get("/v1/articles/copy"), json!({"id": "copy", "title": "ferry"}));
    succeeds(&mut site.command("export out"));
    assert!(!site.read("out/articles.jsonl").contains("embedding"));
    server.stop();

    for (model, expected, texts) in
        [("toy", "4 0 0", 0), ("none", "0 0 0", 0), ("toy", "4 0 0", 0), ("other", "4 0 0", 3)]
    {
        let server = serve(&site, &format!("--clock log --model {model}"));
        assert_eq!((&*counts(&server), server.metric("embedded_texts_total")), (expected, texts), "{model}");
    }
    assert!(fails(&mut site.command("serve --model a/b")).contains("newsvane model fetch --model a/b"));
}

#[test]
fn a_deleted_articles_vector_leaves_the_files() {
    let site = site();
    let server = serve(&site, "--clock log --model toy");
    server.put_articles(titled(&["zeppelin", "ferry"]));
    server.read("ann", "ferry");
    let database = rusqlite::Connection::open(site.path("data/newsvane.db")).unwrap();
    let sql = "SELECT numbers FROM embeddings JOIN articles ON number = article WHERE id = 'zeppelin'";
    let vector: Vec<u8> = database.query_row(sql, [], |row| row.get(0)).unwrap();
    drop(database);
    server.stop();
    let server = serve(&site, "--clock log --model toy");
    let holds = |folder: &Path| {
        let mut files = fs::read_dir(folder).into_iter().flatten().flatten();
        files.any(|file| fs::read(file.path()).unwrap_or_default().windows(32).any(|some| some == vector))
    };
    let is_held = || holds(&site.path("data")) || holds(&site.path("data/snapshots"));
    assert!(is_held());
    server.delete("/v1/articles/zeppelin");
    server.delete("/v1/readers/ann");
    assert!(!is_held());
}

#[test]
fn supplied_vectors_have_one_length_until_they_are_forgotten() {
    let site = site();
    let server = site.serve();
    let with = |id: &str, length: usize| json!({"id": id, "embedding": vec![0.5; length]});
    let refusal = |batch: Value| {
        let reply = server.send("POST /v1/articles", batch);
        (reply.status, reply.body["index"].clone(), reply.body["field"].clone())
    };
    assert_eq!(
        refusal(json!([with("a", 2), {"id": "b"}, with("c", 3)])),
        (400, json!(2), json!("embedding"))
    );
    site.write("news.jsonl", &format!("{}\n{}\n", with("a", 3), with("b", 2)));
    assert!(fails(&mut site.command("import news.jsonl")).contains(r#"line 2, field "embedding": it has 2"#));

    server.put_articles(json!([with("a", 2)]));
    assert_eq!(refusal(json!([with("b", 3)])), (400, json!(0), json!("embedding")));
    assert!(fails(&mut site.command("import news.jsonl")).contains(r#"line 1, field "embedding": it has 3"#));
    assert_eq!(server.get("/v1/articles/a"), with("a", 2));

    assert!(succeeds(&mut site.command("model forget")).contains("of 1 articles"));
    assert_eq!(server.get("/v1/articles/a"), json!({"id": "a"}));
    server.put_articles(json!([with("b", 3)]));
    assert_eq!(counts(&server), "0 0 1");
}

#[test]
fn a_model_fills_the_gaps_only_among_its_own_vectors() {
    let site = site();
    let server = serve(&site, "--clock log --model toy");
    server.put_articles(titled(&["ferry", "bridge"]));
    assert_eq!(counts(&server), "2 0 0");
    for (model, expected) in [("other", "0 0 3"), ("toy", "2 0 3"), ("other", "0 0 3")] {
        server.put_articles(embedded(&site, model, &["rocket", "orbit", "moon"]));
        assert_eq!(counts(&server), expected);
        assert_eq!(console_says(&server, "The model is not used"), model == "other");
    }
    ["rocket", "orbit", "moon"].iter().for_each(|id| server.delete(&format!("/v1/articles/{id}")));
    eventually(|| counts(&server) == "2 0 0");
    assert_eq!(server.metric("embedded_texts_total"), 2);
}

/// Made-up headlines: three in Chinese and three in English on each subject.
const SUBJECTS: [(&str, [&str; 6]); 5] = [
    (
        "space",
        [
            "探测器成功登陆月球背面",
            "运载火箭将三名宇航员送入轨道",
            "火星车传回首批地表照片",
            "Astronauts return after six months aboard the station",
            "Probe begins its long voyage to Jupiter",
            "Booster carries a lunar lander off the launch pad",
        ],
    ),
    (
        "money",
        [
            "央行宣布下调基准利率",
            "通货膨胀升至十年最高",
            "股市连续第三天下跌",
            "Mortgage rates climb as lenders tighten credit",
            "Consumer prices rose faster than forecast",
            "Bond yields slide after the central bank meeting",
        ],
    ),
    (
        "football",
        [
            "前锋终场前进球，球队晋级决赛",
            "足球联赛新赛季周末开幕",
            "守门员扑出点球保住胜利",
            "Striker signs for the league champions",
            "Coach sacked after a fifth straight defeat",
            "Cup final goes to a penalty shoot-out",
        ],
    ),
    (
        "health",
        [
            "新疫苗通过临床试验",
            "流感病例激增，医院床位紧张",
            "研究发现新药可延缓癌症",
            "Doctors warn of a measles outbreak",
            "Surgeons perform a rare heart transplant",
            "Cheaper pill helps patients with diabetes",
        ],
    ),
    (
        "weather",
        [
            "台风登陆，沿海居民紧急撤离",
            "暴雨引发洪水淹没村庄",
            "寒潮来袭，北方普降大雪",
            "Hurricane tears roofs off coastal homes",
            "Drought dries up rivers in the south",
            "Blizzard closes mountain roads",
        ],
    ),
];

#[test]
fn the_default_model_joins_chinese_and_english_in_lists_subjects_and_search() {
    let Some(folder) = real_model(DEFAULT_MODEL, env!("CARGO_TARGET_TMPDIR")) else { return };
    let site = Site::new();
    let server = site.start(site.command("serve").env("NEWSVANE_MODEL", folder).env("NEWSVANE_API_KEY", KEY));
    let articles = SUBJECTS.iter().flat_map(|(subject, titles)| {
        titles.iter().enumerate().map(move |(k, title)| {
            let language = if k < 3 { "zh" } else { "en" };
            json!({"id": format!("{subject}-{language}-{}", k % 3), "title": title, "language": language})
        })
    });
    server.put_articles(articles.collect());
    server.put_articles(titled(&["本期特稿", "谁的事？"]));
    eventually(|| counts(&server) == "32 0 0");
    let english = |reader: &str, count: usize| {
        server.recommend(json!({"reader": reader, "languages": ["en"], "count": count}))
    };
    let about = |ids: &[String], subject: &str| ids.iter().filter(|id| id.starts_with(subject)).count();

    for (subject, _) in SUBJECTS {
        (0..3).for_each(|k| server.read(subject, &format!("{subject}-zh-{k}")));
        let list = english(subject, 3);
        assert!(list[0].starts_with(subject) && about(&list, subject) >= 2, "{subject}: {list:?}");
    }

    server.ok("PATCH /v1/readers/ann/preferences", json!({"follow": [["航天", "宇航员"]]}));
    let followed = english("ann", 3);
    assert!(followed[0].starts_with("space"), "{followed:?}");

    for (query, wanted) in
        [("typhoon", "weather-zh-0"), ("interest rate cut", "money-zh-0"), ("心脏移植", "health-en-1")]
    {
        assert_eq!(search(&server, query).first().map(String::as_str), Some(wanted), "{query}");
    }
    for query in ["\"typhoon\"", "knitting patterns", "zxqv", "qwertyuiop", "the", "钢琴"] {
        assert_eq!(search(&server, query), [""; 0], "{query}");
    }
}
