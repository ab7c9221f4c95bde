//! Cursors.

use std::collections::BTreeSet;

use newsvane_engine::{Cursor, Learning, Method, Request};
use newsvane_records::Article;

use crate::site::{Site, article};

#[test]
fn paging_reaches_every_article_once_while_the_crowd_reads_on() {
    for method in Method::ALL {
        let mut site = Site::new().busy();
        site.writer().set_learning(Learning::NONE);
        // Pairs of one story, so that folding is tried both in the ranked pages and in those by date.
        site.put((0..700).map(|n| Article {
            source: Some(["Wire", "Post"][n % 2].into()),
            ..article(
                &format!("more-{n}"),
                &["aa", "bb", "cc", "dd"].map(|word| format!("{word}{}", n / 2)).join(" "),
                -(n as i64),
            )
        }));
        let (mut served, mut cursor) = (BTreeSet::new(), None);
        for page in 0.. {
            let list = site.recommend(&Request { count: 40, cursor, ..site.request("oil-fan-0", method) });
            for item in &list.items {
                for id in item.duplicates.iter().map(|other| &other.id).chain([&item.id]) {
                    assert!(served.insert(id.clone()), "{method} repeats {id}");
                }
            }
            assert_eq!(list.cursor.is_none(), list.items.is_empty());
            let Some(next) = list.cursor else { break };
            cursor = Some(next.to_string().parse().unwrap());
            site.read(&format!("other-{page}"), &format!("more-{}", 699 - 30 * page));
        }
        assert_eq!(served.len(), 48 + 700 - 3, "{method}");
    }
}

#[test]
fn text_that_is_not_a_cursor_is_refused() {
    for text in ["", "!", "AQ", "AAEC", "Ag", &"A".repeat(40_000)] {
        assert!(text.parse::<Cursor>().is_err(), "{text}");
    }
}
