//! How events and choices shape a reader's interests.

use newsvane_engine::{Method, Request};
use newsvane_records::{Article, Event, Keywords, Kind};

use crate::site::{Site, article, event, id, ids, minute};

fn listed(article: &str, kind: Kind, at: i64) -> Event {
    Event { list: Some(id("list")), ..event("me", article, kind, at) }
}

fn after(events: &[Event]) -> Site {
    let mut site = Site::new().stocked();
    site.read("me", "oil-0");
    site.apply(events);
    site.now = 10;
    site
}

fn keywords(words: &[impl ToString], at: i64) -> Vec<Keywords> {
    vec![Keywords { words: words.iter().map(ToString::to_string).collect(), time: minute(at) }]
}

#[test]
fn a_read_after_a_showing_is_the_same_as_the_read_alone() {
    let (shown, read) = (listed("oil-3", Kind::Shown, 2), listed("oil-3", Kind::Read, 5));
    let alone = after(std::slice::from_ref(&read)).list("me", Method::Mtt);
    assert_eq!(after(&[shown.clone(), read.clone()]).list("me", Method::Mtt), alone);
    assert_eq!(after(&[read, shown.clone()]).list("me", Method::Mtt), alone);
    assert!(after(&[shown]).list("me", Method::Mtt).items[0].score < alone.items[0].score);
}

#[test]
fn mtt_static_learns_nothing_from_lists() {
    let site = after(&[listed("chess-0", Kind::Read, 2), listed("oil-3", Kind::Shown, 2)]);
    assert_eq!(
        site.score("me", Method::MttStatic, "oil-5"),
        after(&[]).score("me", Method::MttStatic, "oil-5")
    );
    assert_eq!(site.score("me", Method::MttStatic, "chess-3"), 0.0);
    assert!(site.score("me", Method::Mtt, "chess-3") > 0.0);
}

#[test]
fn a_dismissal_teaches_nothing() {
    let site = after(&[event("me", "oil-3", Kind::Dismiss, 2)]);
    assert_eq!(site.score("me", Method::Mtt, "oil-5"), after(&[]).score("me", Method::Mtt, "oil-5"));
}

#[test]
fn the_later_opinion_stands_in_whatever_order_they_arrive() {
    let site = after(&[event("me", "chess-0", Kind::Like, 5), event("me", "chess-0", Kind::Dislike, 4)]);
    assert!(site.score("me", Method::Mtt, "chess-3") > 0.0);
}

#[test]
fn an_edit_changes_the_interests_of_those_who_read_it() {
    let mut site = after(&[]);
    assert!(ids(&site.list("me", Method::Mtt))[0].starts_with("oil"));
    site.put([article("oil-0", "soprano aria", 0)]);
    assert!(ids(&site.list("me", Method::Mtt))[0].starts_with("opera"));
}

#[test]
fn a_reader_can_start_from_keywords() {
    let mut site = Site::new().stocked();
    site.choose("new", |choices| choices.preferences.followed = keywords(&["機場", "航班"], 0));
    for method in [Method::Blend, Method::Mtt, Method::Rocchio] {
        assert!(ids(&site.list("new", method))[0].starts_with("flight"), "{method}");
    }
}

#[test]
fn muting_an_interest_by_its_words_removes_it_and_its_articles() {
    let mut site = after(&[event("me", "chess-0", Kind::Read, 2), event("me", "oil-3", Kind::Read, 3)]);
    let request = Request { count: 100, ..site.request("me", Method::Blend) };
    let oil = site.interests("me").interests.remove(0);
    assert_eq!((oil.reads, oil.last_read), (2, minute(3)));
    site.choose("me", |choices| choices.preferences.muted = keywords(&oil.words, 10));
    assert!(ids(&site.recommend(&request)).iter().all(|id| !id.starts_with("oil")));
    assert_eq!(site.interests("me").interests.len(), 1);
}

#[test]
fn skips_weaken_an_interest_but_do_not_rename_it() {
    let interest = |site: Site| site.interests("me").interests.remove(0);
    let skipped =
        interest(after(&["oil-3", "oil-5", "oil-8"].map(|article| listed(article, Kind::Shown, 2))));
    let untouched = interest(after(&[]));
    assert!(skipped.strength < untouched.strength);
    assert_eq!(skipped.words, untouched.words);
}

#[test]
fn a_deleted_interest_can_be_learnt_again() {
    let mut site = after(&[]);
    site.choose("me", |choices| choices.preferences.forgotten = keywords(&["oil", "barrel"], 10));
    assert_eq!(site.interests("me").interests, []);
    site.read("me", "oil-8");
    assert_eq!(site.interests("me").interests.len(), 1);
}

#[test]
fn one_word_of_a_muted_phrase_in_passing_does_not_mute() {
    let mut site = Site::new();
    let filler = String::from_iter(('a'..='z').map(|letter| format!(" rate{letter}x rate{letter}y")));
    site.put([
        article("final", &format!("world cup{filler}"), 0),
        article("bank", &format!("world{filler}"), 0),
    ]);
    let request = site.request("me", Method::Newest);
    site.choose("me", |choices| choices.preferences.muted = keywords(&["world cup"], 10));
    assert_eq!(ids(&site.recommend(&request)), ["bank"]);
}

#[test]
fn a_muted_source_is_not_offered() {
    let mut site = Site::new();
    site.put(
        ["Wire", "Post"].map(|source| Article { source: Some(source.into()), ..article(source, "news", 0) }),
    );
    let request = site.request("me", Method::Blend);
    site.choose("me", |choices| choices.preferences.muted_sources = vec!["Wire".into()]);
    assert_eq!(ids(&site.recommend(&request)), ["Post"]);
}

#[test]
fn scrolling_does_not_push_reads_out_of_a_history() {
    let mut site = Site::with(|settings| settings.readers.history = 8).stocked();
    site.read("me", "oil-0");
    let others = (0..12).flat_map(|n| ["chess", "opera", "flight"].map(|subject| format!("{subject}-{n}")));
    others.for_each(|article| site.tell("me", &article, Kind::Shown));
    assert_eq!(site.interests("me").interests.len(), 1);
}
