//! Nothing of an erased reader, or of a deleted event, stays under a reader's key.

use newsvane_engine::Method;
use serde::Serialize;

use crate::site::{Site, id, ids, minute};

fn names(stored: &impl Serialize, reader: &str) -> bool {
    let key = postcard::to_stdvec(&id(reader).fingerprint()).expect("a number is encoded");
    postcard::to_stdvec(stored).expect("it is encoded").windows(key.len()).any(|bytes| bytes == key)
}

#[test]
fn a_reader_is_forgotten_even_by_a_fit_that_was_under_way() {
    let site = Site::new().busy();
    let (gone, fitted_meanwhile) = (id("oil-fan-2").fingerprint(), site.engine.main().topics());
    assert!(names(&site.engine.state(), "oil-fan-2") && names(&fitted_meanwhile, "oil-fan-2"));
    site.writer().forget_readers_who(|reader| reader == gone);

    let state = site.engine.state();
    let stored = (&state, fitted_meanwhile.of_readers_in(&state), site.engine.main().topics());
    assert!(!names(&stored, "oil-fan-2"));
    assert!(names(&stored.0, "oil-fan-3") && names(&stored.1, "oil-fan-3"));
    assert_eq!(site.list("oil-fan-2", Method::Mtt), site.list("a-stranger", Method::Mtt));
}

#[test]
fn deleted_events_leave_the_readers_in_memory_and_the_state() {
    let mut site = Site::new().stocked();
    for (reader, article) in [("ann", "oil-0"), ("bo", "oil-1"), ("ann", "opera-0")] {
        site.read(reader, article);
    }
    assert_eq!(site.interests("ann").reads, 2);
    // They stay as nobody's, since this log's marks go by place.
    site.log.events[..2].iter_mut().for_each(|event| event.reader = None);
    site.writer().forget_events_before(minute(site.now));

    assert_eq!(site.interests("ann").reads, 1);
    assert!(ids(&site.all("ann", Method::Newest)).contains(&"oil-0"));
    assert!(names(&site.engine.state(), "ann") && !names(&site.engine.state(), "bo"));
}
