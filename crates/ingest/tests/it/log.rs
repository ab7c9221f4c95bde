use newsvane_ingest::{Error, Judgement, LogWriter, Notice, Options, Record, Source, State};
use newsvane_records::{Article, Event, Kind, Timestamp};
use serde_json::json;

use crate::support::{event, folder, gzip, read, read_file};

#[test]
fn a_folder_gives_every_kind_of_record_in_order() {
    let log = folder(&[
        ("state.jsonl", br#"{"kind": "anything", "key": "r1", "value": {"a": [1]}}"#.to_vec()),
        ("judgements.qrels", b"r1 0 7 1\nr2 7 0\n".to_vec()),
        ("events.csv.gz", gzip("reader,article,time,kind\nr1,007,1798848000,\n,7,1798848001000,like\n")),
        ("articles.jsonl", r#"{"id": 7, "title": "渡轮复航", "tags": ["渡轮"]}"#.into()),
        ("notes.csv", b"not part of the log".to_vec()),
    ]);
    let judged = |reader: &str, relevance| {
        Record::Judgement(Judgement { reader: reader.parse().unwrap(), article: 7.into(), relevance })
    };
    let (records, summary) = read(&log, &Options::default()).unwrap();
    let expected = [
        Article { title: Some("渡轮复航".into()), tags: ["渡轮"].into(), ..Article::new(7.into()) }.into(),
        Record::Event(event("r1", "007", Kind::Read, "2027-01-02T00:00:00Z")),
        Record::Event(event("", "7", Kind::Like, "2027-01-02T00:00:01Z")),
        Record::State(State { kind: "anything".into(), key: "r1".into(), value: json!({"a": [1]}) }),
        judged("r1", 1),
        judged("r2", 0),
    ];
    assert_eq!(records, expected);
    assert_eq!((summary.articles, summary.events, summary.states, summary.judgements), (1, 2, 1, 2));
    assert_eq!(summary.notices, []);
}

#[test]
fn a_source_can_be_stopped_and_read_again() {
    let log = folder(&[("events.csv", "article,time\na,1\nb,2\n")]);
    let source = Source::open([&log], &Options::default()).unwrap();
    let mut seen = 0;
    let stopped = source.read(|_| {
        seen += 1;
        Err(Box::<dyn std::error::Error>::from("full"))
    });
    assert_eq!((seen, stopped.unwrap_err().to_string()), (1, "full".into()));
    assert_eq!(source.read(|_| Ok::<_, Error>(())).unwrap().events, 2);
    assert_eq!((source.progress().done(), source.progress().total()), (21, 21));
}

#[test]
fn an_event_with_no_time_is_stamped_and_the_user_is_told() {
    let now = Timestamp::from_seconds(1_798_848_000);
    let (records, summary) =
        read_file(r#"{"article": "a"}"#, &Options { now, ..Options::default() }).unwrap();
    assert_eq!(records, [Record::Event(event("", "a", Kind::Read, "1798848000"))]);
    assert_eq!(summary.notices, [Notice::NoReaders, Notice::Stamped(1, now)]);
}

#[test]
fn an_error_names_the_file_line_and_field() {
    let log = folder(&[("events.csv", "reader,article,time\r\n\r\n\"r\n1\",a,1\r\nr2,b,soon\r\n")]);
    let message = read(&log, &Options::default()).unwrap_err().to_string();
    assert!(message.contains(r#"events.csv, line 5, field "time": "soon" is not a time"#), "{message}");
}

#[test]
fn columns_that_only_share_a_name_with_position_and_id_spoil_nothing() {
    let log = tempfile::tempdir().unwrap();
    std::fs::write(log.path().join("events.csv"), "reader,id,time,position\nr,a,5,left\nr,a,6,2.0\n")
        .unwrap();
    let options = Options { map: "article=id".parse().unwrap(), ..Options::default() };
    let (records, summary) = read(&log, &options).unwrap();
    let second = Event { position: 2.try_into().ok(), ..event("r", "a", Kind::Read, "6") };
    assert_eq!(records, [event("r", "a", Kind::Read, "5"), second].map(Record::Event));
    assert_eq!(summary.notices, [newsvane_ingest::Notice::Ignored(vec!["position".into()])]);
}

#[test]
fn export_then_import_loses_nothing() {
    let article: Article = serde_json::from_value(json!({
        "id": "=a", "title": "", "summary": "s", "body": "one\ntwo", "url": "u", "image": "i", "source": "o",
        "language": "zh", "categories": ["a,b"], "tags": [" t "], "expires": 5, "attributes": {"n": 0.1}
    }))
    .unwrap();
    let first_seen = Some(Timestamp::from_millis(1_394_253_060_123));
    let shown = Event {
        list: "1.0E+8".parse().ok(),
        placement: Some(" top, \"left\"\r\n".into()),
        seconds: Some(0.1),
        position: 12.try_into().ok(),
        id: "-1".parse().ok(),
        uncounted: true,
        ..event("'@r", "=a", Kind::Shown, "1394253060.5")
    };
    let state = State { kind: "deleted".into(), key: "b".into(), value: json!(null) };

    let log = tempfile::tempdir().unwrap();
    let mut writer = LogWriter::create(&log).unwrap();
    let provenance = newsvane_ingest::Provenance { first_seen, publishers_own: true };
    writer.article(&article, provenance).unwrap();
    writer.event(&shown).unwrap();
    writer.state(&state).unwrap();
    writer.finish().unwrap();

    let (records, summary) = read(&log, &Options::default()).unwrap();
    assert_eq!(
        records,
        [Record::Article { article, provenance }, Record::Event(shown), Record::State(state)]
    );
    assert_eq!(summary.notices, []);
}

#[test]
#[cfg(unix)]
fn an_export_is_open_only_to_its_owner() {
    use std::os::unix::fs::PermissionsExt;
    let log = tempfile::tempdir().unwrap();
    LogWriter::create(&log).unwrap().finish().unwrap();
    let files = std::fs::read_dir(&log).unwrap().map(|file| file.unwrap().metadata().unwrap());
    assert_eq!(Vec::from_iter(files.map(|file| file.permissions().mode() & 0o777)), [0o600; 3]);
}

#[test]
fn an_unfinished_export_leaves_the_folder_as_it_was() {
    let log = folder(&[("events.csv", "article,time\na,1\n")]);
    drop(LogWriter::create(&log).unwrap());
    assert_eq!(std::fs::read_dir(&log).unwrap().count(), 1);
    assert_eq!(read(&log, &Options::default()).unwrap().1.events, 1);
}

#[test]
fn an_export_is_not_mixed_with_another_log() {
    let log = folder(&[("events.csv.gz", gzip("article,time\na,1\n"))]);
    assert!(LogWriter::create(&log).is_err_and(|error| error.file.ends_with("events.csv.gz")));
}
