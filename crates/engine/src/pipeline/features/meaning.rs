//! How close an article's meaning is to the reader's.

use fearless_simd::{Level, dispatch};

use super::{Columns, Group, Query, log};
use crate::Signal;
use crate::crowd::ColdStart;
use crate::meaning::{Direction, Meaning, Sketch};

pub(super) const MEANING: Group = Group {
    signal: Signal::Meaning,
    features: &[
        ("last-read", 0.2),
        ("recent-reads", 0.4),
        ("many-reads", 0.4),
        ("passed-over", -0.2),
        ("closest-theme", 0.4),
        ("theme-share", 0.0),
        ("closest-read", 0.0),
        ("attention-to-reads", 0.0),
        ("attention-to-skips", 0.0),
        ("cold-start-weekly-reads", 0.0),
        ("cold-start-recent-reads", 0.0),
        ("cold-start-click-lift", 0.0),
    ],
    fill: meaning,
};

/// Brings cosines to about unit size.
const SCALE: f32 = 4.0;

fn meaning(query: &Query<'_>, columns: Columns<'_>) {
    if !query.corpus.space.is_empty() {
        dispatch!(Level::new(), _simd => fill(query, columns));
    }
}

/// Everything is inlined, to be compiled for each instruction set.
#[inline(always)]
fn fill(query: &Query<'_>, columns: Columns<'_>) {
    let (space, meanings, directions) =
        (&query.corpus.space, query.persona.meanings(), query.persona.directions());
    let last = query.persona.last_liked().and_then(|last| space.direction_of(last.meaning?));
    columns.fill_known(
        #[inline(always)]
        |slot, document| {
            let meaning = document.meaning.as_deref()?;
            let (theme, share) = closest_theme(&directions.themes, meaning);
            let (closest_read, to_reads) = attention(&meanings.reads, meaning.sketch);
            let ColdStart { weekly_reads, recent_reads, click_lift } =
                query.crowd.counts.of(slot).prior_by_meaning;
            Some([
                closeness(last.as_ref(), meaning),
                closeness(directions.recent_reads.as_ref(), meaning),
                closeness(directions.many_reads.as_ref(), meaning),
                closeness(directions.passed_over.as_ref(), meaning),
                closeness(theme, meaning),
                2.0 * share,
                6.0 * closest_read,
                to_reads,
                attention(&meanings.skips, meaning.sketch).1,
                weekly_reads,
                recent_reads,
                click_lift,
            ])
        },
    );
}

#[inline(always)]
fn closeness(direction: Option<&Direction>, meaning: &Meaning) -> f32 {
    match direction {
        Some(direction) => SCALE * direction.cosine(meaning),
        None => 0.0,
    }
}

/// With its share of the reader's attention.
#[inline(always)]
fn closest_theme<'a>(themes: &'a [(Direction, f32)], meaning: &Meaning) -> (Option<&'a Direction>, f32) {
    let (mut closest, mut most) = ((None, 0.0), f32::NEG_INFINITY);
    for (theme, share) in themes {
        let likeness = theme.sketch.likeness(meaning.sketch);
        if likeness > most {
            (closest, most) = ((Some(theme), *share), likeness);
        }
    }
    closest
}

/// An article's likeness to the closest of some, and a sum over them all that only the close ones add to.
#[inline(always)]
fn attention(others: &[Sketch], own: Sketch) -> (f32, f32) {
    let (mut closest, mut sum) = (0f32, 0.0);
    for other in others {
        let likeness = other.likeness(own).max(0.0);
        closest = closest.max(likeness);
        sum += likeness * likeness * likeness;
    }
    (closest, 2.0 * log(400.0 * sum / (others.len() + 2) as f32))
}
