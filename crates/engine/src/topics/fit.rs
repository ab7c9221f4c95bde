use std::cmp::Reverse;

use foldhash::HashMap;
use newsvane_records::Timestamp;
use newsvane_topics::{Corpus, Parameters};

use super::model::Lexicon;
use super::neighbours::Neighbours;
use super::{Drift, TopicModel, Window};
use crate::catalogue::Slot;
use crate::readers::ReaderKey;
use crate::{Engine, Tokens};

/// With fewer windows than this, articles stand in as documents: a lone reader's few windows would make poor topics.
const MIN_WINDOWS: usize = 500;
const MAX_STAND_IN_TOKENS: usize = 60_000;

/// A corpus of (reader, window) documents, ready to be fitted.
pub(crate) struct TopicFit {
    corpus: Corpus,
    /// Whose window each document is, by reader and then latest first. Any documents after these are articles.
    windows: Vec<Owned>,
    lexicon: Lexicon,
    parameters: Parameters,
    drift: Drift,
}

struct Owned {
    reader: ReaderKey,
    number: i64,
    reads: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Read {
    time: Timestamp,
    reader: ReaderKey,
    article: Slot,
}

impl TopicFit {
    pub fn new(engine: &Engine) -> Self {
        let (settings, catalogue) = (&engine.settings.lda, &engine.catalogue);
        let drift = Drift::new(settings);
        let mut reads = latest_reads(engine);
        let has_text = |slot: Slot| !catalogue[slot].vector.is_empty();
        let is_mostly_text = 2 * reads.iter().filter(|read| has_text(read.article)).count() >= reads.len();
        let tokens = if is_mostly_text { settings.tokens } else { Tokens::Articles };
        let mut lexicon = Lexicon::new(tokens, settings.words_per_article);

        let mut numbered: HashMap<Slot, Vec<u32>> = HashMap::default();
        let mut total = 0;
        let within_budget = reads.iter().take_while(|read| {
            total += numbered
                .entry(read.article)
                .or_insert_with(|| lexicon.number(&catalogue[read.article]))
                .len();
            total <= settings.max_tokens
        });
        let kept = within_budget.count();
        reads.truncate(kept);
        reads.retain(|read| !numbered[&read.article].is_empty());
        reads.sort_by_key(|read| read.reader);

        let (mut corpus, mut windows) = (Corpus::new(), Vec::new());
        for window in
            reads.chunk_by(|a, b| a.reader == b.reader && drift.window_of(a.time) == drift.window_of(b.time))
        {
            corpus.push(window.iter().flat_map(|read| &numbered[&read.article]).copied());
            windows.push(Owned {
                reader: window[0].reader,
                number: drift.window_of(window[0].time),
                reads: window.len(),
            });
        }
        if windows.len() < MIN_WINDOWS && tokens == Tokens::Words {
            let budget = corpus.tokens() + MAX_STAND_IN_TOKENS;
            let mut articles = catalogue
                .index
                .newest_first()
                .filter(|&slot| catalogue[slot].is_visible(engine.clock) && has_text(slot));
            while let Some(slot) = articles.next().filter(|_| corpus.tokens() < budget) {
                corpus.push(lexicon.number(&catalogue[slot]));
            }
        }
        let (topics, alpha, beta, iterations) =
            (settings.topics, settings.alpha, settings.beta, settings.iterations);
        let parameters =
            Parameters { topics, alpha, beta, iterations, threads: 1, seed: engine.settings.seed };
        Self { corpus, windows, lexicon, parameters, drift }
    }

    /// The model, unless there is nothing to fit it on.
    pub fn run(self) -> Option<TopicModel> {
        if self.corpus.tokens() == 0 {
            return None;
        }
        let fit = newsvane_topics::fit(&self.corpus, &self.parameters, |_| {}).ok()?;
        let documents: Vec<_> = self.windows.iter().enumerate().collect();
        // One read leaves nothing to recommend to a reader who is alike for having read the same.
        let readers = documents
            .chunk_by(|a, b| a.1.reader == b.1.reader)
            .filter(|own| own.len() > 1 || own[0].1.reads > 1);
        let interests = readers.map(|own| {
            let window = |&(document, owned): &(usize, &Owned)| Window {
                number: owned.number,
                mix: fit.document_mix(document),
            };
            (own[0].1.reader, self.drift.interest(&own.iter().map(window).collect::<Vec<_>>()))
        });
        let neighbours = Neighbours::new(self.parameters.topics, interests);
        Some(TopicModel::new(fit.into_model(), self.lexicon, neighbours))
    }
}

/// As many reads as could fit in a corpus, latest first, without those of crawlers.
fn latest_reads(engine: &Engine) -> Vec<Read> {
    let most = engine.settings.lda.max_tokens;
    let (mut reads, mut horizon): (Vec<Read>, _) = (Vec::new(), Timestamp::MIN);
    let cut = |reads: &mut Vec<Read>| {
        let dropped = (reads.len() > most)
            .then(|| reads.select_nth_unstable_by_key(most, |&read| Reverse(read)).1.time);
        reads.truncate(most);
        dropped.unwrap_or(Timestamp::MIN)
    };
    for (key, reader) in engine.readers.iter() {
        if reader.last_active >= horizon && engine.crowd.weight_of(reader, reader.last_active) > 0.1 {
            let read = reader.contacts().iter().filter(|contact| contact.is_read && contact.time >= horizon);
            reads.extend(read.map(|contact| Read {
                time: contact.time,
                reader: key,
                article: contact.article,
            }));
        }
        if reads.len() / 2 > most {
            horizon = cut(&mut reads);
        }
    }
    cut(&mut reads);
    reads.sort_unstable_by_key(|&read| Reverse(read));
    reads
}
