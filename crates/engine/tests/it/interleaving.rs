//! Writes, loads and sweeps that overlap. Each case has one happen in the middle of another, which would never
//! return if it had to wait.

use std::cell::Cell;

use newsvane_engine::{Analyzed, Mark, Method, Pace, State};
use newsvane_records::{DatedArticle, Kind};

use crate::log::Interrupted;
use crate::site::{Site, article, event, id, ids, minute};

fn dated(name: &str, title: &str, published: i64) -> DatedArticle {
    DatedArticle {
        computed: None,
        article: article(name, title, published),
        first_seen: minute(published),
        feeds: Vec::new(),
    }
}

fn once(work: impl Fn()) -> impl Fn() {
    let is_done = Cell::new(false);
    move || {
        if !is_done.replace(true) {
            work();
        }
    }
}

#[test]
fn a_list_is_made_beside_a_writer_and_sees_its_changes_once_it_is_done() {
    let site = Site::new().stocked();
    let mut writer = site.writer();
    writer.put_articles(Analyzed::all(vec![dated("scoop", "scoop", 0)])).unwrap();
    assert_eq!(site.all("me", Method::Blend).items.len(), 48);
    drop(writer);
    assert_eq!(site.all("me", Method::Blend).items.len(), 49);
}

#[test]
fn a_state_that_is_being_saved_does_not_move() {
    let mut site = Site::new().busy();
    let state = site.engine.state();
    let before = postcard::to_stdvec(&state).unwrap();
    site.put([article("oil-1", "soprano", 0), article("new", "oil barrel", 0)]);
    site.now += 3 * 1440;
    site.read("oil-fan-1", "new");
    assert!(postcard::to_stdvec(&state).unwrap() == before);
}

#[test]
fn what_is_written_during_a_sweep_is_not_lost() {
    let mut site = Site::with(|settings| settings.live.min_articles = 0).stocked();
    site.pace = Pace::Aside;
    site.now = 40 * 1440;
    site.put([article("kept", "", site.now), article("deleted", "", site.now)]);
    let reads = ["kept", "oil-1"].map(|article| event("a", article, Kind::Read, site.now));
    site.log.events.extend_from_slice(&reads);
    let meanwhile = once(|| {
        let mut writer = site.writer();
        writer.put_articles(Analyzed::all(vec![dated("new", "", site.now)])).unwrap();
        writer.remove_article(&id("deleted"));
        writer.apply(&reads, reads.len() as Mark).unwrap();
    });
    assert!(site.engine.sweep(&Interrupted(&site.log, meanwhile)).unwrap());
    let list = site.all("me", Method::Trending);
    assert_eq!(ids(&list), ["kept", "oil-1", "new"]);
    assert_eq!(Vec::from_iter(list.items.iter().map(|item| item.score.round())), [1.0, 1.0, 0.0]);
}

#[test]
fn an_event_that_comes_while_its_reader_is_being_loaded_counts() {
    let mut site = Site::new().stocked();
    site.read("me", "oil-1");
    let mut site = site.resumed(State::clone(&site.engine.state()));
    let read = event("me", "oil-2", Kind::Read, site.now);
    site.log.events.push(read.clone());
    let source = Interrupted(&site.log, once(|| drop(site.writer().apply(std::slice::from_ref(&read), 2))));
    site.engine.answers(site.engine.main(), &source).recommend(&site.request("me", Method::Newest)).unwrap();
    assert_eq!(site.all("me", Method::Newest).items.len(), 48 - 2);
}

#[test]
fn an_old_article_that_is_deleted_while_it_is_being_loaded_is_not_kept() {
    let mut site = Site::with(|settings| settings.live.min_articles = 0).stocked();
    site.put([article("old", "history", -90 * 1440)]);
    let (stale, request) = (site.log.clone(), site.request("me", Method::Newest));
    site.log.articles.remove(&id("old").fingerprint());
    let source = Interrupted(&stale, once(|| site.writer().remove_article(&id("old"))));
    let during = site.engine.answers(site.engine.main(), &source).rank(&request, &[id("old")]).unwrap();
    assert!(
        during.items[0].article.is_some() && site.rank(&request, &[id("old")]).items[0].article.is_none()
    );
}
