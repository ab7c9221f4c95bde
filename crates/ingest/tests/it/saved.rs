//! Files as people really save them.

use newsvane_ingest::{DateOrder, Notice, Options, Zone};
use serde_json::json;

use crate::support::{articles, events, folder, read, read_file};

const CLEAN: &str = "reader,article,time\n读者,007,1394253060\nr 2,\"a,b\",1394253061\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_records() {
    let json = r#"[{"Reader": "读者", "article": "007", "time": 1394253060},
                   {"reader": "r 2",
                    "article": "a,b", "time": "1394253061", "list": ""}]"#;
    let saved: [Vec<u8>; _] = [
        "reader;article;time\n读者;007;1394253060\nr 2;a,b;1394253061".into(),
        "reader\tarticle\ttime\n读者\t007\t1394253060\nr 2\ta,b\t1394253061\n".into(),
        " Time , READER ,\"Article \"\n1394253060, 读者, 007\n1394253061, r 2, \"a,b\" \n".into(),
        format!("\u{feff}{CLEAN}").into(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace('\n', ",,\n\n,,,,\n \n").into(),
        format!("[Draft] Reads by \"article\nArticle, March\n\nsep=,\n{CLEAN}").into(),
        CLEAN.replace("\nr 2", "\nreader,article,time\nr 2").into(),
        utf16(CLEAN, u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
        json.into(),
        utf16(json, u16::to_le_bytes),
    ];
    for file in saved {
        let (records, summary) = read_file(&file, &Options::default()).unwrap();
        let expected = ["读者 read 007 2014-03-08T04:31:00Z -", "r 2 read a,b 2014-03-08T04:31:01Z -"];
        assert_eq!(events(&records), expected, "{}", String::from_utf8_lossy(&file));
        assert_eq!(summary.notices, []);
    }
}

#[test]
fn local_times_take_the_zone_and_the_user_is_told() {
    let local = [
        "2014-03-08 12:31",
        "2014/3/8 12:31",
        "2014年03月08日12:31",
        "2014年3月8日 下午12时31分",
        "2014-03-08T12:31:00.000",
        "8 Mar 2014 12:31",
        "March 8th, 2014 at 12:31 PM",
        "08.03.2014 12:31",
        "8/3/14 12:31",
    ];
    let zoned = ["2014-03-08 04:31:00 UTC", "Sat, 08 Mar 2014 05:31:00 +0100", "2014/3/7 11:31 pm GMT-5"];
    for zone in ["Asia/Shanghai", "+08:00", "UTC+8"] {
        let timezone = Some(zone.parse().unwrap());
        let options = Options { timezone, date_order: Some(DateOrder::DayFirst), ..Options::default() };
        for time in local.into_iter().chain(zoned) {
            let (records, summary) = read_file(format!("reader;article;time\nr;a;{time}"), &options).unwrap();
            assert_eq!(events(&records), ["r read a 2014-03-08T04:31:00Z -"], "{time} in {zone}");
            assert_eq!(
                summary.notices,
                Vec::from_iter(local.contains(&time).then(|| Notice::Zone(zone.into())))
            );
        }
    }
    assert!("CST".parse::<Zone>().is_err());
}

#[test]
fn a_doubtful_file_is_refused_with_its_cause_and_cure() {
    let rows = [
        ("r,a,03/08/2014", "line 2, field \"time\"", "--date-order"),
        ("r,a,13/03/14", "line 2, field \"time\"", "--date-order"),
        ("r,a,2014-02-30", "line 2, field \"time\"", "is not a time"),
        ("r,a,2014-03-08 12:31 CST", "line 2, field \"time\"", "is not a time"),
        ("r,a,1.39425E+12", "line 2, field \"time\"", "spreadsheet"),
        ("r,a,41706", "line 2, field \"time\"", "spreadsheet"),
        ("r,a,20140308", "line 2, field \"time\"", "date or a Unix time"),
        ("r,1.0E+8,1", "line 2, field \"article\"", "as text"),
        ("r,1.00649E8,1", "line 2, field \"article\"", "as text"),
        ("5034018.0,a,1", "line 2, field \"reader\"", "as text"),
        ("r,a,1\nr,a", "line 3", "cut short"),
        ("r,a,b,1", "line 2", "stray separator"),
        ("r,\"a,1\nr,b,2", "line 2", "quote"),
        ("r,\"a,1\nr,\"b\",2", "line 2", "quote"),
    ];
    let files = [
        ("r,a,1\nr,b,2\n", "line 1", "add a header"),
        ("reader,article,timestamp\nr,a,1\n", "line 1, field \"time\"", "--map"),
        ("User ID,article,time\nr,a,1\n", "line 1, field \"reader\"", "--map"),
        ("id,title,Title\na,b,c\n", "line 1, field \"Title\"", "twice"),
        ("id,title\na,b\nExported on Monday\n", "line 3", "expected 2 columns"),
        ("{\"id\": \"a\"}\n\n{\"id\": 1.0e8}\n", "line 3, field \"id\"", "an integer"),
        ("{\"id\": \"a\"}\n{\"id\": \"b\"\n{\"id\": \"c\"}\n", "line 2", "invalid JSON"),
        (
            "article;seconds\na;1.200\nb;12,5\n",
            "line 3, field \"seconds\"",
            "\"1.200\" could be in thousands",
        ),
        ("id,tags\na,\"['b', c]\"\n", "line 2, field \"tags\"", "a list"),
        ("<?xml version=\"1.0\"?>\n<rss/>\n", "line 1", "--format feed"),
        ("// March\n{\"id\": \"a\"}\n", "line 2", "before the first object"),
        ("[{\"id\": \"a\"},\n", "line 2", "ends before"),
    ];
    let tables = rows.map(|(row, place, cure)| (format!("reader,article,time\n{row}\n"), place, cure));
    let options = Options::default();
    for (file, place, cure) in
        tables.into_iter().chain(files.map(|(file, place, cure)| (file.into(), place, cure)))
    {
        let message = read_file(&file, &options).unwrap_err().to_string();
        assert!(
            message.contains(&format!("saved.txt, {place}:")) && message.contains(cure),
            "{file}: {message}"
        );
    }
}

#[test]
fn an_encoding_is_named_and_never_guessed() {
    let gbk = encoding_rs::GBK.encode(CLEAN).0;
    let message = read_file(&gbk, &Options::default()).unwrap_err().to_string();
    assert!(message.contains("line 2") && message.contains("--encoding"), "{message}");

    let options = Options { encoding: "GBK".parse().ok(), ..Options::default() };
    assert_eq!(read_file(&gbk, &options).unwrap(), read_file(CLEAN, &Options::default()).unwrap());
    assert_eq!(read_file(format!("\u{feff}{CLEAN}"), &options).unwrap(), read_file(&gbk, &options).unwrap());
    let message = read_file("id,title\na,b\nc,\"船\"\n", &options).unwrap_err().to_string();
    assert!(message.contains("line 3") && message.contains("not in the encoding"), "{message}");
}

#[test]
fn a_table_of_articles_holds_lists_and_attributes() {
    let table = "ID,Tags,Published,Attributes\n\
                 1,\"a, b|c\",NULL,\"{\"\"paid\"\": true}\"\n2,渡轮、交通\n3,\"['a', 'b']\"\n4,\"[\"\"a|b\"\"]\"\n";
    let expected = json!([
        {"id": "1", "tags": ["a, b", "c"], "attributes": {"paid": true}},
        {"id": "2", "tags": ["渡轮", "交通"]},
        {"id": "3", "tags": ["a", "b"]},
        {"id": "4", "tags": ["a|b"]},
    ]);
    assert_eq!(articles(&read_file(table, &Options::default()).unwrap().0), expected);
}

#[test]
fn a_long_json_integer_keeps_its_digits() {
    let (records, _) = read_file(r#"{"id": 123456789012345678901234567890}"#, &Options::default()).unwrap();
    assert_eq!(articles(&records), json!([{"id": "123456789012345678901234567890"}]));
}

#[test]
fn signs_of_a_failed_export_are_pointed_out() {
    let notices = |file| read_file(file, &Options::default()).unwrap().1.notices;
    assert!(matches!(notices("")[..], [Notice::Empty(_), Notice::NoRecords]));
    assert_eq!(notices("reader,article,time\nNULL,a,1\n"), [Notice::DoubtfulReader("NULL".parse().unwrap())]);
}

#[test]
fn a_list_reads_as_python_and_numpy_write_it() {
    for list in [r#"["it's", 'a\xa0b', 'c, d']"#, r"['it\'s' 'a\u00a0b' 'c, d']"] {
        let table = format!("id,tags\n1,\"{}\"\n", list.replace('"', "\"\""));
        let expected = json!([{"id": "1", "tags": ["it's", "a\u{a0}b", "c, d"]}]);
        assert_eq!(articles(&read_file(table, &Options::default()).unwrap().0), expected, "{list}");
    }
}

#[test]
fn an_id_keeps_its_text_when_it_is_hexadecimal_or_wrapped_for_a_spreadsheet() {
    let (records, _) = read_file("id,title\n1e8,\n=\"007\",\n", &Options::default()).unwrap();
    assert_eq!(articles(&records), json!([{"id": "1e8"}, {"id": "007"}]));
}

#[test]
fn a_folder_that_is_no_log_names_the_data_sets() {
    let error = read(folder(&[("news.tsv", "")]).path(), &Options::default()).unwrap_err();
    assert!(error.to_string().contains("--format mind"), "{error}");
}
