//! What the engine has learnt, as data for people to look at.

use std::cell::OnceCell;
use std::cmp::Reverse;

use foldhash::HashSet;
use newsvane_records::Timestamp;
use newsvane_text::Term;
use serde::Serialize;

use crate::catalogue::Slot;
use crate::crowd::scale;
use crate::math::{add_scaled, best};
use crate::pipeline::Query;
use crate::topics::Drift;
use crate::{Engine, Item, Reason, ReasonCode, Request};

const WORDS: usize = 10;
/// Topics are described by the most read articles and this many of the newest.
const NEWEST_ARTICLES: usize = 1_000;

/// A reader's interests, by both papers' methods.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReaderView {
    /// The number of distinct articles read.
    pub reads: u32,
    /// The tracked interests, strongest first.
    pub interests: Vec<InterestView>,
    /// The share of each topic expected of the next window.
    pub topic_mix: Vec<f32>,
    /// The topic mix window by window, oldest first.
    pub windows: Vec<WindowView>,
}

/// One tracked interest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = Interest))]
pub struct InterestView {
    /// Its heaviest words. Send them to mute or forget it.
    pub words: Vec<String>,
    /// Its weight in the reader's lists, from 0 to 1: the hit rate, decayed since its last read.
    pub strength: f32,
    /// The share of its recommendations that were read, starting from a half.
    pub hit_rate: f32,
    /// The articles that it is made of.
    pub reads: u32,
    /// The shown articles that it was credited with.
    pub recommended: u32,
    /// When one of its articles was last read.
    pub last_read: Timestamp,
}

/// One window of a reader's history.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = Window))]
pub struct WindowView {
    /// When it began.
    pub start: Timestamp,
    /// The share of each topic, by the topic's number.
    pub mix: Vec<f32>,
}

/// One topic of the current model. A refit numbers the topics anew.
#[derive(Clone, Debug, PartialEq)]
pub struct TopicView {
    /// Its place in every topic mix.
    pub number: usize,
    /// Its likeliest words; none if the log has no text.
    pub words: Vec<String>,
    /// Its share of what the model was fitted on.
    pub share: f32,
    /// Its share of the last hours' reads less its share of the week's: above zero, it is rising.
    pub trend: f32,
    /// Articles that are mostly about it, the most read first.
    pub items: Vec<Item>,
}

impl Engine {
    /// The interests of the request's reader, if anything is known of them.
    pub fn interests(&self, request: &Request) -> Option<ReaderView> {
        let query = Query::new(self, request);
        let taste = &query.taste;
        if taste.reader.contacts().is_empty() && request.preferences == Default::default() {
            return None;
        }
        let (tracked, subjects, wording) = (taste.interests(), taste.subjects(), Wording::new(&query));
        let interests = tracked.iter().map(|(place, interest)| InterestView {
            words: wording.words(subjects.heaviest(place, 2 * WORDS)),
            strength: interest.strength * tracked.decay_since_last_read(request.now),
            hit_rate: interest.effect(),
            reads: interest.reads,
            recommended: interest.recommended,
            last_read: interest.last_read,
        });
        let mut interests: Vec<_> = interests.filter(|interest| !interest.words.is_empty()).collect();
        interests.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        let drift = Drift::new(&self.settings.lda);
        let windows = taste
            .windows(0.0)
            .into_iter()
            .rev()
            .map(|window| WindowView { start: drift.start_of(window.number), mix: window.mix });
        Some(ReaderView {
            reads: taste.reader.reads,
            interests,
            topic_mix: shares(taste.topic_interest()),
            windows: windows.collect(),
        })
    }

    /// Whether the request's reader has read, liked and followed nothing. This costs far less than their interests.
    pub fn is_newcomer(&self, request: &Request) -> bool {
        let taste = Query::new(self, request).taste;
        taste.reader.reads == 0 && taste.interests().iter().next().is_none()
    }

