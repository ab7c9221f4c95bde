//! The index, on a real store and real files.

mod erasure;
mod following;
mod matching;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use newsvane_records::{Article, Id, Timestamp};
use newsvane_search::{Result, SearchIndex};
use newsvane_store::{Location, Store, Writer};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A store with its index beside it, in a temporary folder.
struct Site {
    index: SearchIndex,
    store: Store,
    folder: TempDir,
}

impl Site {
    fn with(articles: Value) -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        let store = Store::open(&Location::Folder(folder.path().into())).expect("the store opens");
        let site = Self { index: SearchIndex::new(folder.path().into()), store, folder };
        site.put(articles);
        site
    }

    /// A site with more articles than one step indexes.
    fn large() -> Self {
        Self::with(
            (0..1200).map(|number| json!({"id": number, "title": format!("Ferry {number}")})).collect(),
        )
    }

    fn folder(&self) -> PathBuf {
        self.folder.path().into()
    }

    /// Drops the index with no warning, as a crash would, and opens it again.
    fn restart(&mut self) {
        self.index = SearchIndex::new(self.folder());
    }

    fn write<T>(&self, work: impl FnOnce(&mut Writer) -> newsvane_store::Result<T>) {
        self.store.write(work).expect("the store takes the write");
    }

    fn put(&self, articles: Value) {
        self.write(|writer| writer.put_articles(&arrivals(articles)));
    }

    fn delete(&self, article: &str) {
        self.write(|writer| writer.delete_articles(&[&id(article)]));
    }

    fn tend(&self) {
        self.index.tend(&self.store).expect("the index is kept up");
    }

    fn try_keys(&self, text: &str) -> Result<Vec<u64>> {
        self.index.find(&self.store, text, &[], 2000)
    }

    /// The ids found, in order and with spaces between them. One that is not stored is `?`.
    fn find(&self, text: &str) -> String {
        let view = self.store.read().expect("the store can be read");
        let name = |key| {
            let found = view.articles_by_key(&[key]).expect("the store can be read").pop();
            found.map_or("?".into(), |dated| dated.article.id.to_string())
        };
        Vec::from_iter(self.try_keys(text).expect("the index answers").into_iter().map(name)).join(" ")
    }

    /// The index's files, by name.
    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_in(self.folder.path())
    }
}

fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).expect("the folder can be listed").flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let read = |name: String| {
        let bytes = fs::read(folder.join(&name)).expect("it is a file");
        (name, bytes)
    };
    names.filter(|name| name.starts_with("search-")).map(read).collect()
}

fn arrivals(articles: Value) -> Vec<(Article, Timestamp)> {
    let articles: Vec<Article> = serde_json::from_value(articles).expect("these are articles");
    articles.into_iter().map(|article| (article, Timestamp::from_seconds(1000))).collect()
}

fn id(text: &str) -> Id {
    text.parse().expect("this is an id")
}
