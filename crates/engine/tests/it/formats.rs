//! What an earlier build stored must mean the same to this one, or else its format's number must be raised.
//!
//! After raising one, write its file again by running these tests with `NEWSVANE_WRITE_FORMATS=1`. Rankers cannot be
//! fitted again as they were, so their old file must go on being read.

use newsvane_engine::{Method, Rankers, State, Topics};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::site::{Site, ids};

fn stored<T: DeserializeOwned>(part: &str, format: u32, fresh: &impl Serialize) -> T {
    let file = format!("{}/tests/formats/{part}-{format}.bin", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("NEWSVANE_WRITE_FORMATS").is_some() && !std::fs::exists(&file).unwrap() {
        std::fs::write(&file, postcard::to_stdvec(fresh).unwrap()).unwrap();
    }
    let bytes = std::fs::read(file).unwrap();
    let (value, rest) = postcard::take_from_bytes(&bytes).unwrap();
    assert!(rest.is_empty());
    value
}

#[test]
fn a_stored_state_and_its_topics_give_the_lists_that_the_log_does() {
    let site = Site::new().busy();
    let resumed = site.resumed(stored("state", State::FORMAT, &site.engine.state()));
    for method in [Method::Blend, Method::Mtt, Method::CoRead, Method::Trending] {
        let [fresh, stored] = [&site, &resumed].map(|site| site.all("flight-fan-2", method).items);
        assert_eq!(fresh.len(), stored.len());
        assert!(fresh.iter().zip(&stored).all(|(a, b)| (a.score - b.score).abs() < 1e-3), "{method}");
    }
    resumed.engine.main().adopt_topics(stored("topics", Topics::FORMAT, &site.engine.main().topics()));
    assert!(ids(&resumed.list("flight-fan-2", Method::LdaCf))[0].starts_with("flight"));
}

#[test]
fn stored_rankers_are_still_trained_and_go_on_learning() {
    let site =
        || Site::with(|settings| (settings.ranker.min_examples, settings.ranker.max_items) = (10, 300));
    let mut resumed = site().stocked();
    let rankers: Rankers = stored("rankers", Rankers::FORMAT, &site().busy().engine.main().rankers());
    resumed.engine.main().adopt_rankers(rankers);
    let before = resumed.engine.main().progress().reads;
    assert!(before.adopted > 0);
    // Too few for a refit, but for the examples that were stored.
    (0..6).for_each(|n| resumed.read("me", &format!("oil-{n}")));
    assert!(resumed.engine.main().progress().reads.refits > before.refits);
}
