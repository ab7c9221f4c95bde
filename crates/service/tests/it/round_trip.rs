//! Whatever the API accepts comes back from an export.

use newsvane_records::{Kind, Timestamp};
use newsvane_service::{Keys, Limits, Settings};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Site, id};

/// Pieces that mean something to a reader of tables or of JSON.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "007", "船", " ", "\u{3000}", "\u{85}", ",", ";", "\t", "|", "\"", "'", "\\", "\n", "\r", "\0", "\u{1}",
    "\u{feff}", "\u{fffd}", "=", "+", "-", "@", "1.0", "1E+8", "{", "[", "]", "NULL", "null", "NA", "true",
    "https://post.example/rss", "\n{\"",
    "\nreader,article,time,kind,list,placement,seconds,position,id,uncounted,title,body,url,tags\n",
];

fn text() -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..4).prop_map(|pieces| pieces.concat())
}

fn name() -> impl Strategy<Value = String> {
    text().prop_filter("an id is not empty", |text| !text.is_empty())
}

fn time() -> impl Strategy<Value = Value> {
    let millis = prop_oneof![Just(Timestamp::MIN.millis()), -9_000..9_000_i64, -1_i64 << 45..1 << 40];
    millis.prop_map(|millis| json!(Timestamp::from_millis(millis)))
}

fn any_json() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        text().prop_map(Value::from),
        any::<Option<bool>>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
    ];
    scalar.prop_recursive(3, 12, 3, |inner| {
        let object = btree_map(text(), inner.clone(), 0..3).prop_map(Value::from_iter);
        prop_oneof![vec(inner, 0..3).prop_map(Value::from), object]
    })
}

/// An object with any of these fields.
fn some_of<S: Strategy<Value: Into<Value>>>(
    names: &'static [&str],
    value: S,
) -> impl Strategy<Value = Vec<(&'static str, Value)>> {
    vec((select(names), value.prop_map(Into::into)), 0..=names.len())
}

prop_compose! {
    fn article()(
        id in name(),
        texts in some_of(&["title", "summary", "body", "body_html", "url", "image", "source", "language"], text()),
        labels in some_of(&["categories", "tags"], vec(text(), 0..3)),
        times in some_of(&["published", "expires"], time()),
        attributes in btree_map(prop_oneof![text(), Just("feed".into())], any_json(), 0..3),
    ) -> Value {
        let rest = vec![("id", id.into()), ("attributes", Value::from_iter(attributes))];
        Value::from_iter([texts, labels, times, rest].concat())
    }
}

prop_compose! {
    fn event()(
        (article, kind, time) in (name(), select(Kind::ALL.to_vec()), time()),
        ids in some_of(&["reader", "list", "id"], name()),
        placement in some_of(&["placement"], text().prop_filter("it fits", |text| text.len() <= 256)),
        seconds in some_of(&["seconds"], prop_oneof![Just(-0.0), Just(1.234), Just(f32::MAX), 0.0..1e6_f32]),
        position in some_of(&["position"], 1..=u32::MAX),
    ) -> Value {
        let rest = vec![("article", article.into()), ("kind", json!(kind)), ("time", time)];
        Value::from_iter([ids, placement, seconds, position, rest].concat())
    }
}

prop_compose! {
    fn preferences()(
        subjects in some_of(&["follow", "mute", "forget"], vec(vec(text().prop_map(word), 1..3), 0..3)),
        sources in some_of(&["mute_sources"], vec(text(), 0..3)),
    ) -> Value {
        Value::from_iter([subjects, sources].concat())
    }
}

fn word(text: String) -> String {
    text.chars().take(40).chain(['w']).collect()
}

prop_compose! {
    fn curation()(hidden: bool, position in 1..=u16::MAX, factor in 0.001..=1000_f32, until in time()) -> Value {
        let pin = json!({"position": position, "until": until});
        json!({"hidden": hidden, "pin": pin, "boost": {"factor": factor, "until": until}})
    }
}

fn parsed<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).expect("the API takes this")
}

impl Site {
    fn choose(&self, reader: &str, changes: Value) {
        let reader = self.admin.caller().acting_for(id(reader)).expect("an admin acts for anybody");
        self.readers.change_preferences(&reader, parsed(changes)).expect("the changes are within the limits");
    }

    /// Every record, as the store gives it.
    fn records(&self) -> Vec<String> {
        let location = newsvane_store::Location::Folder(self.folder.path().into());
        let store = newsvane_store::Store::open(&location).expect("the store opens");
        let view = store.read().expect("the store can be read");
        let articles = view
            .all_articles()
            .map(|article| format!("{:?}", article.map(|a| json!([a.article, a.first_seen]))));
        let events = view.events_since(Timestamp::MIN).map(|event| format!("{event:?}"));
        let choices = [view.all_choices(), view.all_reader_choices()].into_iter();
        let choices = choices.flat_map(|choices| choices.expect("the choices can be read"));
        let choices = choices.filter(|choice| !choice.kind.starts_with("access."));
        let choices = choices.map(|choice| json!([choice.kind, choice.key, choice.value]).to_string());
        let mut records = Vec::from_iter(articles.chain(events).chain(choices));
        records.sort();
        records
    }

    /// Another site that has imported this one's export.
    fn moved(&self) -> Self {
        let (log, other) = (TempDir::new().expect("a temporary folder"), Self::with(self.settings.clone()));
        self.transfer.export(&self.admin, log.path(), Keys::Omitted, || ()).expect("the store is exported");
        other.import_from(log.path()).expect("the export is imported");
        other
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_articles_events_and_choices_survive(
        articles in vec(article(), 20),
        events in vec(event(), 100),
        preferences in vec((name(), preferences()), 3),
        curation in vec((name(), curation()), 3),
        deleted in name(),
    ) {
        let site = Site::new();
        site.put(articles.into())?;
        site.events.add(site.admin.caller(), parsed(events.into()))?;
        preferences.into_iter().for_each(|(reader, changes)| site.choose(&reader, changes));
        for (article, curation) in curation {
            site.articles.curate(&site.admin, &id(&article), parsed(curation))?;
        }
        site.articles.delete(&site.admin, &id(&deleted))?;
        let (before, after) = (site.records(), site.moved().records());
        for (before, after) in before.iter().zip(&after) {
            prop_assert_eq!(before, after);
        }
        prop_assert_eq!(before.len(), after.len());
    }
}

#[test]
fn the_largest_article_survives_even_if_json_escapes_all_of_it() {
    let site = Site::new();
    let article = json!({"id": "a", "body_html": "\u{1}".repeat(Limits::default().article_bytes)});
    site.put(json!([article])).unwrap();
    assert!(json!(site.moved().articles.get(&site.admin, &id("a")).unwrap()) == article);
}

#[test]
fn the_addresses_of_an_articles_feeds_do_not_count_toward_its_size() {
    let site = Site::with(Settings {
        limits: Limits { article_bytes: 10, ..Limits::default() },
        ..Settings::default()
    });
    let article =
        json!({"id": "a", "title": "0123456789", "attributes": {"feed": ["https://post.example/rss"]}});
    site.import("articles.jsonl", [article.clone()]).unwrap();
    assert_eq!(json!(site.moved().articles.get(&site.admin, &id("a")).unwrap()), article);
}
