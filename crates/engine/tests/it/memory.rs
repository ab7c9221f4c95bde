//! Memory follows the window, and what is evicted can be loaded again.

use newsvane_engine::{Learning, Method, Request, State};
use newsvane_records::{Event, Kind};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::site::{SUBJECTS, Site, article, event, id, ids};

#[test]
fn memory_stops_growing_however_long_the_site_runs() {
    let mut site = Site::with(|settings| {
        (settings.live.days, settings.live.min_articles) = (2.0, 10);
        (settings.readers.max_cached, settings.lda.max_tokens) = (150, 500);
    });
    site.writer().set_learning(Learning::NONE);
    let mut bytes = Vec::new();
    for day in 0..40 {
        let now = site.now;
        site.put((0..50).map(|n| article(&format!("{day}-{n}"), &format!("word{day}x{n} common"), now)));
        for n in 0..100 {
            site.read(&format!("{day}-{n}"), &format!("{day}-{}", n % 50));
            site.read(&format!("{day}-{n}"), &format!("never-sent-{day}-{n}"));
        }
        site.now += 1240;
        bytes.push(postcard::to_stdvec(&site.engine.state()).unwrap().len());
    }
    let [early, late] = [&bytes[10..20], &bytes[30..]].map(|days| *days.iter().max().unwrap());
    assert!(late < early * 11 / 10, "{bytes:?}");
    assert!(site.engine.size().readers <= 150);
    let live = site.all("anyone", Method::Trending);
    let days =
        Vec::from_iter(ids(&live).iter().map(|id| id.split('-').next().unwrap().parse::<u8>().unwrap()));
    assert!(days.contains(&39) && days.iter().all(|&day| day >= 36), "{days:?}");
}

#[test]
fn an_old_article_that_is_being_read_is_live() {
    let mut site = Site::with(|settings| settings.live.min_articles = 0).stocked();
    site.now = 31 * 1440;
    site.read("a", "oil-1");
    assert_eq!(ids(&site.all("anyone", Method::Newest)), ["oil-1"]);
    site.read("a", "oil-2");
    assert_eq!(ids(&site.all("anyone", Method::Newest)), ["oil-1", "oil-2"]);
}

#[test]
fn what_is_being_read_outlasts_a_flood_of_newer_articles() {
    let mut site = Site::with(|settings| settings.live.max_articles = 50).stocked();
    site.read("a", "oil-1");
    site.now += 1;
    site.put((0..300).map(|n| article(&n.to_string(), "archive", 2)));
    assert_eq!(ids(&site.list("anyone", Method::Trending))[0], "oil-1");
    assert_eq!(site.engine.size().live_articles, 50);
}

/// Events of every kind, some of them late or repeated, among edits, sweeps and a history that outgrows its budget.
#[test]
fn a_profile_that_is_kept_up_event_by_event_is_the_one_that_a_load_gives() {
    let mut site = Site::with(|settings| {
        (settings.readers.history, settings.live.min_articles, settings.live.max_articles) = (16, 0, 30);
    })
    .stocked();
    site.writer().set_learning(Learning::NONE);
    let rng = &mut newsvane_ranker::Rng::seed_from_u64(3);
    for step in 0..250 {
        let (subject, words) = SUBJECTS.choose(rng).unwrap();
        let name = format!("{subject}-{}", rng.random_range(0..12));
        if rng.random_bool(0.05) {
            site.put([article(&name, &words[rng.random_range(0..5)..].join(" "), 0)]);
        }
        site.now += [1, 1, 1, 45, 600].choose(rng).unwrap();
        let kind =
            *[Kind::Shown, Kind::Shown, Kind::Shown, Kind::Shown, Kind::Read, Kind::Like, Kind::Dislike]
                .choose(rng)
                .unwrap();
        let list = rng.random_bool(0.5).then(|| id("list"));
        site.apply(&[Event { list, ..event("me", &name, kind, site.now - rng.random_range(0..3)) }]);

        let given = Vec::from_iter(SUBJECTS.iter().map(|(subject, _)| id(&format!("{subject}-3"))));
        let loaded = site.resumed(State::clone(&site.engine.state()));
        for method in [Method::Blend, Method::Mtt] {
            let request = site.request("me", method);
            assert_eq!(site.rank(&request, &given), loaded.rank(&request, &given), "{method} at step {step}");
        }
    }
}

