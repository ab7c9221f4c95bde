//! The ranker on made-up logs whose readers behave as no fixed formula expects.

use newsvane_engine::{Learning, Method, Pace};
use newsvane_records::{Article, Event, Kind};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::site::{Site, article, event, id, ids};

type Rng = newsvane_ranker::Rng;

const ARTICLES: usize = 60;
const SECTIONS: usize = 6;

fn site(learns: bool) -> Site {
    let mut site = Site::with(|settings| (settings.blend.small_crowd, settings.ranker.passes) = (0, 12));
    site.writer().set_learning(Learning { topics: false, rankers: learns });
    site.put((0..ARTICLES).map(|n| Article {
        categories: [(n % SECTIONS).to_string()].into(),
        ..article(&n.to_string(), "", 0)
    }));
    site
}

/// These readers want variety: each reads one article from every section, and never a second.
fn hit_rate_for_last_reads(learns: bool) -> f32 {
    let (mut site, rng) = (site(learns), &mut Rng::seed_from_u64(7));
    let (mut hits, mut cases) = (0, 0);
    for visitor in 0..160 {
        let reader = format!("r{visitor}");
        let sections: Vec<usize> = [0, 1, 2, 3, 4, 5].sample(rng, SECTIONS).copied().collect();
        for (step, section) in sections.into_iter().enumerate() {
            let wanted = (section + SECTIONS * rng.random_range(0..ARTICLES / SECTIONS)).to_string();
            if visitor >= 110 && step == SECTIONS - 1 {
                hits += usize::from(ids(&site.list(&reader, Method::Blend)).contains(&wanted.as_str()));
                cases += 1;
            }
            site.read(&reader, &wanted);
        }
    }
    hits as f32 / cases as f32
}

#[test]
fn it_learns_from_reads_alone() {
    let (formula, learnt) = (hit_rate_for_last_reads(false), hit_rate_for_last_reads(true));
    assert!(formula < 0.3 && learnt > 0.8, "{formula} by the formula, {learnt} learnt");
}

/// These readers choose whichever article they have been shown before.
fn first_place_rate_in_shown_lists(learns: bool) -> f32 {
    let (mut site, rng) = (site(learns), &mut Rng::seed_from_u64(7));
    let all: Vec<String> = (0..ARTICLES).map(|n| n.to_string()).collect();
    let mut hits = 0;
    for visitor in 0..500 {
        let reader = format!("r{visitor}");
        let shown: Vec<&String> = all.sample(rng, 6).collect();
        site.tell(&reader, shown[3], Kind::Shown);
        if visitor >= 400 {
            let given: Vec<_> = shown.iter().map(|name| id(name)).collect();
            hits +=
                usize::from(ids(&site.rank(&site.request(&reader, Method::Blend), &given))[0] == shown[3]);
        }
        let listed =
            |name: &str, kind| Event { list: Some(id(&reader)), ..event(&reader, name, kind, site.now) };
        let events: Vec<_> = shown
            .iter()
            .map(|name| listed(name, Kind::Shown))
            .chain([listed(shown[3], Kind::Read)])
            .collect();
        site.apply(&events);
    }
    assert_eq!(site.engine.main().progress().lists.adopted > 0, learns);
    hits as f32 / 100.0
}

#[test]
fn it_learns_from_shown_lists() {
    let (formula, learnt) = (first_place_rate_in_shown_lists(false), first_place_rate_in_shown_lists(true));
    assert!(formula < 0.3 && learnt > 0.9, "{formula} by the formula, {learnt} learnt");
}

#[test]
fn examples_that_are_computed_aside_are_those_of_the_moment_before_each_event() {
    let examples = |pace: Pace| {
        let mut site = Site::new().stocked();
        site.pace = pace;
        for (reader, step) in (0..8).flat_map(|reader| (0..4).map(move |step| (reader, step))) {
            site.read(&format!("r{reader}"), &format!("oil-{}", reader + step));
        }
        let before = site.engine.main().progress().reads.examples;
        site.engine.train(&site.log).unwrap();
        (before, postcard::to_stdvec(&site.engine.main().rankers()).unwrap())
    };
    let [in_step, aside] = [Pace::InStep, Pace::Aside].map(examples);
    assert_eq!((in_step.0, aside.0), (32, 0));
    assert!(in_step.1 == aside.1);
}