    /// The current topics, the largest first, each with up to the request's count of articles.
    pub fn topics(&self, request: &Request) -> Vec<TopicView> {
        let Some(model) = &self.topics.model else { return Vec::new() };
        let query = Query::new(self, request);
        let wording = Wording::new(&query);
        let topics = model.lda.topics();
        let (mut recent, mut usual, mut articles) =
            (vec![0.0; topics], vec![0.0; topics], vec![Vec::new(); topics]);
        for slot in self.in_the_news() {
            let (mix, reads) = (&model.of_article(&self.catalogue[slot]).mix, query.reads(slot));
            add_scaled(&mut recent, reads[scale::HOURS], mix);
            add_scaled(&mut usual, reads[scale::WEEK], mix);
            if let Some((topic, fit)) =
                best(mix.iter().copied().enumerate(), 1).pop().filter(|_| query.may_recommend(slot))
            {
                articles[topic].push((slot, fit * (1.0 + reads[scale::DAY])));
            }
        }
        let (recent, usual) = (shares(&recent), shares(&usual));
        let view = |(number, articles): (usize, Vec<(Slot, f32)>)| {
            let words = wording.words(model.top_words(number).to_vec());
            let reason = Reason::from(ReasonCode::More);
            let items = best(articles, request.count)
                .into_iter()
                .map(|(slot, score)| query.item(slot, score, reason.clone(), Vec::new()));
            TopicView {
                number,
                words,
                share: model.lda.topic_share(number),
                trend: recent[number] - usual[number],
                items: items.collect(),
            }
        };
        let mut views: Vec<_> =
            articles.into_iter().enumerate().map(view).filter(|view| view.share > 0.0).collect();
        views.sort_by(|a, b| b.share.total_cmp(&a.share));
        views
    }

    /// The most read articles and the newest, each once.
    fn in_the_news(&self) -> Vec<Slot> {
        let scales = [scale::HOUR, scale::DAY, scale::WEEK].into_iter();
        let leaders = scales.flat_map(|scale| self.crowd.tallies.leaders(scale));
        let mut slots =
            Vec::from_iter(leaders.chain(self.catalogue.index.newest_first().take(NEWEST_ARTICLES)));
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}

/// Tells a request a word only if it is found in an article that the request may learn of.
struct Wording<'a> {
    query: &'a Query<'a>,
    /// For the terms that the index cannot vouch for, as it has only live articles' heaviest.
    sampled: OnceCell<HashSet<Term>>,
}

impl<'a> Wording<'a> {
    fn new(query: &'a Query<'a>) -> Self {
        Self { query, sampled: OnceCell::new() }
    }

    /// The first few of `terms` that may be told.
    fn words(&self, terms: Vec<(Term, f32)>) -> Vec<String> {
        let public = terms.into_iter().filter(|&(term, _)| self.may_tell(term));
        self.query.catalogue.forms(public).take(WORDS).collect()
    }

    fn may_tell(&self, term: Term) -> bool {
        self.query.catalogue.index.with_term(term).any(|slot| self.is_known(slot))
            || self.sampled.get_or_init(|| self.sample()).contains(&term)
    }

    /// The terms of what is in the news, and of the articles that the reader's interests come from.
    fn sample(&self) -> HashSet<Term> {
        let Query { engine, catalogue, taste, .. } = self.query;
        let mut met = Vec::from_iter(taste.reader.contacts());
        met.sort_unstable_by_key(|contact| Reverse(contact.time));
        let own = met.iter().take(engine.settings.readers.history).map(|contact| contact.article);
        let known = own.chain(engine.in_the_news()).filter(|&slot| self.is_known(slot));
        known.flat_map(|slot| catalogue[slot].vector.iter().map(|&(term, _)| term)).collect()
    }

    fn is_known(&self, slot: Slot) -> bool {
        self.query.catalogue[slot].known_to(self.query.request).is_some()
    }
}

fn shares(weights: &[f32]) -> Vec<f32> {
    let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    weights.iter().map(|weight| weight / total).collect()
}