#[test]
fn interests_outlast_the_eviction_of_their_articles() {
    let mut site = Site::with(|settings| settings.live.min_articles = 0).stocked();
    site.read("me", "oil-0");
    site.now = 40 * 1440;
    site.put([article("crude", "oil barrel tanker", site.now), article("pawn", "chess pawn", site.now)]);
    assert_eq!(site.engine.size().live_articles, 2);
    assert!(site.score("me", Method::Mtt, "crude") > 0.1);

    site.put([article("oil-0", "chess gambit", 0)]);
    assert_eq!(site.score("me", Method::Mtt, "crude"), 0.0);
    assert!(site.score("me", Method::Mtt, "pawn") > 0.1);
}

#[test]
fn a_reader_who_was_evicted_counts_as_any_other() {
    let scores = |max_cached| {
        let mut site = Site::with(|settings| settings.readers.max_cached = max_cached).stocked();
        for article in ["oil-1", "chess-1", "chess-1"] {
            site.now += 1;
            (0..20)
                .for_each(|reader| site.apply(&[event(&reader.to_string(), article, Kind::Read, site.now)]));
        }
        site.read("me", "oil-1");
        [Method::Trending, Method::CoRead].map(|method| site.score("me", method, "chess-1"))
    };
    assert_eq!(scores(2), scores(100));
}

#[test]
fn a_reader_whose_past_was_corrected_is_loaded_again() {
    let mut site = Site::new().stocked();
    site.read("me", "oil-5");
    site.log.events[0].article = id("oil-6");
    site.writer().outdate_history(id("me").fingerprint());
    let list = site.all("me", Method::Newest);
    assert!(ids(&list).contains(&"oil-5") && !ids(&list).contains(&"oil-6"));
}

#[test]
fn what_does_not_exist_is_looked_for_only_once() {
    let mut site = Site::new().stocked();
    site.writer().skip_the_past();
    let request = Request { context: vec![id("late")], ..site.request("new", Method::Mtt) };
    (0..3).for_each(|_| drop(site.recommend(&request)));
    assert_eq!((site.log.lookups.get(), site.engine.size().readers_loaded), (1, 1));

    site.put([article("late", "soprano aria", -100 * 1440)]);
    assert!(ids(&site.recommend(&request))[0].starts_with("opera"));
}

#[test]
fn a_reader_who_reads_everything_does_not_keep_everything_in_memory() {
    let mut site = Site::with(|settings| (settings.live.min_articles, settings.live.max_articles) = (0, 50));
    site.writer().set_learning(Learning::NONE);
    for n in 0..1000 {
        site.now += 1;
        site.put([article(&n.to_string(), "common", site.now)]);
        site.read("crawler", &n.to_string());
        site.read("crawler", &format!("made-up-{n}"));
    }
    assert!(site.engine.size().articles < 200, "{:?}", site.engine.size());

    site.read("another", "0");
    assert!(ids(&site.all("anyone", Method::Newest)).contains(&"0"));
    assert!(site.all("crawler", Method::Newest).items.is_empty());
}

#[test]
fn an_article_that_is_sent_again_unchanged_changes_nothing() {
    let mut site = Site::new().busy();
    let before = postcard::to_stdvec(&site.engine.state()).unwrap();
    let articles = Vec::from_iter(site.log.articles.values().map(|dated| dated.article.clone()));
    site.put(articles);
    assert!(postcard::to_stdvec(&site.engine.state()).unwrap() == before);
}
