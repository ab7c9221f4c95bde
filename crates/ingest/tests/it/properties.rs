use std::fs;

use newsvane_ingest::{Format, LogWriter, Options, Record};
use newsvane_records::{Article, Event, Kind, Timestamp};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::datasets::{REUTERS, TRAIN, rcv1_story};
use crate::support::{events, folder, format, read, read_file};

/// Pieces that mean something to one of the parsers.
const PIECES: &[&str] = &[
    "a", "007", "船", " ", "\u{3000}", ",", ";", "\t", "|", "\"", "'", "\\", "\n", "\r", "\0", "\u{feff}",
    "=", "+", "-", "@", "1.0", "1E+8", "{", "}", "[", "]", "<", ">", "&", ":", "/", "NULL",
];

fn text() -> impl Strategy<Value = String> {
    vec(select(PIECES), 1..6).prop_map(|pieces| pieces.concat())
}

prop_compose! {
    fn event()(
        ids in (option::of(text()), text(), option::of(text())),
        kind in select(Kind::ALL.to_vec()),
        millis in Timestamp::MIN.millis()..Timestamp::MAX.millis(),
        placement in option::of(text()),
        seconds in option::of(0f32..1e6),
    ) -> Event {
        let id = |text: Option<String>| text?.parse().ok();
        let article = id(Some(ids.1)).expect("the text is short and not empty");
        let event = Event::new(id(ids.0), article, kind, Timestamp::from_millis(millis));
        Event { list: id(ids.2), placement: placement.map(Into::into), seconds, ..event }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_records_survive_export_and_import(events in vec(event(), 1..20), tags in vec(text(), 0..3), number: f64) {
        let attributes = [(&*tags.concat(), number)].into();
        let article = Article { title: Some(tags.concat()), tags: tags.iter().collect(), attributes, ..Article::new(events[0].article.clone()) };
        let log = tempfile::tempdir()?;
        let mut writer = LogWriter::create(&log)?;
        writer.article(&article, newsvane_ingest::Provenance::default())?;
        events.iter().try_for_each(|event| writer.event(event))?;
        writer.finish()?;
        let expected: Vec<_> = [article.into()].into_iter().chain(events.into_iter().map(Record::Event)).collect();
        prop_assert_eq!(read(&log, &Options::default())?.0, expected);
    }

    #[test]
    fn a_formula_is_exported_as_text(mark in "[=+@-]", rest in "[A-Z]{1,4}\\(1\\)") {
        let log = tempfile::tempdir()?;
        let mut writer = LogWriter::create(&log)?;
        writer.event(&Event::new(None, format!("{mark}{rest}").parse()?, Kind::Read, Timestamp::default()))?;
        writer.finish()?;
        let (table, guarded) = (fs::read_to_string(log.path().join("events.csv"))?, format!("\n,'{mark}{rest},"));
        prop_assert!(table.contains(&guarded), "{}", table);
    }

    #[test]
    fn a_python_list_reads_back(tags in vec(text().prop_map(|text| format!("a{text}a")), 1..4)) {
        let literal = |tag: &String| format!("'{}'", tag.replace('\\', r"\\").replace('\'', r"\'"));
        let list = format!("[{}]", tags.iter().map(literal).collect::<Vec<_>>().join(", "));
        let table = format!("id,tags\n1,\"{}\"\n", list.replace('"', "\"\""));
        prop_assert_eq!(read_file(table, &Options::default())?.0, [Article { tags: tags.iter().collect(), ..Article::new(1.into()) }.into()]);
    }

    #[test]
    fn a_time_reads_back_from_any_spelling(
        minute in 0i64..50_000_000,
        spelling in select(&["%Y-%m-%d %H:%M", "%Y/%-m/%-d %-H:%M:%S", "%Y年%m月%d日%H:%M", "%a %-d %b %Y, %-I:%M %p"][..]),
    ) {
        let time = Timestamp::from_seconds(minute * 60);
        let table = format!("article;time\na;{}", jiff::Timestamp::from(time).strftime(spelling));
        prop_assert_eq!(events(&read_file(table, &Options::default())?.0), [format!("- read a {time} -")]);
    }

    #[test]
    fn damage_gives_records_or_an_error_that_names_the_file(edits in vec((any::<Index>(), text()), 1..4)) {
        let samples: [(Format, &str, Vec<u8>); _] = [
            (Format::Log, "events.csv", "reader,article,time\n\"r\",a,2014年3月8日 1:31 pm +8\n".into()),
            (Format::Log, "articles.json", r#"[{"id": "a\"", "tags": ["b"], "published": "8/13/2014"}]"#.into()),
            (Format::Caixin, "train.txt", "1\t2\t3\t题\t文\t2014年03月08日12:31\n".into()),
            (Format::Mind, "behaviors.tsv", TRAIN.into()),
            (Format::Rcv1, "1newsML.xml", rcv1_story(1, "1996-09-30")),
            (Format::Reuters21578, "reut2-000.sgm", REUTERS.into()),
        ];
        for (kind, name, mut bytes) in samples {
            for (at, text) in &edits {
                let at = at.index(bytes.len());
                bytes.splice(at..=at, text.bytes());
            }
            let damaged = folder(&[(name, bytes)]);
            if let Err(error) = read(&damaged, &format(kind)) {
                prop_assert!(error.file.ends_with(name) && error.line.is_some(), "{}", error);
            }
        }
    }
}
