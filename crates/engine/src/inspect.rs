//! What the engine has learnt, as data for people to look at.

use std::cell::OnceCell;

use foldhash::HashSet;
use newsvane_records::Timestamp;
use newsvane_text::Term;
use serde::Serialize;

use crate::corpus::Slot;
use crate::crowd::scale;
use crate::math::{add_scaled, best};
use crate::pipeline::Query;
use crate::topics::Drift;
use crate::{Item, Reason, ReasonCode};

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

pub(crate) fn interests(query: &Query<'_>) -> Option<ReaderView> {
    let persona = &query.persona;
    if query.reader.interactions().is_empty() && persona.library.subjects.is_empty() {
        return None;
    }
    let (tracked, wording) = (persona.described_interests(), Wording::new(query));
    let decay = tracked.decay_since_last_read(query.request.now, &query.settings.mtt);
    let interests = tracked.all.iter().map(|interest| InterestView {
        words: wording.words(interest.subject.heaviest(2 * WORDS)),
        strength: interest.strength() * decay,
        hit_rate: interest.effect(),
        reads: interest.reads,
        recommended: interest.recommended,
        last_read: interest.last_read,
    });
    let mut interests: Vec<_> = interests.filter(|interest| !interest.words.is_empty()).collect();
    interests.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    let drift = Drift::new(&query.settings.lda);
    let windows = persona.windows(0.0).into_iter().rev();
    Some(ReaderView {
        reads: query.reader.reads,
        interests,
        topic_mix: shares(persona.topic_interest()),
        windows: windows
            .map(|window| WindowView { start: drift.start_of(window.number), mix: window.mix })
            .collect(),
    })
}

pub(crate) fn topics(query: &Query<'_>) -> Vec<TopicView> {
    let Some(model) = &query.models.topics.model else { return Vec::new() };
    let topics = model.lda.topics();
    let (mut recent, mut usual) = (vec![0.0; topics], vec![0.0; topics]);
    let mut articles = vec![Vec::new(); topics];
    for slot in in_the_news(query) {
        let reads = query.reads(slot);
        let main = model.with_mix(&query.corpus[slot], |mix| {
            add_scaled(&mut recent, reads[scale::HOURS], mix);
            add_scaled(&mut usual, reads[scale::WEEK], mix);
            best(mix.iter().copied().enumerate(), 1).pop()
        });
        if let Some((topic, fit)) = main.filter(|_| query.may_recommend(slot)) {
            articles[topic].push((slot, fit * (1.0 + reads[scale::DAY])));
        }
    }
    let (recent, usual, wording) = (shares(&recent), shares(&usual), Wording::new(query));
    let item =
        |(slot, score): (Slot, f32)| query.item(slot, score, Reason::from(ReasonCode::More), Vec::new());
    let view = |(number, articles): (usize, Vec<(Slot, f32)>)| TopicView {
        number,
        words: wording.words(model.top_words(number).to_vec()),
        share: model.lda.topic_share(number),
        trend: recent[number] - usual[number],
        items: best(articles, query.request.count).into_iter().map(item).collect(),
    };
    // A topic of which no word may be told is one of other people's feeds.
    let is_told = |view: &TopicView| !view.words.is_empty() || model.top_words(view.number).is_empty();
    let views = articles.into_iter().enumerate().map(view);
    let mut views = Vec::from_iter(views.filter(|view| view.share > 0.0 && is_told(view)));
    views.sort_by(|a, b| b.share.total_cmp(&a.share));
    views
}

/// The most read articles and the newest that the request may see, each once.
fn in_the_news(query: &Query<'_>) -> Vec<Slot> {
    let scales = [scale::HOUR, scale::DAY, scale::WEEK].into_iter();
    let leaders = scales.flat_map(|scale| query.crowd.counts.leaders(scale));
    let mut slots = Vec::from_iter(leaders.chain(query.eligible().newest_first().take(NEWEST_ARTICLES)));
    slots.retain(|&slot| query.corpus.get(slot).is_some_and(|document| query.may_tell_of(document)));
    slots.sort_unstable();
    slots.dedup();
    slots
}

/// Tells a request a word only if it is found in an article that the request may learn of.
struct Wording<'q, 'a> {
    query: &'q Query<'a>,
    /// For the terms that the index cannot vouch for, as it has only live articles' heaviest.
    sampled: OnceCell<HashSet<Term>>,
}

impl<'q, 'a> Wording<'q, 'a> {
    fn new(query: &'q Query<'a>) -> Self {
        Self { query, sampled: OnceCell::new() }
    }

    /// The first few of `terms` that may be told.
    fn words(&self, terms: Vec<(Term, f32)>) -> Vec<String> {
        let public = terms.into_iter().filter(|&(term, _)| self.may_tell(term));
        self.query.corpus.forms(public).take(WORDS).collect()
    }

    fn may_tell(&self, term: Term) -> bool {
        let corpus = self.query.corpus;
        corpus.index.postings(term).iter().any(|&(slot, _)| self.query.may_tell_of(&corpus[slot]))
            || self.sampled.get_or_init(|| self.sample()).contains(&term)
    }

    /// The terms of what is in the news, and of the articles that the reader's interests come from.
    fn sample(&self) -> HashSet<Term> {
        let query = self.query;
        let met = query.persona.feedback().filter_map(|feedback| feedback.document);
        let known = met.filter(|document| query.may_tell_of(document));
        let documents = known.chain(in_the_news(query).into_iter().map(|slot| &query.corpus[slot]));
        documents.flat_map(|document| document.vector.iter().map(|&(term, _)| term)).collect()
    }
}

fn shares(weights: &[f32]) -> Vec<f32> {
    let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    weights.iter().map(|weight| weight / total).collect()
}
