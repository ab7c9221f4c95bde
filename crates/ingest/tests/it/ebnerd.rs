#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::sync::Arc;

use newsvane_ingest::{Format, Problem};
use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use serde_json::json;

use crate::support::{articles, events, folder, format, read};

/// A column of a file with one row.
enum Column<'a> {
    Number(i64),
    Numbers(&'a [i64]),
    Second(i64),
    Seconds(&'a [i64]),
    Text(&'a str),
    Texts(&'a [&'a str]),
}

use Column::{Number, Numbers, Second, Seconds, Text, Texts};

fn parquet(columns: &[(&str, Column)]) -> Vec<u8> {
    let declare = |(name, column): &(&str, Column)| {
        let (physical, logical) = match column {
            Number(_) | Numbers(_) => ("int64", ""),
            Second(_) | Seconds(_) => ("int64", "(TIMESTAMP(MICROS,false))"),
            Text(_) | Texts(_) => ("binary", "(STRING)"),
        };
        match column {
            Number(_) | Second(_) | Text(_) => format!("optional {physical} {name} {logical};"),
            _ => format!(
                "required group {name} (LIST) {{ repeated group list {{ required {physical} item {logical}; }} }}"
            ),
        }
    };
    let schema = format!("message root {{ {} }}", columns.iter().map(declare).collect::<String>());
    let schema = Arc::new(parse_message_type(&schema).unwrap());
    let mut file = SerializedFileWriter::new(Vec::new(), schema, Arc::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    for (_, column) in columns {
        let (numbers, texts): (Vec<i64>, Vec<ByteArray>) = match *column {
            Number(number) => (vec![number], vec![]),
            Numbers(numbers) => (numbers.into(), vec![]),
            Second(second) => (vec![second * 1_000_000], vec![]),
            Seconds(seconds) => (seconds.iter().map(|second| second * 1_000_000).collect(), vec![]),
            Text(text) => (vec![], vec![text.into()]),
            Texts(texts) => (vec![], texts.iter().map(|&text| text.into()).collect()),
        };
        let defined = vec![1; numbers.len() + texts.len()];
        let repeated: Vec<i16> = (0..defined.len()).map(|index| i16::from(index > 0)).collect();
        let mut writer = group.next_column().unwrap().unwrap();
        if texts.is_empty() {
            writer.typed::<Int64Type>().write_batch(&numbers, Some(&defined), Some(&repeated)).unwrap();
        } else {
            writer.typed::<ByteArrayType>().write_batch(&texts, Some(&defined), Some(&repeated)).unwrap();
        }
        writer.close().unwrap();
    }
    group.close().unwrap();
    file.into_inner().unwrap()
}

fn behaviors(id: i64, second: i64, shown: &[i64], clicked: &[i64]) -> Vec<u8> {
    parquet(&[
        ("impression_id", Number(id)),
        ("impression_time", Second(second)),
        ("article_ids_inview", Numbers(shown)),
        ("article_ids_clicked", Numbers(clicked)),
        ("user_id", Number(7)),
        ("next_read_time", Number(99)),
    ])
}

fn history(articles: &[i64], seconds: &[i64]) -> Vec<u8> {
    parquet(&[
        ("user_id", Number(7)),
        ("impression_time_fixed", Seconds(seconds)),
        ("article_id_fixed", Numbers(articles)),
    ])
}

#[test]
fn periods_join_into_one_log_without_repeats_or_the_future() {
    let article = parquet(&[
        ("article_id", Number(3)),
        ("title", Text("Færgen sejler igen")),
        ("subtitle", Text("")),
        ("published_time", Second(5)),
        ("category_str", Text("nyheder")),
        ("topics", Texts(&["Transport", "Hav"])),
        ("total_pageviews", Number(99)),
    ]);
    let ebnerd = folder(&[
        ("articles.parquet", article),
        ("train/history.parquet", history(&[1], &[10])),
        ("train/behaviors.parquet", behaviors(100, 20, &[2, 3], &[2])),
        ("validation/history.parquet", history(&[1, 2, 4], &[10, 22, 30])),
        ("validation/behaviors.parquet", behaviors(101, 40, &[3], &[3])),
    ]);
    let (records, summary) = read(&ebnerd, &format(Format::Ebnerd)).unwrap();
    let article = json!({"id": "3", "title": "Færgen sejler igen", "language": "da", "categories": ["nyheder"],
                         "tags": ["Transport", "Hav"], "published": "1970-01-01T00:00:05Z"});
    assert_eq!(articles(&records), json!([article]));
    let expected = [
        "7 read 1 1970-01-01T00:00:10Z -",
        "7 shown 2 1970-01-01T00:00:20Z 100",
        "7 shown 3 1970-01-01T00:00:20Z 100",
        "7 read 2 1970-01-01T00:00:20Z 100",
        "7 read 4 1970-01-01T00:00:30Z -",
        "7 shown 3 1970-01-01T00:00:40Z 101",
        "7 read 3 1970-01-01T00:00:40Z 101",
    ];
    assert_eq!(events(&records), expected);
    assert_eq!(summary.split, "40".parse().ok());

    let (_, alone) = read(ebnerd.path().join("validation"), &format(Format::Ebnerd)).unwrap();
    assert_eq!((alone.articles, alone.events, alone.split), (1, 5, None));
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let whole = behaviors(100, 20, &[2], &[2]);
    let ebnerd = folder(&[("behaviors.parquet", &whole[..whole.len() / 2])]);
    assert!(matches!(*read(&ebnerd, &format(Format::Ebnerd)).unwrap_err().problem, Problem::Parquet(_)));
}
