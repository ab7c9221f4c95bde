use std::cmp::Reverse;

use foldhash::HashMap;
use newsvane_records::Timestamp;
use newsvane_topics::{Corpus, Parameters};

use super::model::Lexicon;
use super::neighbours::Neighbours;
use super::{Drift, TopicModel, Window};
use crate::corpus::Document;
use crate::crowd::LoggedRead;
use crate::{ArticleKey, ReaderKey, Settings, State, Tokens};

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

#[derive(Clone, Copy)]
struct Read<'a> {
    time: Timestamp,
    reader: ReaderKey,
    article: &'a Document,
}

impl TopicFit {
    pub fn new(state: &State, settings: &Settings) -> Self {
        let (seed, settings, articles) = (settings.seed, &settings.lda, &state.corpus);
        let drift = Drift::new(settings);
        let live = |&LoggedRead { time, reader, article }: &LoggedRead| {
            Some(Read { time, reader, article: articles.find(article)? })
        };
        let mut reads = Vec::from_iter(state.crowd.reads.iter().filter_map(live));
        reads.sort_unstable_by_key(|read| Reverse((read.time, read.reader, read.article.key)));
        let has_text = |document: &Document| !document.vector.is_empty();
        let is_mostly_text = 2 * reads.iter().filter(|read| has_text(read.article)).count() >= reads.len();
        let tokens = if is_mostly_text { settings.tokens } else { Tokens::Articles };
        let mut lexicon = Lexicon::new(tokens, settings.words_per_article);

        let mut numbered: HashMap<ArticleKey, Vec<u32>> = HashMap::default();
        let mut total = 0;
        let within_budget = reads.iter().take_while(|read| {
            total += numbered.entry(read.article.key).or_insert_with(|| lexicon.number(read.article)).len();
            total <= settings.max_tokens
        });
        let kept = within_budget.count();
        reads.truncate(kept);
        reads.retain(|read| !numbered[&read.article.key].is_empty());
        reads.sort_by_key(|read| read.reader);

        let (mut corpus, mut windows) = (Corpus::new(), Vec::new());
        for window in
            reads.chunk_by(|a, b| a.reader == b.reader && drift.window_of(a.time) == drift.window_of(b.time))
        {
            corpus.push(window.iter().flat_map(|read| &numbered[&read.article.key]).copied());
            windows.push(Owned {
                reader: window[0].reader,
                number: drift.window_of(window[0].time),
                reads: window.len(),
            });
        }
        if windows.len() < MIN_WINDOWS && tokens == Tokens::Words {
            let budget = corpus.tokens() + MAX_STAND_IN_TOKENS;
            let newest = articles.index.newest_first().map(|slot| &articles[slot]);
            for document in newest.filter(|document| document.is_out(state.clock) && has_text(document)) {
                if corpus.tokens() >= budget {
                    break;
                }
                corpus.push(lexicon.number(document));
            }
        }
        let (topics, alpha, beta, iterations) =
            (settings.topics, settings.alpha, settings.beta, settings.iterations);
        let parameters = Parameters { topics, alpha, beta, iterations, threads: 1, seed };
        Self { corpus, windows, lexicon, parameters, drift }
    }

    /// The model and its readers, unless there is nothing to fit it on.
    pub fn run(self) -> Option<(TopicModel, Neighbours)> {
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
        Some((TopicModel::new(fit.into_model(), self.lexicon), neighbours))
    }
}
