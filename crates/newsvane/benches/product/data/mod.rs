//! A made-up news site. All of it follows from fixed seeds and the time at which it ends.

mod articles;
mod events;
mod log;
mod random;
mod size;
mod words;

use newsvane_records::Timestamp;

pub use self::articles::{LONG_ARTICLE, article_id};
pub use self::events::{EXPERIMENT, HEAVY_READER, REGULARS, reader_id};
pub use self::log::Log;
pub use self::random::{Random, Stream, zipf};
pub use self::size::Size;
use self::words::Vocabulary;

const DAY: f64 = 86_400.0;
/// Articles are published evenly over this time, so a tenth of them in the 30 days that keep one live.
const SPAN: f64 = 300.0 * DAY;
/// Every third is in Chinese.
const TOPICS: u64 = 60;

pub struct World {
    pub size: Size,
    pub end: Timestamp,
    english: Vocabulary,
    chinese: Vocabulary,
}

impl World {
    pub fn new(size: Size, end: Timestamp) -> Self {
        Self { size, end, english: Vocabulary::english(), chinese: Vocabulary::chinese() }
    }

    pub fn vocabulary(&self, topic: u64) -> &Vocabulary {
        if topic.is_multiple_of(3) { &self.chinese } else { &self.english }
    }
}
