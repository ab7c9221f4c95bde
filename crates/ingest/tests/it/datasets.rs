use std::io::{Cursor, Write};

use newsvane_ingest::{Format, Judgement, Labels, Notice, Options, Problem, Record};
use serde_json::json;

use crate::support::{articles, events, folder, format, gzip, read, read_file};

#[test]
fn caixin_gives_each_article_until_it_is_complete_and_every_read() {
    let rows = "\u{feff}1\t10\t1394463264\tNULL\tNULL\tNULL\r\n\
                2\t10\t1394463265\t\"渡轮\"复航\t上文\t下文\t2014年03月08日12:31\r\n\
                2\t11\t1394463266\t图书馆\tNULL\t2014年03月09日\r\n\
                3\t10\t1394463267\t\"渡轮\"复航\t上文\t下文\t2014年03月08日12:31\r\n";
    let (records, summary) = read_file(rows, &format(Format::Caixin)).unwrap();
    let expected = json!([
        {"id": "10", "language": "zh"},
        {"id": "10", "title": "\"渡轮\"复航", "body": "上文 下文", "language": "zh", "published": "2014-03-08T04:31:00Z"},
        {"id": "11", "title": "图书馆", "language": "zh", "published": "2014-03-08T16:00:00Z"},
    ]);
    assert_eq!(articles(&records), expected);
    assert_eq!((summary.events, &*events(&records)[0]), (4, "1 read 10 2014-03-10T14:54:24Z -"));
    assert_eq!(summary.notices, [Notice::Zone("+08:00".into())]);
}

const NEWS: &str = "N1\tsports\trowing\t\"Best crew yet, says coach\t\thttps://example.com/1\t[]\t[]\n";
pub const TRAIN: &str = "1\tU1\t11/12/2019 2:14:46 PM\tN8 N9\tN1-1 N2-0\n\
                     2\tU2\t11/12/2019 12:00:00 AM\t\tN1-0\n\
                     3\tU1\t11/12/2019 3:00:00 PM\tN8 N9\tN3-0\n";

#[test]
fn mind_takes_a_history_once_and_keeps_periods_apart() {
    let mind = folder(&[
        ("MINDsmall_dev/news.tsv", NEWS),
        ("MINDsmall_dev/behaviors.tsv", "1\tU1\t11/15/2019 8:00:00 AM\tN8 N9\tN4-0\n"),
        ("MINDsmall_test/behaviors.tsv", "1\tU1\t11/16/2019 8:00:00 AM\tN8 N9\tN5 N6\n"),
        ("MINDsmall_train/news.tsv", NEWS),
        ("MINDsmall_train/behaviors.tsv", TRAIN),
    ]);
    let (records, summary) = read(&mind, &format(Format::Mind)).unwrap();
    let article = json!({"id": "N1", "title": "\"Best crew yet, says coach", "url": "https://example.com/1",
                         "language": "en", "categories": ["sports", "rowing"]});
    assert_eq!(articles(&records), json!([article]));
    let expected = [
        "U1 read N8 2019-11-10T00:00:00Z -",
        "U1 read N9 2019-11-10T00:01:00Z -",
        "U1 shown N1 2019-11-12T14:14:46Z 1",
        "U1 shown N2 2019-11-12T14:14:46Z 1",
        "U1 read N1 2019-11-12T14:14:46Z 1",
        "U2 shown N1 2019-11-12T00:00:00Z 2",
        "U1 shown N3 2019-11-12T15:00:00Z 3",
        "U1 shown N4 2019-11-15T08:00:00Z mindsmall_dev/1",
    ];
    assert_eq!(events(&records), expected);
    assert_eq!(summary.split, "2019-11-15T08:00:00Z".parse().ok());
    let test = mind.path().join("MINDsmall_test");
    assert!(summary.notices.contains(&Notice::Withheld(test.clone())));

    let (_, summary) = read(test, &format(Format::Mind)).unwrap();
    assert_eq!((summary.events, summary.split), (4, None));
    assert!(summary.notices.contains(&Notice::Absent("news.tsv")));
}

