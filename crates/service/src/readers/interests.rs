use newsvane_engine::{InterestView, ReaderView, Request, WindowView};
use newsvane_records::{Id, Preferences};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Readers, preferences};
use crate::access::invited::refuse_onlooker;
use crate::{ActingFor, Method, Result};

/// What has been learnt of a reader, and what they have chosen.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Profile {
    /// The reader's id.
    pub reader: Id,
    /// The number of distinct articles read.
    pub reads: u32,
    /// The tracked interests, strongest first.
    pub interests: Vec<InterestView>,
    /// The share of each topic expected next, by the topic's number.
    pub topic_mix: Vec<f32>,
    /// The topic mix window by window, oldest first.
    pub windows: Vec<WindowView>,
    /// What they follow, have muted and have had forgotten.
    pub preferences: Preferences,
}

impl Readers {
    /// A reader's interests and their drift, if anything is known of them.
    pub fn profile(&self, reader: &ActingFor) -> Result<Option<Profile>> {
        refuse_onlooker(&self.node.read()?, reader)?;
        let request = self.request_about(reader);
        let view = self.node.answer_afresh(None, &request, |answers| answers.interests(&request))?;
        let preferences = preferences::stored(&self.node.read()?, reader.id())?;
        Ok(view.map(|ReaderView { reads, interests, topic_mix, windows }| Profile {
            reader: reader.id().clone(),
            reads,
            interests,
            topic_mix,
            windows,
            preferences,
        }))
    }

    /// Whether there is nothing yet to make a reader's lists personal.
    pub fn is_newcomer(&self, reader: &ActingFor) -> Result<bool> {
        let request = self.request_about(reader);
        self.node.answer_afresh(None, &request, |answers| answers.is_newcomer(&request))
    }

    fn request_about(&self, reader: &ActingFor) -> Request {
        Request { reader: Some(reader.id().clone()), ..Request::new(Method::default(), self.node.now()) }
    }
}
