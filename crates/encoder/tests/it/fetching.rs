use std::path::PathBuf;
use std::{fs, thread};

use newsvane_encoder::testing::{Faults, Mirror};
use newsvane_encoder::{Cache, Error, Hub, Model, Name, Progress};
use tempfile::TempDir;

use crate::{Toy, WEIGHTS};

/// A mirror that has a model, and a cache that does not.
struct Setup {
    toy: Toy,
    mirror: Mirror,
    hub: Hub,
    cache: Cache,
    /// The size of the weights.
    size: usize,
    _root: TempDir,
}

impl Setup {
    fn new(toy: Toy) -> Self {
        let (mirror, root) = (Mirror::start(toy.folder()), TempDir::new().expect("a temporary folder"));
        let hub = Hub::new(&mirror.address).expect("the address is valid");
        Self { size: toy.read(WEIGHTS).len(), toy, mirror, hub, cache: Cache::new(root.path()), _root: root }
    }

    fn fetch(&self) -> Result<PathBuf, Error> {
        self.cache.fetch(&self.hub, &Name::default(), |_| {})
    }

    fn has_no_model(&self) -> bool {
        matches!(self.cache.load(&Model::Default), Ok(None))
    }

    fn fetches_it_whole(&self) {
        let folder = self.fetch().expect("the fetch succeeds");
        assert!(fs::read(folder.join(WEIGHTS)).expect("the weights are there") == self.toy.read(WEIGHTS));
        assert!(matches!(self.cache.load(&Model::Default), Ok(Some(_))));
    }

    /// Leaves 1,000 bytes of the weights on disk.
    fn interrupt(&self) {
        self.mirror.set(Faults { stuck_at: Some(1000), ..Faults::default() });
        assert!(matches!(self.fetch(), Err(Error::Download { file: WEIGHTS, .. })));
        assert!(self.has_no_model());
        self.mirror.set(Faults::default());
    }
}

#[test]
fn a_model_is_downloaded_only_when_asked_for_and_only_once() {
    let setup = Setup::new(Toy::new());
    assert!(setup.has_no_model());
    assert!(matches!(setup.cache.load(&Model::Hub(Name::default())), Err(Error::NotFetched(_))));
    let total = setup.hub.size(&Name::default()).unwrap();
    assert!(setup.mirror.requests().iter().all(|request| request.starts_with("HEAD ")));

    let mut reports = Vec::new();
    setup.cache.fetch(&setup.hub, &Name::default(), |progress| reports.push(progress)).unwrap();
    assert_eq!(reports.first(), Some(&Progress { done: 0, total }));
    assert_eq!(reports.last(), Some(&Progress { done: total, total }));
    assert!(reports.is_sorted_by_key(|progress| progress.done));

    let requests = setup.mirror.requests();
    setup.fetches_it_whole();
    assert_eq!(setup.mirror.requests(), requests);
    assert!(setup.cache.load(&Model::None).unwrap().is_none());
}

#[test]
fn a_connection_that_keeps_breaking_costs_no_byte_twice() {
    let setup = Setup::new(Toy::new());
    setup.mirror.set(Faults { cut_after: Some(setup.size / 10), ..Faults::default() });
    setup.fetches_it_whole();
    assert_eq!(setup.mirror.sent(), setup.size);
}

#[test]
fn a_later_fetch_goes_on_where_one_gave_up() {
    let setup = Setup::new(Toy::new());
    setup.interrupt();
    setup.fetches_it_whole();
    assert_eq!(setup.mirror.sent(), setup.size);
}

#[test]
fn a_mirror_that_takes_no_ranges_is_read_from_the_start() {
    let setup = Setup::new(Toy::new());
    setup.interrupt();
    setup.mirror.set(Faults { ignores_ranges: true, ..Faults::default() });
    setup.fetches_it_whole();
    assert_eq!(setup.mirror.sent(), 1000 + setup.size);
}

#[test]
fn two_versions_of_a_model_are_never_mixed() {
    let mut setup = Setup::new(Toy::new().with("sentence_bert_config.json", r#"{"max_seq_length": 5}"#));
    setup.interrupt();
    let mut weights = setup.toy.read(WEIGHTS);
    let digit = weights.windows(3).position(|bytes| bytes == b"F32").unwrap();
    weights.splice(digit - 1..digit - 1, *b" ");
    let header_bytes = u64::from_le_bytes(*weights.first_chunk().unwrap()) + 1;
    weights[..8].copy_from_slice(&header_bytes.to_le_bytes());
    setup.toy = setup.toy.with(WEIGHTS, weights).with_field("config.json", "layer_norm_eps", 0.1);
    fs::remove_file(setup.toy.path("sentence_bert_config.json")).unwrap();

    setup.fetches_it_whole();
    let fetched = setup.cache.load(&Model::Default).unwrap().unwrap();
    assert_eq!(fetched.identity().unwrap(), setup.toy.load().unwrap().identity().unwrap());
}

#[test]
fn a_file_with_a_wrong_checksum_is_not_kept() {
    let setup = Setup::new(Toy::new());
    setup.mirror.set(Faults { corrupts: true, ..Faults::default() });
    assert!(matches!(setup.fetch(), Err(Error::Checksum(WEIGHTS))));
    assert!(setup.has_no_model());
    setup.mirror.set(Faults::default());
    setup.fetches_it_whole();
    assert_eq!(setup.mirror.sent(), 2 * setup.size);
}

#[test]
fn fetches_at_once_share_one_download() {
    let setup = Setup::new(Toy::new());
    setup.mirror.set(Faults { cut_after: Some(setup.size / 10), ..Faults::default() });
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| setup.fetches_it_whole()))));
    assert_eq!(setup.mirror.sent(), setup.size);
}

#[test]
fn a_model_that_was_damaged_in_the_cache_is_mended() {
    let setup = Setup::new(Toy::new());
    let folder = setup.fetch().unwrap();
    fs::write(folder.join(WEIGHTS), "spoilt").unwrap();
    setup.fetches_it_whole();
    fs::remove_file(folder.join("tokenizer.json")).unwrap();
    setup.fetches_it_whole();
}

#[test]
fn an_unsupported_model_is_refused_before_its_weights_are_downloaded() {
    let setup = Setup::new(Toy::new().with_field("config.json", "model_type", "mpnet"));
    assert!(matches!(setup.fetch(), Err(Error::Unsupported(_))));
    assert_eq!(setup.mirror.sent(), 0);
    assert!(setup.has_no_model());
}

#[test]
fn a_missing_file_is_named_and_a_password_is_not() {
    let mut setup = Setup::new(Toy::new());
    setup.hub = Hub::new(&setup.mirror.address.replace("//", "//me:secret@")).unwrap();
    fs::remove_file(setup.toy.path(WEIGHTS)).unwrap();
    let error = setup.fetch().unwrap_err();
    assert!(matches!(error, Error::NotOnHub { file: WEIGHTS, .. }) && !error.to_string().contains("secret"));
    assert!(matches!(Hub::new("mirror.example"), Err(Error::InvalidEndpoint)));
}