#[test]
fn mind_news_that_was_saved_again_in_another_shape_is_refused() {
    for news in
        [format!("Report\t\t\t\t\t\t\t\n{NEWS}"), NEWS.replace("N1", "\"N1\""), NEWS.replace("sports\t", "")]
    {
        let error = read(folder(&[("news.tsv", &news)]).path(), &format(Format::Mind)).unwrap_err();
        assert!(error.to_string().contains("line 1: expected id, category"), "{error}");
    }
}

#[test]
fn two_editions_of_mind_are_not_mixed() {
    let both = folder(&[("MINDsmall_train/behaviors.tsv", TRAIN), ("MINDlarge_train/behaviors.tsv", TRAIN)]);
    assert!(matches!(*read(&both, &format(Format::Mind)).unwrap_err().problem, Problem::SeveralEditions));
}

pub fn rcv1_story(id: u32, date: &str) -> Vec<u8> {
    let xml = format!(
        r#"<?xml version="1.0" encoding="iso-8859-1" ?>
<newsitem itemid="{id}" date="{date}" xml:lang="en"><title>UK: Café opens.</title><headline>Café opens.</headline>
<text><p>Tea &amp; cake.</p><p>&quot;Good,&quot; they said.</p></text><metadata>
<codes class="bip:countries:1.0"><code code="UK"/></codes>
<codes class="bip:topics:1.0"><code code="C11"><editdetail action="confirmed"/></code><code code="CCAT"/></codes>
</metadata></newsitem>"#
    );
    encoding_rs::WINDOWS_1252.encode(&xml).0.into()
}

#[test]
fn rcv1_reads_folders_zips_and_judgements_and_keeps_codes_out_of_articles() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [("2newsML.xml", rcv1_story(2, "1996-10-01")), ("codes.txt", b"C11".into())] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&content).unwrap();
    }
    let rcv1 = folder(&[
        ("disc1/19960930/1newsML.xml", rcv1_story(1, "1996-09-30")),
        ("disc1/19961001.zip", zip.finish().unwrap().into_inner()),
        ("qrels.test", b"R101 2 1\n".into()),
    ]);
    let (records, summary) = read(&rcv1, &format(Format::Rcv1)).unwrap();
    let story = |id, published| {
        json!({"id": id, "title": "Café opens.", "body": "Tea & cake.\n\"Good,\" they said.", "language": "en",
               "published": published})
    };
    assert_eq!(
        articles(&records),
        json!([story("1", "1996-09-30T00:00:00Z"), story("2", "1996-10-01T00:00:00Z")])
    );
    let labels = Labels { article: 2.into(), topics: vec!["C11".into(), "CCAT".into()] };
    let judgement = Judgement { reader: "R101".parse().unwrap(), article: 2.into(), relevance: 1 };
    assert_eq!(records[3..], [Record::Labels(labels), Record::Judgement(judgement)]);
    assert_eq!(summary.split, "1996-10-01T00:00:00Z".parse().ok());
}

pub const REUTERS: &str = r#"<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="YES" NEWID="1">
<DATE> 2-MAR-1987 15:01:01.79&#5;F</DATE>
<TOPICS><D>cocoa</D><D>ship</D></TOPICS><PLACES><D>usa</D></PLACES>
<UNKNOWN>&#5;C T BC-COCOA</UNKNOWN>
<TEXT>&#2;
<TITLE>ACME &lt;ACM> SAILS</TITLE><DATELINE>PORT - </DATELINE><BODY>The boat
    left.
&#3;</BODY></TEXT>
</REUTERS>
<REUTERS TOPICS="NO" NEWID="2">
<DATE>31-MAR-1987 605:12:19.12</DATE><TOPICS></TOPICS>
<TEXT TYPE="BRIEF">***<TITLE>FLASH</TITLE>Filler.</TEXT>
</REUTERS>
<REUTERS TOPICS="NO" NEWID="3">
<DATE>1-APR-1987  09:00:00.00</DATE><TOPICS></TOPICS>
<TEXT TYPE="UNPROC">&#2;Raw table</TEXT>
</REUTERS>
"#;

