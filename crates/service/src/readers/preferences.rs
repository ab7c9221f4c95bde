use newsvane_records::{Id, Keywords, Preferences, Timestamp};
use newsvane_store::{View, Writer};
use serde::Deserialize;
use utoipa::ToSchema;

use super::Readers;
use crate::access::invited::refuse_onlooker;
use crate::error::at_most;
use crate::{ActingFor, Error, Result, choice_kinds};

/// The most entries in each part of a reader's preferences.
const ENTRIES: usize = 200;
const WORDS: usize = 50;
const WORD_BYTES: usize = 200;

/// Changes to a reader's preferences. A subject is a list of words, such as an interest's or a topic's.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(examples(json!({"follow": [["solar", "power"]], "mute": [["football"]]})))]
pub struct PreferenceChanges {
    /// Subjects to start from, as if an article with these words had just been read.
    pub follow: Vec<Vec<String>>,
    /// Subjects to stop following.
    pub unfollow: Vec<Vec<String>>,
    /// Subjects not to offer.
    pub mute: Vec<Vec<String>>,
    /// Subjects to offer again.
    pub unmute: Vec<Vec<String>>,
    /// Interests to delete: what has been read about these so far no longer counts.
    pub forget: Vec<Vec<String>>,
    /// Sources not to offer.
    pub mute_sources: Vec<String>,
    /// Sources to offer again.
    pub unmute_sources: Vec<String>,
}

impl Readers {
    /// What a reader has chosen, which for an unknown reader is nothing.
    pub fn preferences(&self, reader: &ActingFor) -> Result<Preferences> {
        let view = self.node.read()?;
        refuse_onlooker(&view, reader)?;
        stored(&view, reader.id())
    }

    /// Changes a reader's preferences, and gives them as they then are.
    pub fn change_preferences(&self, reader: &ActingFor, changes: PreferenceChanges) -> Result<Preferences> {
        changes.check()?;
        let now = self.node.now();
        self.node.write_with(reader.pass(), |writer| {
            refuse_onlooker(writer, reader)?;
            let reader = reader.id();
            let mut preferences = stored(writer, reader)?;
            changes.apply(&mut preferences, now);
            check(&preferences)?;
            save(writer, reader, &preferences)?;
            Ok(preferences)
        })
    }
}

impl PreferenceChanges {
    fn check(&self) -> Result<()> {
        let Self { follow, unfollow, mute, unmute, forget, mute_sources, unmute_sources } = self;
        for (field, subjects) in [
            ("follow", follow),
            ("unfollow", unfollow),
            ("mute", mute),
            ("unmute", unmute),
            ("forget", forget),
        ] {
            at_most(ENTRIES, "subjects", subjects.len(), Some(field))?;
            for words in subjects {
                if words.iter().all(|word| word.trim().is_empty()) {
                    return Err(Error::invalid(field, "a subject needs at least one word"));
                }
                check_texts(field, words, WORDS, WORD_BYTES)?;
            }
        }
        check_texts("mute_sources", mute_sources, ENTRIES, Id::MAX_BYTES)?;
        check_texts("unmute_sources", unmute_sources, ENTRIES, Id::MAX_BYTES)
    }

    fn apply(self, preferences: &mut Preferences, time: Timestamp) {
        let edit = |list: &mut Vec<Keywords>, add: Vec<Vec<String>>, remove: &[Vec<String>]| {
            list.retain(|subject| !remove.iter().any(|words| is_same(words, &subject.words)));
            add.into_iter().for_each(|words| put(list, Keywords { words, time }));
        };
        edit(&mut preferences.followed, self.follow, &self.unfollow);
        edit(&mut preferences.muted, self.mute, &self.unmute);
        edit(&mut preferences.forgotten, self.forget, &[]);
        preferences.muted_sources.retain(|source| !self.unmute_sources.contains(source));
        add_sources(preferences, self.mute_sources);
    }
}

pub(crate) fn stored(view: &View, reader: &Id) -> Result<Preferences> {
    Ok(view.reader_choice(reader, choice_kinds::PREFERENCES)?.unwrap_or_default())
}

fn save(writer: &mut Writer, reader: &Id, preferences: &Preferences) -> Result<()> {
    let chosen = Some(preferences).filter(|&preferences| *preferences != Preferences::default());
    // Choosing nothing must not store the id of a reader who is unknown.
    if chosen.is_some() || writer.knows_reader(reader)? {
        writer.set_reader_choice(reader, choice_kinds::PREFERENCES, chosen)?;
    }
    Ok(())
}

/// Adds a visitor's preferences to an account's. Past the limit, the account's own are the ones kept.
pub(super) fn merge(writer: &mut Writer, visitor: &Id, account: &Id) -> Result<()> {
    let (from, mut to) = (stored(writer, visitor)?, stored(writer, account)?);
    for (list, subjects) in
        [(&mut to.followed, from.followed), (&mut to.muted, from.muted), (&mut to.forgotten, from.forgotten)]
    {
        subjects.into_iter().for_each(|subject| put(list, subject));
        list.truncate(ENTRIES);
    }
    add_sources(&mut to, from.muted_sources);
    to.muted_sources.truncate(ENTRIES);
    save(writer, account, &to)
}

/// Adds a subject, or renews it if it is there.
fn put(list: &mut Vec<Keywords>, subject: Keywords) {
    match list.iter_mut().find(|listed| is_same(&listed.words, &subject.words)) {
        Some(listed) => listed.time = listed.time.max(subject.time),
        None => list.push(subject),
    }
}

fn add_sources(preferences: &mut Preferences, sources: Vec<String>) {
    for source in sources {
        if !preferences.muted_sources.contains(&source) {
            preferences.muted_sources.push(source);
        }
    }
}

fn is_same(some: &[String], others: &[String]) -> bool {
    some.iter().all(|word| others.contains(word)) && others.iter().all(|word| some.contains(word))
}

fn check_texts(field: &str, texts: &[String], count: usize, bytes: usize) -> Result<()> {
    at_most(count, "entries", texts.len(), Some(field))?;
    at_most(bytes, "bytes an entry", texts.iter().map(String::len).max().unwrap_or(0), Some(field))
}

fn check(preferences: &Preferences) -> Result<()> {
    let Preferences { followed, muted, forgotten, muted_sources } = preferences;
    [
        ("follow", followed.len()),
        ("mute", muted.len()),
        ("forget", forgotten.len()),
        ("mute_sources", muted_sources.len()),
    ]
    .into_iter()
    .try_for_each(|(field, count)| at_most(ENTRIES, "entries a reader", count, Some(field)))
}
