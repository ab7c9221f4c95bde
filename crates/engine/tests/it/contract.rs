//! What every method promises.

use newsvane_engine::{Condition, Filter, Method, ReasonCode, Request};
use newsvane_records::{Article, Curation, Kind};

use crate::site::{Site, article, id, ids, minute};

#[test]
fn an_empty_engine_gives_empty_lists() {
    let site = Site::new();
    for method in Method::ALL {
        assert_eq!(site.list("anyone", method).items, []);
        assert_eq!(ids(&site.rank(&site.request("anyone", method), &[id("a")])), ["a"]);
    }
}

#[test]
fn an_unknown_reader_gets_a_full_list() {
    for site in [Site::new().stocked(), Site::new().busy()] {
        for method in Method::ALL {
            assert_eq!(site.list("stranger", method).items.len(), 10, "{method}");
        }
    }
}

#[test]
fn what_a_reader_has_dealt_with_does_not_come_back_and_all_else_does() {
    let mut site = Site::new().busy();
    let dealt_with =
        [("oil-1", Kind::Read), ("oil-2", Kind::Like), ("oil-3", Kind::Dislike), ("oil-4", Kind::Dismiss)];
    dealt_with.iter().for_each(|&(article, kind)| site.tell("me", article, kind));
    site.tell("me", "oil-5", Kind::Shown);
    for method in Method::ALL {
        let list = site.all("me", method);
        assert!(dealt_with.iter().all(|(article, _)| !ids(&list).contains(article)), "{method}");
        assert_eq!(list.items.len(), 48 - 4, "{method}");
        assert!(list.items.is_sorted_by(|a, b| a.score >= b.score), "{method}");
    }
}

#[test]
fn the_same_seed_gives_the_same_list_and_so_does_a_snapshot() {
    let (site, twin) = (Site::new().busy(), Site::new().busy());
    let restored =
        site.resumed(postcard::from_bytes(&postcard::to_stdvec(&site.engine.state()).unwrap()).unwrap());
    for method in Method::ALL {
        let list = site.list("oil-fan-2", method);
        assert_eq!(twin.list("oil-fan-2", method), list, "{method}");
        assert_eq!(restored.recommend(&site.request("oil-fan-2", method)), list, "{method}");
    }
}

#[test]
fn a_personal_method_leads_with_the_readers_subject_and_says_why() {
    let site = Site::new().busy();
    for method in
        Method::ALL.into_iter().filter(|method| ![Method::Trending, Method::Newest].contains(method))
    {
        for subject in ["oil", "flight"] {
            let first = &site.list(&format!("{subject}-fan-2"), method).items[0];
            assert!(first.id.starts_with(subject), "{method}: {first:?}");
            assert!(!first.reason.subjects.is_empty(), "{method}: {first:?}");
        }
    }
}

#[test]
fn context_counts_as_read_without_being_kept() {
    let site = Site::new().busy();
    for method in [Method::Blend, Method::Mtt, Method::LdaCf, Method::CoRead] {
        let before = site.list("visitor", method);
        let list = site.recommend(&Request {
            context: vec![id("chess-2"), id("unknown")],
            ..site.request("visitor", method)
        });
        assert!(ids(&list)[0].starts_with("chess") && !ids(&list).contains(&"chess-2"), "{method}");
        assert_eq!(site.list("visitor", method), before);
    }
}

#[test]
fn what_may_not_be_shown_is_in_no_list_and_no_reason() {
    let mut site = Site::new().busy();
    site.put([
        Article { expires: Some(minute(site.now)), ..article("oil-2", "oil barrel expired", -2) },
        article("oil-3", "oil barrel embargoed", site.now + 60),
    ]);
    site.remove("oil-4");
    site.curate("oil-5", Curation { hidden: true, ..Curation::default() });
    let gone = ["oil-2", "oil-3", "oil-4", "oil-5"];
    for method in Method::ALL {
        assert!(ids(&site.all("stranger", method)).iter().all(|id| !gone.contains(id)), "{method}");
        let reasons: String =
            site.all("oil-fan-1", method).items.iter().map(|item| item.reason.to_string()).collect();
        assert!(!reasons.contains("expired") && !reasons.contains("embargoed"), "{method}: {reasons}");

        let given = ["oil-2", "oil-3", "nowhere", "oil-4", "oil-5", "chess-1", "chess-1"].map(id);
        let ranked = site.rank(&site.request("stranger", method), &given);
        assert_eq!(ids(&ranked), ["chess-1", "oil-2", "oil-3", "nowhere", "oil-4", "oil-5"]);
        assert!(
            ranked.items[1..]
                .iter()
                .all(|item| item.article.is_none() && item.reason.code == ReasonCode::Unavailable)
        );
    }
    site.now += 60;
    assert!(ids(&site.all("stranger", Method::Newest)).contains(&"oil-3"));
}

#[test]
fn filters_hold_and_follow_an_edit() {
    let mut site = Site::new().busy();
    let mut special = Article {
        categories: ["sport"].into(),
        language: Some("en-GB".into()),
        ..article("chess-11", "chess", 0)
    };
    special.attributes.insert("access", "paid");
    site.put([special.clone()]);
    let filters = [
        Filter { categories: ["sport".into(), "art".into()].into(), ..Filter::default() },
        Filter { languages: vec!["en".into()], ..Filter::default() },
        Filter { attributes: Condition::all_of(&special.attributes), ..Filter::default() },
    ];
    let found = |site: &Site, expected: &[&str]| {
        for (method, filter) in
            Method::ALL.into_iter().flat_map(|method| filters.clone().map(|filter| (method, filter)))
        {
            assert_eq!(
                ids(&site.recommend(&Request { filter, ..site.request("oil-fan-1", method) })),
                expected,
                "{method}"
            );
        }
    };
    found(&site, &["chess-11"]);
    site.put([article("chess-11", "chess", 0)]);
    found(&site, &[]);
}

#[test]
fn a_log_from_years_ago_still_gives_personal_lists() {
    let mut site = Site::new().busy();
    site.now += 13 * 365 * 1440;
    for method in [Method::Blend, Method::Mtt, Method::LdaCf, Method::CoRead] {
        let list = site.list("chess-fan-1", method);
        assert!(list.items.len() == 10 && ids(&list)[0].starts_with("chess"), "{method}");
    }
}
