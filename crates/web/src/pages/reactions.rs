//! What a reader does with a story, and what they had on screen.

use std::num::NonZeroU32;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use newsvane_records::{Id, Kind};
use newsvane_service::NewEvent;
use serde::Deserialize;

use crate::address::{Back, see};
use crate::failure::{Failure, Reply};
use crate::form::Posted;
use crate::visit::Visit;

#[derive(Deserialize)]
pub struct Reaction {
    article: Id,
    /// `save` or a kind of event, with `un` before it to take that back.
    action: String,
    list: Option<String>,
    placement: Option<String>,
    position: Option<NonZeroU32>,
    /// The script's name for the event, by which a retry is known.
    id: Option<Id>,
    /// The script sends none, as it stays on its page.
    back: Option<Back>,
}

#[derive(Deserialize)]
pub struct Shown {
    article: Vec<Id>,
    /// One for each article.
    #[serde(default)]
    position: Vec<NonZeroU32>,
    id: Option<Id>,
    list: Option<String>,
    placement: Option<String>,
}

pub async fn react(Posted(visit, reaction): Posted<Reaction>) -> Reply<Response> {
    let reply = reaction.back.as_ref().map_or(StatusCode::NO_CONTENT.into_response(), |back| see(&back.0));
    visit.run(|visit| apply(visit, reaction)).await?;
    Ok(reply)
}

pub async fn shown(Posted(visit, shown): Posted<Shown>) -> Reply<StatusCode> {
    visit.run(|visit| record(visit, Kind::Shown, shown)).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn apply(
    visit: &Visit,
    Reaction { article, action, list, placement, position, id, .. }: Reaction,
) -> Reply<()> {
    let (name, is_undone) = action.strip_prefix("un").map_or((&*action, false), |name| (name, true));
    if name == "save" {
        return Ok(visit.service.readers.set_saved(&visit.reader, &article, !is_undone)?);
    }
    let kind = name.parse().map_err(Failure::input)?;
    if is_undone {
        Ok(visit.service.events.retract(visit.reader.acting_for(), &article, kind)?)
    } else {
        record(
            visit,
            kind,
            Shown { article: vec![article], position: Vec::from_iter(position), id, list, placement },
        )
    }
}

fn record(visit: &Visit, kind: Kind, Shown { article, position, id, list, placement }: Shown) -> Reply<()> {
    let given = |text: Option<String>| text.filter(|text| !text.is_empty());
    let list: Option<Id> = given(list).map(|list| list.parse()).transpose().map_err(Failure::input)?;
    let placement = given(placement).map(Into::into);
    let event = |(index, article)| NewEvent {
        list: list.clone(),
        placement: placement.clone(),
        position: position.as_slice().get::<usize>(index).copied(),
        id: id.clone(),
        ..NewEvent::new(None, article, kind)
    };
    visit.service.events.add(&visit.caller, article.into_iter().enumerate().map(event).collect())?;
    Ok(())
}
