//! A reader's events as the cache holds them.

use std::sync::Arc;

use newsvane_records::{Action, Kind, Timestamp};

use super::Reader;
use crate::corpus::ArticleKey;

/// Up to this many actions are kept as they came, and folded whenever they are needed.
const FEW: usize = 28;

/// Most readers of a news site come for an article or two. Their actions take a quarter of the memory that a
/// folded [`Reader`] does.
pub(super) enum History {
    Few(Box<[Packed]>),
    Folded(Arc<Reader>),
}

/// An action, with its kind and whether it named a list in the low bits of its time.
#[derive(Clone, Copy)]
pub(super) struct Packed {
    article: ArticleKey,
    rest: i64,
}

impl History {
    /// From actions that are oldest first.
    pub fn of(actions: &[Action]) -> Self {
        if actions.len() <= FEW {
            Self::Few(actions.iter().map(Packed::new).collect())
        } else {
            Self::Folded(Arc::new(Reader::of(actions.iter().copied())))
        }
    }

    /// The number of interactions, or at least not fewer.
    pub fn len(&self) -> usize {
        match self {
            Self::Few(actions) => actions.len(),
            Self::Folded(reader) => reader.interactions().len(),
        }
    }

    pub fn reader(&self) -> Arc<Reader> {
        match self {
            Self::Few(actions) => Arc::new(Reader::of(actions.iter().map(Packed::action))),
            Self::Folded(reader) => reader.clone(),
        }
    }

    pub fn record(&mut self, action: &Action) {
        match self {
            Self::Few(actions) if actions.len() < FEW => {
                *actions = [actions, &[Packed::new(action)][..]].concat().into()
            }
            Self::Few(actions) => {
                *self =
                    Self::Folded(Arc::new(Reader::of(actions.iter().map(Packed::action).chain([*action]))))
            }
            Self::Folded(reader) => Arc::make_mut(reader).record(action),
        }
    }
}

impl Packed {
    fn new(action: &Action) -> Self {
        let kind = Kind::ALL.iter().take_while(|&&kind| kind != action.kind).count() as i64;
        Self {
            article: action.article,
            rest: action.time.millis() << 8 | kind << 1 | i64::from(action.is_listed),
        }
    }

    fn action(&self) -> Action {
        Action {
            article: self.article,
            kind: Kind::ALL[usize::from(self.rest as u8 >> 1)],
            time: Timestamp::from_millis(self.rest >> 8),
            is_listed: self.rest & 1 == 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_action_comes_back_from_being_packed() {
        for (kind, time) in
            Kind::ALL.into_iter().flat_map(|kind| [Timestamp::MIN, Timestamp::MAX].map(|time| (kind, time)))
        {
            for action in [false, true].map(|is_listed| Action { article: u64::MAX, kind, time, is_listed }) {
                assert_eq!(Packed::new(&action).action(), action);
            }
        }
    }
}
