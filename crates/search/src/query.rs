//! From what somebody typed to the best articles. Quotes are the only syntax.

use std::collections::BTreeSet;

use newsvane_records::FeedId;
use newsvane_text::search_terms;
use tantivy::collector::{Collector, TopDocs};
use tantivy::query::{
    BooleanQuery, BoostQuery, ConstScoreQuery, Occur, PhraseQuery, Query, TermQuery, TermSetQuery,
};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{DocAddress, DocId, Score, Searcher, SegmentReader, Term};

use crate::schema::{DATE, Fields, KEY};
use crate::tokens::spell;

/// The weight of a match in the title, on top of what it scores as a part of the text.
const TITLE_BOOST: Score = 2.0;
/// Scores are compared to this precision, as the order in which their parts are added varies by segment.
const SCORE_STEP: Score = 0.001;
/// Phones and Chinese keyboards type the curly ones.
const QUOTES: [char; 4] = ['"', '“', '”', '＂'];

/// What an article must have.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Clause {
    Word(String),
    /// At least two terms, each with its position.
    Phrase(Vec<(usize, String)>),
}

/// Articles are ordered by this, the greatest first.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
struct Rank {
    score: u32,
    date: Option<i64>,
    key: Option<u64>,
}

/// The keys of the best `limit` articles that match and that came by no feed or by one of `feeds`.
pub(crate) fn find(
    searcher: &Searcher,
    fields: &Fields,
    text: &str,
    feeds: &[FeedId],
    limit: usize,
) -> tantivy::Result<Vec<u64>> {
    let clauses = clauses(text);
    if clauses.is_empty() || limit == 0 {
        return Ok(Vec::new());
    }
    let mut parts = vec![(Occur::Must, visible(fields, feeds))];
    for clause in &clauses {
        parts.push((Occur::Must, clause.query(fields.text)));
        parts.push((Occur::Should, Box::new(BoostQuery::new(clause.query(fields.title), TITLE_BOOST))));
    }
    let best = searcher.search(&BooleanQuery::new(parts), &best_ranked(limit))?;
    Ok(best.into_iter().filter_map(|(rank, _)| rank.key).collect())
}

/// Whether a query has quotes, and so asks for those very words.
pub fn is_exact(text: &str) -> bool {
    text.contains(QUOTES)
}

fn clauses(text: &str) -> BTreeSet<Clause> {
    let words = search_terms(text).into_iter().map(|found| Clause::Word(spell(found.term)));
    let mut clauses = BTreeSet::from_iter(words);
    let mut rest = text;
    while let Some((_, opened)) = rest.split_once(QUOTES)
        && let Some((phrase, after)) = opened.split_once(QUOTES)
    {
        let terms = search_terms(phrase);
        if terms.len() > 1 {
            clauses.insert(Clause::Phrase(
                terms.iter().map(|found| (found.position, spell(found.term))).collect(),
            ));
        }
        rest = after;
    }
    clauses
}

impl Clause {
    fn query(&self, field: Field) -> Box<dyn Query> {
        let term = |spelling: &str| Term::from_field_text(field, spelling);
        match self {
            Self::Word(word) => Box::new(TermQuery::new(term(word), IndexRecordOption::WithFreqs)),
            Self::Phrase(words) => {
                let terms = words.iter().map(|(position, word)| (*position, term(word)));
                Box::new(PhraseQuery::new_with_offset(terms.collect()))
            }
        }
    }
}

/// Inside the query, so that other people's articles cannot use up the results.
fn visible(fields: &Fields, feeds: &[FeedId]) -> Box<dyn Query> {
    let public = TermQuery::new(Term::from_field_bool(fields.is_public, true), IndexRecordOption::Basic);
    let followed = TermSetQuery::new(feeds.iter().map(|feed| Term::from_field_i64(fields.feed, feed.0)));
    let either = BooleanQuery::union(vec![Box::new(public), Box::new(followed)]);
    Box::new(ConstScoreQuery::new(Box::new(either), 0.0))
}

fn best_ranked(limit: usize) -> impl Collector<Fruit = Vec<(Rank, DocAddress)>> {
    TopDocs::with_limit(limit).tweak_score(|segment: &SegmentReader| {
        let dates = segment.fast_fields().i64(DATE).ok();
        let keys = segment.fast_fields().u64(KEY).ok();
        move |document: DocId, score: Score| Rank {
            score: (score / SCORE_STEP).round() as u32,
            date: dates.as_ref().and_then(|dates| dates.first(document)),
            key: keys.as_ref().and_then(|keys| keys.first(document)),
        }
    })
}

#[cfg(test)]
mod tests {
    use newsvane_records::{Article, DatedArticle, Id, Timestamp};

    use super::*;
    use crate::segments::Segments;
    use crate::slot::Claim;

    #[test]
    fn articles_of_other_feeds_take_up_no_place_in_the_results() {
        let folder = tempfile::tempdir().unwrap();
        let claim = Claim::first_free(folder.path()).unwrap();
        let mut segments = Segments::create(&claim.slot).unwrap();
        let (own, anothers) = (FeedId(1), FeedId(2));
        let oldest_first = [vec![], vec![anothers, own], vec![anothers], vec![anothers]];
        for (number, feeds) in (0..).zip(oldest_first) {
            let article = Article { title: Some("Ferry".into()), ..Article::new(Id::from(number)) };
            let first_seen = Timestamp::from_seconds(number as i64);
            segments.put(&DatedArticle { article, first_seen, feeds, computed: None }, 0).unwrap();
        }
        segments.commit("").unwrap();

        let (searcher, fields) = segments.searcher();
        let best_two = |feeds: &[FeedId]| find(&searcher, &fields, "ferry", feeds, 2).unwrap();
        let key = |number: u64| Id::from(number).fingerprint();
        assert_eq!(best_two(&[]), [key(0)]);
        assert_eq!(best_two(&[own]), [key(1), key(0)]);
        assert_eq!(best_two(&[own, anothers]), [key(3), key(2)]);
    }
}
