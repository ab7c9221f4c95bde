//! `model fetch` and `embed`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use newsvane_encoder::testing::{Faults, Mirror, SMALL_MODEL, real_model, write_toy_model};
use serde_json::{Value, json};

use crate::site::Site;
use crate::{fails, succeeds};

/// A site with a made-up model in its folder `toy`.
fn site() -> Site {
    let site = Site::new();
    write_toy_model(&site.path("toy"));
    site.write("news.csv", "id,title\na,Rates fall\n");
    site
}

fn lines(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).expect("each line is JSON")).collect()
}

#[test]
fn embed_downloads_nothing_and_uses_what_fetch_got() {
    let site = site();
    let mirror = Mirror::start(&site.path("toy"));
    let command = |words| {
        let mut command = site.command(words);
        command.env("HF_ENDPOINT", &mirror.address);
        command
    };
    assert!(fails(&mut command("embed news.csv")).contains("run `newsvane model fetch`"));
    assert!(fails(&mut command("embed news.csv --model a/b")).contains("newsvane model fetch --model a/b"));
    assert!(mirror.requests().is_empty());

    mirror.set(Faults { corrupts: true, ..Faults::default() });
    assert!(fails(&mut command("model fetch")).contains("checksum"));
    mirror.set(Faults::default());
    assert!(succeeds(&mut command("model fetch")).contains(site.path("cache").to_str().unwrap()));
    let requests = mirror.requests();
    succeeds(&mut command("model fetch"));
    succeeds(&mut command("model fetch --model toy"));
    assert_eq!(mirror.requests(), requests);

    let by_default = succeeds(&mut command("embed news.csv"));
    assert_eq!(by_default, succeeds(command("embed news.csv").env("NEWSVANE_MODEL", "toy")));
    assert_eq!(by_default, succeeds(command("embed news.csv").env("NEWSVANE_MODEL", "")));
    assert!(fails(&mut command("embed news.csv --model none")).contains("`none`"));
    assert!(fails(&mut command("embed news.csv --model ./missing")).contains("missing/config.json"));
}

#[test]
fn fetch_goes_through_the_proxy_that_the_environment_names() {
    let site = site();
    let [hub, proxy] = [(); 2].map(|()| Mirror::start(&site.path("toy")));
    let mut fetch = site.command("model fetch");
    succeeds(fetch.env("HF_ENDPOINT", &hub.address).env("http_proxy", &proxy.address));
    assert!(hub.requests().is_empty() && proxy.sent() > 0);
}

#[test]
fn embed_keeps_each_article_and_their_order_and_embeds_a_text_once() {
    let site = site();
    let title =
        |number: u32| format!("{}{}", char::from(b'a' + (number % 5) as u8), "z".repeat(number as usize % 7));
    let mut articles =
        Vec::from_iter((0..700).map(|number| json!({"id": number.to_string(), "title": title(number)})));
    articles.push(json!({"id": "bare", "tags": ["moon"], "attributes": {"words": 5}}));
    site.write(
        "log/articles.jsonl",
        &String::from_iter(articles.iter().map(|article| format!("{article}\n"))),
    );
    site.write("log/events.csv", "reader,article,time\nann,1,2024-01-01T00:00:00Z\n");

    let output = site.command("embed log --model toy").env("RAYON_NUM_THREADS", "2").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "Embedded 35 texts for 701 articles\n");
    let mut printed = lines(&String::from_utf8_lossy(&output.stdout));
    let vectors =
        Vec::from_iter(printed.iter_mut().filter_map(|line| line.as_object_mut()?.remove("embedding")));
    assert_eq!(vectors.len(), 700);
    for (number, (line, article)) in printed.iter().zip(&articles).enumerate().take(700) {
        assert_eq!((&line["id"], &line["title"]), (&article["id"], &article["title"]));
        assert_eq!(vectors.iter().position(|vector| *vector == vectors[number]), Some(number % 35));
    }
    assert_eq!(printed.last(), articles.last());

    let mut head = site.command("embed log --model toy").stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(head.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(head.wait().unwrap().success(), "a closed pipe is no failure");
}

#[test]
fn a_real_model_brings_together_headlines_that_share_no_word() {
    let Some(folder) = real_model(SMALL_MODEL, env!("CARGO_TARGET_TMPDIR")) else { return };
    let site = Site::new();
    site.write(
        "news.csv",
        "id,name\na,Quake destroys homes\nb,Houses collapse in earthquake\nc,Striker signs contract\n",
    );
    let printed =
        lines(&succeeds(site.command("embed news.csv --map title=name").arg("--model").arg(folder)));
    let vector =
        |line: usize| printed[line]["embedding"].as_array().unwrap().iter().filter_map(Value::as_f64);
    let cosine = |a, b| vector(a).zip(vector(b)).map(|(a, b)| a * b).sum::<f64>();
    assert_eq!(vector(0).count(), 384);
    assert!(cosine(0, 1) > cosine(0, 2) + 0.3, "{} and {}", cosine(0, 1), cosine(0, 2));
}
