//! An inverted index of every stored article.

use std::cmp::Reverse;

use foldhash::HashMap;
use newsvane_engine::feeds_of;
use newsvane_records::{Article, DatedArticle, Id, Timestamp};
use newsvane_text::{Term, search_terms};
use rayon::prelude::*;

use super::postings::Postings;

/// How much of an article's text is searched. It bounds the memory that one article can take.
const TEXT_CHARACTERS: usize = 20_000;
/// Fewer outdated documents than this are not worth a rebuild.
const LEAST_WASTE: usize = 10_000;

#[derive(Default)]
pub struct Index {
    /// By number. One that was replaced or deleted leaves a gap, as postings only grow.
    documents: Vec<Option<Document>>,
    numbers: HashMap<Id, u32>,
    postings: HashMap<Term, Postings>,
    feed_numbers: HashMap<String, u32>,
}

struct Document {
    id: Id,
    date: Timestamp,
    feeds: Box<[u32]>,
}

impl Index {
    /// Adds or replaces articles, whose texts are analysed on all cores.
    pub fn put_all(&mut self, articles: &[DatedArticle]) {
        let terms: Vec<_> =
            articles.par_iter().with_min_len(8).map(|dated| terms_of(&dated.article)).collect();
        articles.iter().zip(terms).for_each(|(dated, terms)| self.put(dated, terms));
    }

    fn put(&mut self, dated: &DatedArticle, terms: Vec<(Term, bool)>) {
        let (article, number) = (&dated.article, self.documents.len() as u32);
        self.remove(&article.id);
        for (term, is_in_title) in terms {
            self.postings.entry(term).or_default().push(number, is_in_title);
        }
        let feeds = feeds_of(article).map(|address| {
            let next = self.feed_numbers.len() as u32;
            *self.feed_numbers.entry(address.into()).or_insert(next)
        });
        self.documents.push(Some(Document {
            id: article.id.clone(),
            date: dated.date(),
            feeds: feeds.collect(),
        }));
        self.numbers.insert(article.id.clone(), number);
    }

    pub fn remove(&mut self, id: &Id) {
        if let Some(number) = self.numbers.remove(id) {
            self.documents[number as usize] = None;
        }
    }

    pub fn is_mostly_gaps(&self) -> bool {
        self.documents.len() > 2 * self.numbers.len() + LEAST_WASTE
    }

    /// The best `count` of the articles that have every term and came by no feed or by one of `feeds`.
    ///
    /// Those with more of the terms in their titles come first, and then the newest.
    pub fn find<'a>(&self, terms: &[Term], feeds: impl Iterator<Item = &'a String>, count: usize) -> Vec<Id> {
        let mut is_followed = vec![false; self.feed_numbers.len()];
        for &number in feeds.filter_map(|address| self.feed_numbers.get(address)) {
            is_followed[number as usize] = true;
        }
        let admits = |feeds: &[u32]| feeds.is_empty() || feeds.iter().any(|&feed| is_followed[feed as usize]);
        let ranked = self.matches(terms).into_iter().filter_map(|(number, in_title)| {
            let document = self.documents[number as usize].as_ref().filter(|found| admits(&found.feeds))?;
            Some((Reverse((in_title, document.date)), &document.id))
        });
        let mut ranked = Vec::from_iter(ranked);
        if ranked.len() > count {
            ranked.select_nth_unstable(count);
            ranked.truncate(count);
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, id)| id.clone()).collect()
    }

    /// Each document that has every term, with the number of them that are in its title.
    fn matches(&self, terms: &[Term]) -> Vec<(u32, u32)> {
        let lists: Option<Vec<_>> = terms.iter().map(|term| self.postings.get(term)).collect();
        let mut lists = lists.unwrap_or_default();
        lists.sort_unstable_by_key(|list| list.bytes());
        let Some((rarest, others)) = lists.split_first() else { return Vec::new() };
        let mut matches =
            Vec::from_iter(rarest.iter().map(|(number, is_in_title)| (number, is_in_title.into())));
        for list in others {
            let mut list = list.iter().peekable();
            matches.retain_mut(|(number, in_title)| {
                while list.next_if(|(other, _)| other < number).is_some() {}
                let found = list.next_if(|(other, _)| other == number);
                found.inspect(|&(_, is_in_title)| *in_title += u32::from(is_in_title)).is_some()
            });
        }
        matches
    }
}

/// An article's distinct terms, and whether each is in its title.
fn terms_of(article: &Article) -> Vec<(Term, bool)> {
    let parts = article.tags.iter().chain(&article.summary).chain(&article.body);
    let text = Vec::from_iter(parts.map(String::as_str)).join("\n");
    let end = text.char_indices().nth(TEXT_CHARACTERS).map_or(text.len(), |(end, _)| end);
    let in_title = search_terms(article.title.as_deref().unwrap_or_default());
    let in_text = search_terms(&text[..end]).into_iter().filter(|term| in_title.binary_search(term).is_err());
    in_title.iter().map(|&term| (term, true)).chain(in_text.map(|term| (term, false))).collect()
}
