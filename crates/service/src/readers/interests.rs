use newsvane_engine::{InterestView, ReaderView, Request, WindowView};
use newsvane_records::{Id, Preferences, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Error, Method, Result, Service};

/// What has been learnt of a reader, and what they have chosen.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Profile {
    /// The reader's id.
    pub reader: Id,
    /// The number of distinct articles read.
    pub reads: u32,
    /// The tracked interests, strongest first.
    pub interests: Vec<Interest>,
    /// The share of each topic expected next, by the topic's number.
    pub topic_mix: Vec<f32>,
    /// The topic mix window by window, oldest first.
    pub windows: Vec<Window>,
    /// What they follow, have muted and have had forgotten.
    pub preferences: Preferences,
}

/// One tracked interest.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Interest {
    /// Its heaviest words. Send them to mute or forget it.
    pub words: Vec<String>,
    /// Its weight in the reader's lists, from 0 to 1.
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
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Window {
    /// When it began.
    pub start: Timestamp,
    /// The share of each topic, by the topic's number.
    pub mix: Vec<f32>,
}

impl Service {
    /// A reader's interests and their drift.
    pub fn profile(&self, reader: &Id) -> Result<Profile> {
        let mut request =
            Request { reader: Some(reader.clone()), ..Request::new(Method::default(), self.now()) };
        let view = self.current_engine(&self.main, &mut request, &[])?.interests(&request);
        let ReaderView { reads, interests, topic_mix, windows } = view.ok_or(Error::NotFound("reader"))?;
        let interest = |InterestView { words, strength, hit_rate, reads, recommended, last_read }| Interest {
            words,
            strength,
            hit_rate,
            reads,
            recommended,
            last_read,
        };
        Ok(Profile {
            reader: reader.clone(),
            reads,
            interests: interests.into_iter().map(interest).collect(),
            topic_mix,
            windows: windows.into_iter().map(|WindowView { start, mix }| Window { start, mix }).collect(),
            preferences: request.preferences,
        })
    }
}
