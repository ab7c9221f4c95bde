//! Explaining: each item says why it is there, and says only what the evidence bears out.

use newsvane_text::Term;

use super::Query;
use crate::corpus::{Document, Slot};
use crate::crowd::scale;
use crate::excerpt::{self, excerpt};
use crate::math::{DAY, best};
use crate::profile::{Affinities, Matcher, TermSum};
use crate::{Contribution, Method, Reason, ReasonCode, Signal};

const WORDS_IN_A_REASON: usize = 3;
/// Below this cosine, two texts have no more in common than chance gives.
const SIMILAR: f32 = 0.1;
/// It takes more than one reader to make a trend.
const CROWD: f32 = 1.5;

impl Query<'_> {
    /// The reason for an item: for `blend`, that of the signal that added most and has something to show for it.
    pub(super) fn reason(&self, slot: Slot, contributions: &[Contribution]) -> Reason {
        let own = match self.request.method {
            _ if self.boosts().any(|(boosted, factor)| boosted == slot && factor > 1.0) => {
                Some(ReasonCode::Editors.into())
            }
            // A lone candidate is its own average, so no signal adds to it.
            Method::Blend if contributions.is_empty() => self.reason_of(Signal::Words, slot),
            Method::Blend => {
                let helping = contributions.iter().take_while(|contribution| contribution.value > 0.0);
                helping.into_iter().find_map(|contribution| self.reason_of(contribution.signal, slot))
            }
            Method::Mtt => self.tracked(self.persona.interests(), slot),
            Method::MttStatic => self.tracked(self.persona.static_interests(), slot),
            Method::Rocchio => self.shared_words(self.persona.rocchio(), slot),
            Method::Lda => self.topic(slot, 0.0),
            Method::LdaCf => self
                .votes()
                .get(slot)
                .is_some()
                .then(|| self.topic(slot, 0.3).unwrap_or(ReasonCode::Neighbours.into())),
            Method::CoRead => self.co_read(slot),
            Method::Trending => None,
            Method::Newest => Some(self.novelty(slot).unwrap_or(ReasonCode::More.into())),
        };
        own.or_else(|| self.popularity(slot, 0.0))
            .or_else(|| self.novelty(slot))
            .unwrap_or(ReasonCode::More.into())
    }

    fn reason_of(&self, signal: Signal, slot: Slot) -> Option<Reason> {
        let (document, habits) = (&self.corpus[slot], self.persona.habits());
        match signal {
            Signal::Trending => self.popularity(slot, CROWD),
            Signal::ClickRate => {
                let clicks = self.crowd.counts.of(slot).clicks[scale::WEEK] * self.fading[scale::WEEK];
                (clicks >= CROWD).then(|| ReasonCode::OftenChosen.into())
            }
            Signal::Freshness => self.novelty(slot),
            Signal::CoRead => self.co_read(slot),
            Signal::Words => {
                let like_last = self
                    .persona
                    .last_liked()
                    .and_then(|last| self.similar(last.document?, slot, 2.0 * SIMILAR));
                like_last.or_else(|| self.shared_words(&self.persona.words().many_reads, slot))
            }
            Signal::Meaning => self.similar(self.closest_read(document)?, slot, 2.0 * SIMILAR),
            Signal::Interests => self.tracked(self.persona.interests(), slot),
            Signal::Personal => {
                self.interest_in(self.persona.personal()?.shared(&document.vector, WORDS_IN_A_REASON))
            }
            Signal::Category => {
                habit(ReasonCode::Category, &habits.categories[0], document.article.categories.first()?)
            }
            Signal::Source => habit(
                ReasonCode::Source,
                &habits.sources,
                self.viewer.source_of(&document.article, &document.feeds)?,
            ),
            Signal::Audience | Signal::Seen | Signal::Topics | Signal::Occasion => None,
        }
    }

    pub(super) fn similar(&self, to: &Document, slot: Slot, least_cosine: f32) -> Option<Reason> {
        let is_similar = self.corpus.likeness(to, &self.corpus[slot]) > least_cosine;
        is_similar.then(|| self.naming(ReasonCode::Similar, to))?
    }

    /// The one of the reader's last reads that is closest in meaning, unless they have since disliked it.
    fn closest_read(&self, to: &Document) -> Option<&Document> {
        let sketch = to.meaning.as_ref()?.sketch;
        let reads = self.recent_reads.iter().filter_map(|read| read.document);
        let liked =
            reads.filter(|read| self.reader.interaction(read.key).is_some_and(|met| !met.is_refused()));
        let alike = liked.filter_map(|read| Some((read, read.meaning.as_ref()?.sketch.likeness(sketch))));
        alike.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(read, _)| read)
    }

    pub(super) fn co_read(&self, slot: Slot) -> Option<Reason> {
        match self.covisited().followed_on_from(slot) {
            Some(last) => self.naming(ReasonCode::ReadNext, last),
            None => self.naming(ReasonCode::ReadTogether, self.covisited().anchor(slot)?),
        }
    }

    /// A reason that names an article, unless that may not be shown.
    fn naming(&self, code: ReasonCode, document: &Document) -> Option<Reason> {
        let article = self.may_tell_of(document).then_some(&document.article)?;
        Some(Reason::about(code, vec![article.title.as_deref().unwrap_or(&article.id).to_owned()]))
    }

    fn tracked(&self, matcher: &Matcher, slot: Slot) -> Option<Reason> {
        let best = matcher.best_match(&self.corpus[slot].vector).filter(|best| best.score > 0.0)?;
        self.shared_words(&matcher.interests.all[best.interest].vector, slot)
    }

    fn shared_words(&self, sum: &TermSum, slot: Slot) -> Option<Reason> {
        self.interest_in(sum.shared(&self.corpus[slot].vector, WORDS_IN_A_REASON))
    }

    fn interest_in(&self, terms: Vec<(Term, f32)>) -> Option<Reason> {
        let words: Vec<String> = self.corpus.forms(terms).collect();
        (!words.is_empty()).then(|| Reason::about(ReasonCode::Interest, words))
    }

    /// Names the topic that the reader and the article share most, by the article's own words in it.
    fn topic(&self, slot: Slot, least_fit: f32) -> Option<Reason> {
        let (model, document) = (self.models.topics.model.as_ref()?, &self.corpus[slot]);
        let interest = self.persona.topic_interest();
        let shared =
            |mix: &[f32]| best(interest.iter().zip(mix).map(|(ours, its)| ours * its).enumerate(), 1).pop();
        let (topic, _) = model.with_mix(document, shared).filter(|_| self.topic_fit(slot) > least_fit)?;
        let own_words =
            model.top_words(topic).iter().copied().filter(|&(term, _)| document.vector.weight(term) > 0.0);
        let words: Vec<String> = self.corpus.forms(own_words).take(WORDS_IN_A_REASON).collect();
        (!words.is_empty()).then(|| Reason::about(ReasonCode::Topic, words))
    }

    fn popularity(&self, slot: Slot, least_reads: f32) -> Option<Reason> {
        let reads = self.reads(slot);
        let is_current = self.request.now.seconds_since(self.moment) < DAY;
        if is_current && reads[scale::HOUR] >= least_reads.max(0.5) {
            Some(ReasonCode::Trending.into())
        } else {
            (reads[scale::WEEK] > least_reads).then(|| ReasonCode::Popular.into())
        }
    }

    fn novelty(&self, slot: Slot) -> Option<Reason> {
        (self.request.now.seconds_since(self.corpus[slot].date) < 2.0 * DAY).then(|| ReasonCode::New.into())
    }
}

fn habit(code: ReasonCode, affinities: &Affinities, name: &str) -> Option<Reason> {
    (affinities.toward(Term::of(name))?.reads > 0.0)
        .then(|| Reason::about(code, vec![excerpt(name, excerpt::TITLE)]))
}
