//! What is left in the files of a deleted article.

use std::thread;

use newsvane_search::{Error, SearchIndex};
use newsvane_text::search_terms;
use serde_json::json;
use tantivy::Index;
use tantivy::directory::{Directory, RamDirectory};

use crate::Site;

const LINK: &str = "https://post.example/quixley";

fn add_private(site: &Site, title: &str) {
    site.put(json!([{"id": LINK, "url": LINK, "title": title, "body": "Zeppelin", "published": 1}]));
}

/// Whether a slot's files hold the word's term, even for a deleted document. No file may hold it as text.
fn holds(site: &Site, slot: u32, word: &str) -> bool {
    let (copy, prefix, mut names) = (RamDirectory::create(), format!("search-{slot}-"), Vec::new());
    for (name, bytes) in site.files() {
        assert!(!String::from_utf8_lossy(&bytes).to_lowercase().contains(word), "{name}");
        if let Some(name) = name.strip_prefix(&prefix).filter(|name| !name.ends_with(".lock")) {
            copy.atomic_write(name.as_ref(), &bytes).expect("memory takes a file");
            names.push(name.to_owned());
        }
    }
    if names.is_empty() {
        return false;
    }
    let index = Index::open(copy).expect("the files are an index");
    // A file of any other segment would escape the check below.
    let listed = index.load_metas().expect("it has a commit").list_segment_files();
    names.retain(|name| !name.ends_with(".json"));
    assert!(names.iter().all(|name| listed.contains(std::path::Path::new(name))), "{names:?}");

    let searcher = index.reader().expect("it can be read").searcher();
    let spelling = format!("{:08x}", search_terms(word)[0].term.bits());
    ["title", "text"].into_iter().any(|field| {
        let field = index.schema().get_field(field).expect("it has the field");
        searcher.doc_freq(&tantivy::Term::from_field_text(field, &spelling)).expect("it can be read") > 0
    })
}

#[test]
fn no_version_of_a_deleted_article_stays_in_any_file() {
    let site = Site::large();
    add_private(&site, "Quixley");
    site.tend();
    add_private(&site, "Annabelle");
    site.put(json!([{"id": "other", "title": "Rocket"}]));
    assert_eq!(site.find("annabelle"), LINK);
    site.delete(LINK);
    assert_eq!(site.find("annabelle"), "");
    let held = || ["quixley", "annabelle", "zeppelin", "rocket"].map(|word| holds(&site, 0, word));
    assert_eq!(held(), [true; 4]);

    site.index.scrub(&site.store).unwrap();
    assert_eq!(held(), [false, false, false, true]);
    assert_eq!(site.try_keys("ferry").unwrap().len(), 1200);
}

#[test]
fn an_erasure_reaches_a_build_that_has_passed_the_article() {
    let site = Site::large();
    add_private(&site, "Quixley");
    assert!(matches!(site.try_keys("quixley"), Err(Error::NotReady)));
    assert!(holds(&site, 0, "quixley"));
    site.delete(LINK);
    site.index.scrub(&site.store).unwrap();
    assert!(!holds(&site, 0, "quixley"));
    site.tend();
    assert_eq!(site.try_keys("ferry").unwrap().len(), 1200);
}

#[test]
fn erasures_searches_and_a_build_can_run_together() {
    let site = Site::large();
    thread::scope(|scope| {
        scope.spawn(|| (0..20).for_each(|_| site.tend()));
        scope.spawn(|| {
            for _ in 0..50 {
                assert!(matches!(site.try_keys("quixley"), Ok(_) | Err(Error::NotReady)));
            }
        });
        for number in 0..10 {
            add_private(&site, "Quixley");
            site.delete(&number.to_string());
            site.index.scrub(&site.store).unwrap();
            site.delete(LINK);
            site.index.scrub(&site.store).unwrap();
        }
    });
    assert!(!holds(&site, 0, "quixley"));
    assert_eq!(site.try_keys("ferry").unwrap().len(), 1190);
}

#[test]
fn a_node_that_shares_the_folder_erases_as_it_follows_and_one_that_has_stopped_loses_its_index() {
    let site = Site::with(json!([{"id": "other", "title": "Ferry"}]));
    add_private(&site, "Quixley");
    site.tend();
    let [running, stopped] = [(); 2].map(|()| SearchIndex::new(site.folder()));
    running.tend(&site.store).unwrap();
    stopped.tend(&site.store).unwrap();
    drop(stopped);
    let held = || [0, 1, 2].map(|slot| holds(&site, slot, "quixley"));
    assert_eq!(held(), [true; 3]);

    site.delete(LINK);
    site.index.scrub(&site.store).unwrap();
    assert_eq!(held(), [false, true, false]);
    running.tend(&site.store).unwrap();
    assert_eq!(held(), [false; 3]);
}

#[test]
fn a_deletion_that_was_committed_before_a_crash_is_expunged_after_it() {
    let mut site = Site::with(json!([{"id": "other", "title": "Ferry"}]));
    add_private(&site, "Quixley");
    site.tend();
    site.delete(LINK);
    assert_eq!(site.find("quixley"), "");
    site.restart();
    assert!(holds(&site, 0, "quixley"));
    site.tend();
    assert!(!holds(&site, 0, "quixley"));
}
