//! Stories, diversity, exploration, the editors' rules and explanations.

use newsvane_engine::{Method, ReasonCode, Request, Signal};
use newsvane_records::{Article, Boost, Curation, Pin};

use crate::site::{Site, article, id, ids, minute};

fn from(source: &str, name: &str, title: &str, published: i64) -> Article {
    Article { source: Some(source.into()), ..article(name, title, published) }
}

fn with_a_story() -> Site {
    let mut site = Site::new().stocked();
    site.put([
        from("Wire", "wire", "Harbour bridge closed after ferry collision at dawn", 0),
        from("Post", "post", "Harbour bridge is closed after a ferry collision", 0),
        from("Herald", "herald", "Council approves budget for new harbour school", 0),
    ]);
    site
}

#[test]
fn one_story_from_two_sources_is_one_item_that_lists_the_other() {
    let list = with_a_story().all("me", Method::Blend);
    let folded: Vec<_> = list.items.iter().filter(|item| !item.duplicates.is_empty()).collect();
    let mut story = [folded[0].id.as_str(), folded[0].duplicates[0].id.as_str()];
    story.sort_unstable();
    assert_eq!((folded.len(), story, list.items.len()), (1, ["post", "wire"], 48 + 2));
}

#[test]
fn reading_a_story_once_is_enough_and_an_edit_can_take_an_article_out_of_it() {
    let mut site = with_a_story();
    site.read("me", "wire");
    assert!(!ids(&site.all("me", Method::Blend)).contains(&"post"));
    site.put([from("Post", "post", "Tulip festival draws record crowds downtown", 0)]);
    assert!(ids(&site.all("me", Method::Blend)).contains(&"post"));
}

#[test]
fn a_series_from_one_source_is_not_a_story() {
    let mut site = Site::new().stocked();
    site.put(
        ["monday", "tuesday"].map(|name| from("Wire", name, "Closing prices of wheat maize and barley", 0)),
    );
    assert_eq!(site.all("me", Method::Blend).items.len(), 48 + 2);
}

#[test]
fn a_busy_source_does_not_bury_a_rare_one() {
    for (spread, is_listed) in [(1.0, true), (0.0, false)] {
        let mut site = Site::with(|settings| settings.blend.spread = spread);
        site.put((0..400).map(|n| from("Busy", &format!("busy-{n}"), "", -n)).chain([from(
            "Rare",
            "rare",
            "",
            -3 * 1440,
        )]));
        assert_eq!(ids(&site.list("me", Method::Blend)).contains(&"rare"), is_listed);
    }
}

#[test]
fn a_list_is_spread_over_a_readers_interests() {
    let mut site = Site::new().stocked();
    ["chess-0", "oil-0", "oil-1"].into_iter().for_each(|article| site.read("me", article));
    let list = site.list("me", Method::Blend);
    for subject in ["oil", "chess"] {
        assert!(ids(&list).iter().filter(|id| id.starts_with(subject)).count() >= 2, "{:?}", ids(&list));
    }
}

#[test]
fn an_article_that_nobody_has_seen_gets_a_chance() {
    let mut site = Site::with(|settings| settings.blend.explore = 0.2).stocked();
    for (reader, n) in (0..8).flat_map(|reader| (0..12).map(move |n| (reader, n))) {
        site.read(&format!("r{reader}"), &format!("oil-{n}"));
    }
    let explores = |visitor: &i32| {
        site.list(&format!("v{visitor}"), Method::Blend).items[9].reason.code == ReasonCode::Explore
    };
    assert!((25..=55).contains(&(0..200).filter(explores).count()));
}

#[test]
fn a_pin_holds_its_place_until_it_lapses() {
    let mut site = Site::new().busy();
    let pin = Pin { position: 2, until: minute(site.now + 5) };
    site.curate("opera-11", Curation { pin: Some(pin), ..Curation::default() });
    for method in Method::ALL {
        let list = site.list("oil-fan-1", method);
        assert_eq!(
            (ids(&list)[1], list.items[1].reason.code, list.items.len()),
            ("opera-11", ReasonCode::Editors, 10)
        );
    }
    site.now += 5;
    assert!(!ids(&site.list("oil-fan-1", Method::Blend)).contains(&"opera-11"));
}

#[test]
fn a_pin_keeps_an_old_article_live_only_until_it_lapses() {
    let mut site = Site::with(|settings| settings.live.min_articles = 0).stocked();
    site.put([article("old", "history", -90 * 1440)]);
    let is_retrieved =
        |site: &Site| site.answers().retrieves(&site.request("me", Method::Blend), &id("old")).unwrap();
    assert!(!is_retrieved(&site));
    site.curate("old", Curation { pin: Some(Pin { position: 1, until: minute(60) }), ..Curation::default() });
    assert_eq!(ids(&site.list("me", Method::Blend))[0], "old");
    site.now = 2 * 1440;
    site.read("another", "oil-1");
    assert!(!is_retrieved(&site));
}

#[test]
fn a_boost_adds_its_log_to_the_score() {
    let site = Site::with(|settings| settings.blend.spread = 0.0).busy();
    let score = |site: &Site| {
        site.all("me", Method::Blend).items.iter().find(|item| &*item.id == "opera-11").unwrap().score
    };
    let before = score(&site);
    let boost = Boost { factor: 20.0, until: minute(site.now + 5) };
    site.curate("opera-11", Curation { boost: Some(boost), ..Curation::default() });
    assert!((score(&site) - before - 20f32.ln()).abs() < 1e-4);
}

#[test]
fn contributions_add_up_to_the_score_and_the_largest_gives_the_reason() {
    let mut site = Site::with(|settings| settings.blend.spread = 0.0).stocked();
    ["a", "b", "c", "d"].into_iter().for_each(|reader| site.read(reader, "opera-9"));
    let first =
        site.recommend(&Request { explain: true, ..site.request("me", Method::Blend) }).items.remove(0);
    assert!((first.contributions.iter().map(|each| each.value).sum::<f32>() - first.score).abs() < 1e-3);
    assert_eq!(
        (first.contributions[0].signal, first.reason.to_string()),
        (Signal::Trending, "trending now".into())
    );
}
