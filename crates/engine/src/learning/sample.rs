//! From a sampled event to features, as they stood just before it and as its reader could have been served.

use std::sync::Arc;

use newsvane_records::{Id, Timestamp};

use super::Objective;
use super::trainer::{Candidates, ShownList};
use crate::corpus::Slot;
use crate::inputs::{Loader, Needs};
use crate::pipeline::{Query, features, retrieve};
use crate::readers::Known;
use crate::{ArticleKey, Engine, Method, Request, Source, State, Variant};

pub(crate) enum Sample {
    /// A read that no list led to.
    Read { moment: Moment, article: ArticleKey },
    /// A list, or a further part of one.
    Impressions { moment: Moment, list: u64, articles: Vec<ArticleKey>, is_first_part: bool },
    /// What came of a list.
    Outcome { list: u64, clicked: Vec<ArticleKey> },
}

/// The state and a reader just before one of their events.
pub(crate) struct Moment {
    pub state: Arc<State>,
    pub known: Known,
    pub reader: Option<Id>,
    pub time: Timestamp,
}

impl Sample {
    pub fn teach<S: Source>(self, engine: &Engine, variant: &Variant, source: &S) -> Result<(), S::Error> {
        let loader = Loader { engine, variant, source, is_lenient: false };
        match self {
            Self::Read { moment, article } => moment.query(&loader, &[], |query| {
                let slots = retrieve(query);
                if let Some(read) = slots.iter().position(|&slot| query.corpus[slot].key == article) {
                    let table = features::table(query, &slots);
                    variant.trainer.lock().learn(Objective::Reads, &table, |item| item == read);
                }
            }),
            Self::Impressions { moment, list, articles, is_first_part } => {
                moment.query(&loader, &articles, |query| {
                    let known = articles.iter().filter_map(|&key| query.corpus.slot(key));
                    let slots = Vec::from_iter(known.filter(|&slot| query.corpus.get(slot).is_some()));
                    let (shown, rows) = (keys(query, &slots), features::rows(query, &slots));
                    if is_first_part {
                        let slots = retrieve(query);
                        let table = features::table(query, &slots);
                        let candidates = Candidates { articles: keys(query, &slots), table };
                        variant.trainer.lock().open_list(list, ShownList { shown, rows, candidates });
                    } else {
                        variant.trainer.lock().extend_list(list, &shown, &rows);
                    }
                })
            }
            Self::Outcome { list, clicked } => {
                variant.trainer.lock().close_list(list, &clicked);
                Ok(())
            }
        }
    }
}

impl Moment {
    fn query<S: Source>(
        self,
        loader: &Loader<'_, S>,
        articles: &[ArticleKey],
        work: impl FnOnce(&Query<'_>),
    ) -> Result<(), S::Error> {
        let Self { state, mut known, reader, time } = self;
        if let Some(id) = reader.as_ref().filter(|_| !known.knows_choices) {
            known.choices = loader.source.choices(id)?.shared();
        }
        let request = Request { reader, ..Request::new(Method::Blend, time) };
        let inputs = loader.load_at(state, known, &request, Needs { articles, whole_history: false })?;
        work(&Query::new(&inputs, &request));
        Ok(())
    }
}

fn keys(query: &Query<'_>, slots: &[Slot]) -> Vec<ArticleKey> {
    slots.iter().map(|&slot| query.corpus[slot].key).collect()
}
