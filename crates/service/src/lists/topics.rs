use newsvane_engine::{Item, TopicView};
use serde::Serialize;
use utoipa::ToSchema;

use super::Lists;
use super::item::{self, ListItem};
use crate::{Caller, Error, ListRequest, Result, Role};

const ITEMS: usize = 5;

/// The topics of the current model.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Topics {
    /// The largest first.
    pub topics: Vec<Topic>,
}

/// One topic. A refit numbers the topics anew, so follow or mute one by its words.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Topic {
    /// Its place in a reader's topic mixes.
    pub number: usize,
    /// Its likeliest words; none if the articles have no text.
    pub words: Vec<String>,
    /// Its share of what the model was fitted on.
    pub share: f32,
    /// Its share of the last hours' reads less its share of the week's: above zero, it is rising.
    pub trend: f32,
    /// Articles that are mostly about it.
    #[serde(serialize_with = "item::serialize_all")]
    #[schema(value_type = Vec<ListItem>)]
    pub items: Vec<Item>,
}

impl Lists {
    /// The topics in the news, each with a few articles that the caller's reader, if any, has not read.
    pub fn topics(&self, caller: &Caller) -> Result<Topics> {
        if *caller.role() == Role::Site {
            return Err(Error::Forbidden("this needs an admin key or a reader token"));
        }
        let mut request =
            ListRequest { count: Some(ITEMS), ..ListRequest::default() }.checked(caller, &self.limits)?;
        request.now = self.node.now();
        let views = self.node.answer(None, &request, |answers| answers.topics(&request))?.value;
        let topic =
            |TopicView { number, words, share, trend, items }| Topic { number, words, share, trend, items };
        Ok(Topics { topics: views.into_iter().map(topic).collect() })
    }
}
