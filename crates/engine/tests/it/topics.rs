//! `lda` and `lda-cf`.

use newsvane_engine::{Learning, Method, Tokens};
use newsvane_records::Article;

use crate::site::{SUBJECTS, Site, article, id, ids};

#[test]
fn the_subjects_come_out_as_topics() {
    let site = Site::new().busy();
    let topics = site.answers().topics(&site.request("anyone", Method::Blend)).unwrap();
    for (subject, words) in SUBJECTS {
        let topic = topics.iter().find(|topic| words.contains(&topic.words[0].as_str())).unwrap();
        assert!(topic.words[..6].iter().all(|word| words.contains(&word.as_str())), "{topic:?}");
        assert!(topic.items.len() == 10 && topic.items.iter().all(|item| item.id.starts_with(subject)));
    }
}

#[test]
fn interest_drifts_to_the_latest_window_unless_decay_is_off() {
    for (decay, leader) in [(0.5, "chess"), (0.0, "oil")] {
        let mut site = Site::with(|settings| settings.lda.decay = decay).busy();
        for (days_later, article) in [(0, "oil-0"), (1, "oil-1"), (3, "chess-0")] {
            site.now += days_later * 1440;
            site.read("me", article);
        }
        assert!(ids(&site.list("me", Method::Lda))[0].starts_with(leader), "decay {decay}");
        assert_eq!(site.interests("me").windows.len(), 3);
    }
}

#[test]
fn a_new_article_is_folded_in_at_once_but_needs_a_neighbour_to_read_it() {
    let mut site = Site::new().busy();
    site.writer().set_learning(Learning::NONE);
    site.put([article("fresh", "gambit pawn rook bishop", site.now)]);
    assert!(site.score("chess-fan-0", Method::Lda, "fresh") > 0.95);
    assert_eq!(site.score("chess-fan-0", Method::LdaCf, "fresh"), 0.0);
    site.read("chess-fan-1", "fresh");
    assert!(site.score("chess-fan-0", Method::LdaCf, "fresh") > 0.9);
}

#[test]
fn votes_multiply_the_cosine_by_the_neighbours_similarity() {
    let score = |votes, method| {
        let site = Site::with(|settings| (settings.lda.votes, settings.lda.neighbours) = (votes, 5)).busy();
        site.score("oil-fan-0", method, "oil-4")
    };
    assert_eq!(score(false, Method::LdaCf), score(false, Method::Lda));
    // Fans 2, 3 and 4 have read it, and each is all but the same as fan 0.
    assert!((score(true, Method::LdaCf) / score(true, Method::Lda) - 3.0).abs() < 0.02);
}

#[test]
fn a_log_without_text_uses_articles_as_tokens() {
    let mut site = Site::with(|settings| (settings.lda.tokens, settings.lda.topics) = (Tokens::Words, 2));
    site.put((0..12).map(|n| Article::new(id(&n.to_string()))));
    for (reader, step) in (0..40).flat_map(|reader| (0..4).map(move |step| (reader, step))) {
        site.read(&format!("r{reader}"), &(reader % 2 * 6 + (reader / 2 + step) % 6).to_string());
    }
    site.fit_topics();
    let list = site.list("r0", Method::Lda);
    assert!(ids(&list)[..2].iter().all(|id| ["4", "5"].contains(id)), "{list:?}");
}