#[test]
fn reuters_keeps_labels_out_of_articles() {
    let reuters = folder(&[("reut2-000.sgm.gz", gzip(REUTERS)), ("README.txt", b"Not a story".into())]);
    let (records, summary) = read(&reuters, &format(Format::Reuters21578)).unwrap();
    let expected = json!([
        {"id": "1", "title": "ACME <ACM> SAILS", "body": "The boat left.", "language": "en",
         "published": "1987-03-02T15:01:01Z"},
        {"id": "2", "title": "FLASH", "language": "en", "published": "1987-03-31T00:00:00Z"},
        {"id": "3", "body": "Raw table", "language": "en", "published": "1987-04-01T09:00:00Z"},
    ]);
    assert_eq!(articles(&records), expected);
    let labels = Labels { article: 1.into(), topics: vec!["cocoa".into(), "ship".into()] };
    assert_eq!((records.len(), &records[1], summary.split), (4, &Record::Labels(labels), None));
}

#[test]
fn a_story_that_is_cut_short_is_refused() {
    let error = read_file(&REUTERS[..REUTERS.len() - 12], &format(Format::Reuters21578)).unwrap_err();
    assert!(matches!(*error.problem, Problem::Markup(_)), "{error}");
    assert_eq!(error.line, Some(18));
}

#[test]
fn a_map_reads_any_folder_of_tables() {
    let clicks = "user_id,session_id,click_article_id,click_timestamp\n0,5,157541,1506826828020\n";
    let log = folder(&[("hour_000.csv", clicks), ("meta.csv", "article_id,created\n157541,1506800518000\n")]);
    let map = "reader=user_id,article=click_article_id,time=click_timestamp,id=article_id,published=created";
    let (records, summary) =
        read(&log, &Options { map: map.parse().unwrap(), ..Options::default() }).unwrap();
    assert_eq!(articles(&records), json!([{"id": "157541", "published": "2017-09-30T19:41:58Z"}]));
    assert_eq!(events(&records), ["0 read 157541 2017-10-01T03:00:28.02Z -"]);
    assert_eq!(summary.notices, [Notice::Ignored(vec!["session_id".into()])]);
}

#[test]
fn reuters_saved_as_utf8_keeps_its_letters_and_other_bytes_are_pointed_out() {
    let text = REUTERS.replace("FLASH", "ZÜRICH");
    let latin = encoding_rs::WINDOWS_1252.encode(&text).0;
    let title_and_notice = |bytes: &[u8], encoding: &str| {
        let options = Options { encoding: encoding.parse().ok(), ..format(Format::Reuters21578) };
        let (records, summary) = read_file(bytes, &options).unwrap();
        let is_noted = matches!(summary.notices[0], Notice::StrayBytes(_, 11));
        (articles(&records)[1]["title"].clone(), is_noted)
    };
    assert_eq!(title_and_notice(text.as_bytes(), ""), ("ZÜRICH".into(), false));
    assert_eq!(title_and_notice(format!("\u{feff}{text}").as_bytes(), ""), ("ZÜRICH".into(), false));
    assert_eq!(title_and_notice(&latin, ""), ("Z\u{fffd}RICH".into(), true));
    assert_eq!(title_and_notice(&latin, "latin1"), ("ZÜRICH".into(), false));
}

#[test]
fn an_rcv1_story_is_in_the_encoding_that_it_declares() {
    let text = encoding_rs::WINDOWS_1252.decode(&rcv1_story(1, "1996-09-30")).0.into_owned();
    for saved in [text.replace("iso-8859-1", "UTF-8"), format!("\u{feff}{text}")] {
        let (records, _) = read(folder(&[("1.xml", saved)]).path(), &format(Format::Rcv1)).unwrap();
        assert_eq!(articles(&records)[0]["title"], "Café opens.");
    }
}
