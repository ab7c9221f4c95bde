#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::fs;
use std::io::Write;
use std::path::Path;

use newsvane_ingest::{Error, Format, Options, Record, Source, Summary};
use newsvane_records::{Event, Kind};
use tempfile::TempDir;

/// A temporary folder holding these files.
pub fn folder(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

pub fn read(path: impl AsRef<Path>, options: &Options) -> Result<(Vec<Record>, Summary), Error> {
    let mut records = Vec::new();
    let summary = Source::open([path], options)?.read(|record| {
        records.push(record);
        Ok::<_, Error>(())
    })?;
    Ok((records, summary))
}

/// Reads one file whose name says nothing about it.
pub fn read_file(content: impl AsRef<[u8]>, options: &Options) -> Result<(Vec<Record>, Summary), Error> {
    read(folder(&[("saved.txt", content)]).path().join("saved.txt"), options)
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn event(reader: &str, article: &str, kind: Kind, time: &str) -> Event {
    Event::new(reader.parse().ok(), article.parse().unwrap(), kind, time.parse().unwrap())
}

pub fn format(format: Format) -> Options {
    Options { format, ..Options::default() }
}

/// Each event as `reader kind article time list`.
pub fn events(records: &[Record]) -> Vec<String> {
    let describe = |record: &Record| {
        let Record::Event(Event { reader, article, kind, time, list, .. }) = record else { return None };
        let [reader, list] = [reader, list].map(|id| id.as_deref().unwrap_or("-"));
        Some(format!("{reader} {} {article} {time} {list}", kind.name()))
    };
    records.iter().filter_map(describe).collect()
}

/// The articles as a JSON array.
pub fn articles(records: &[Record]) -> serde_json::Value {
    let json = |record: &Record| match record {
        Record::Article { article, .. } => serde_json::to_value(article).ok(),
        _ => None,
    };
    records.iter().filter_map(json).collect()
}
