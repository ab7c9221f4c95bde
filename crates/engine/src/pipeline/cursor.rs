use std::fmt;
use std::str::FromStr;

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use newsvane_records::Timestamp;

use crate::corpus::DateKey;

/// After this many items, a list goes on by date. That keeps a cursor small however far it is followed.
const RANKED_DEPTH: usize = 300;
const MAX_CHARACTERS: usize = 32_000;

/// Where a page ended. It holds all that is needed to go on, so it works on any node and after a restart.
///
/// Scores move while a reader pages, so a position would repeat and skip. This names what was served instead.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// The keys of the articles or stories that were ranked and served, sorted.
    served: Vec<u64>,
    /// The last article that was served by date.
    dated: Option<DateKey>,
}

/// Text that is not a [`Cursor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not a cursor: send back the one that came with the last page")]
pub struct InvalidCursor;

impl Cursor {
    pub(super) fn has_served(&self, key: u64) -> bool {
        self.served.binary_search(&key).is_ok()
    }

    pub(super) fn served(&self) -> usize {
        self.served.len()
    }

    /// Where to go on from by date, once ranking is over.
    pub(super) fn dated_from(&self) -> Option<DateKey> {
        self.dated.or((self.served.len() >= RANKED_DEPTH).then_some((Timestamp::MAX, u64::MAX)))
    }

    pub(super) fn after_ranked(mut self, keys: impl Iterator<Item = u64>) -> Self {
        self.served.extend(keys);
        self.served.sort_unstable();
        self
    }

    pub(super) fn after_dated(self, last: DateKey) -> Self {
        Self { dated: Some(last), ..self }
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dated = self.dated.into_iter().flat_map(|(date, key)| [date.millis().cast_unsigned(), key]);
        let mut bytes = vec![u8::from(self.dated.is_some())];
        bytes.extend(dated.chain(self.served.iter().copied()).flat_map(u64::to_le_bytes));
        f.write_str(&URL_SAFE_NO_PAD.encode(bytes))
    }
}

impl FromStr for Cursor {
    type Err = InvalidCursor;

    fn from_str(text: &str) -> Result<Self, InvalidCursor> {
        let bytes = (text.len() <= MAX_CHARACTERS)
            .then(|| URL_SAFE_NO_PAD.decode(text).ok())
            .flatten()
            .ok_or(InvalidCursor)?;
        let (&is_dated, rest) = bytes.split_first().ok_or(InvalidCursor)?;
        let (numbers, []) = rest.as_chunks() else { return Err(InvalidCursor) };
        let numbers: Vec<u64> = numbers.iter().copied().map(u64::from_le_bytes).collect();
        let (dated, served) = match (is_dated, numbers.as_slice()) {
            (0, served) => (None, served),
            (1, [date, key, served @ ..]) => {
                (Some((Timestamp::from_millis(date.cast_signed()), *key)), served)
            }
            _ => return Err(InvalidCursor),
        };
        served.is_sorted().then(|| Self { served: served.to_vec(), dated }).ok_or(InvalidCursor)
    }
}
