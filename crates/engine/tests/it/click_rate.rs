//! How impressions count toward the click rate.

use newsvane_engine::{Method, Request, Signal};
use newsvane_records::{Event, Kind};

use crate::site::{Site, event, id};

/// A list of ten for each of twenty readers, of whom every other reads its first and its last article.
fn lists(has_positions: bool) -> impl Iterator<Item = Vec<Event>> {
    (0..20).map(move |reader| {
        let listed = |kind, n: u32| Event {
            list: Some(id("front")),
            position: (n + 1).try_into().ok().filter(|_| has_positions),
            ..event(&reader.to_string(), &format!("oil-{n}"), kind, 0)
        };
        let reads = [0, 9].into_iter().filter(|_| reader % 2 == 0).map(|n| listed(Kind::Read, n));
        (0..10).map(|n| listed(Kind::Shown, n)).chain(reads).collect()
    })
}

/// What the click rate adds to the scores of the first article and the last.
fn click_rates(batches: impl Iterator<Item = Vec<Event>>) -> [f32; 2] {
    let mut site = Site::new().stocked();
    batches.for_each(|batch| site.apply(&batch));
    let request = Request { explain: true, ..site.request("anyone", Method::Blend) };
    let ranked = site.rank(&request, &Vec::from_iter((0..10).map(|n| id(&format!("oil-{n}")))));
    ["oil-0", "oil-9"].map(|name| {
        let item = ranked.items.iter().find(|item| item.id == id(name)).expect("it was ranked");
        let part = item.contributions.iter().find(|part| part.signal == Signal::ClickRate);
        part.expect("the click rate counts").value
    })
}

#[test]
fn the_click_rate_does_not_depend_on_how_impressions_are_batched() {
    for has_positions in [false, true] {
        let whole = click_rates(lists(has_positions));
        let one_by_one = click_rates(lists(has_positions).flatten().map(|event| vec![event]));
        assert!(whole.iter().zip(one_by_one).all(|(a, b)| (a - b).abs() < 1e-3), "{whole:?} {one_by_one:?}");
    }
}

#[test]
fn a_click_low_in_a_list_says_more_than_one_at_its_top() {
    let ([top, bottom], [first, last]) = (click_rates(lists(true)), click_rates(lists(false)));
    assert!(bottom > top + 0.1 && (first - last).abs() < 1e-3, "{top} {bottom} {first} {last}");
}
