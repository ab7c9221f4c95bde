//! What the crowd has done with an article.

use super::{Columns, Group, Query, log, logs};
use crate::Signal;
use crate::crowd::{product, scale};

/// Stands in for the time since something that never happened, in seconds.
const NEVER: f32 = 3e6;

pub(super) const TRENDING: Group = Group {
    signal: Signal::Trending,
    formula: &[0.0, 0.4, 0.6, 0.3, 0.3, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    fill: trending,
};

pub(super) const CLICK_RATE: Group = Group {
    signal: Signal::ClickRate,
    formula: &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.5, 0.5, 0.5, 0.0, 0.0],
    fill: click_rate,
};

fn trending(query: &Query<'_>, columns: Columns<'_>) {
    let tallies = &query.engine.crowd.tallies;
    let is_in_visit = query.reads_in_visit() > 0;
    let absence = query.previous_visit().map_or(NEVER, |time| query.since(time));
    let (shorter, toward_longer) = tallies.decay.scales_around(0.7 * absence);
    let mean_lives = tallies.decay.mean_lives();
    columns.fill(|slot| {
        let (tally, reads) = (tallies.of(slot), query.reads(slot));
        // A visit begins from a front page or a link, and goes on by what stands beside an article.
        let openings = product(&tally.openings, &query.fading);
        let like_this = |scale: usize| {
            if is_in_visit { (reads[scale] - openings[scale]).max(0.0) } else { openings[scale] }
        };
        // What a young article's count would be, had it been read at this rate all along.
        let age = query.since(query.catalogue[slot].date) + 300.0;
        let projected = |scale: usize| (reads[scale] + 0.1) * (1.0 + mean_lives[scale] / age);
        let [minutes, quarter, hour, hours, day, week] = reads;
        let counts = [
            minutes,
            quarter,
            hour,
            hours,
            day,
            week,
            like_this(0),
            like_this(scale::QUARTER_HOUR),
            like_this(scale::HOURS),
            projected(scale::HOUR),
            projected(scale::DAY),
            tally.last_read.map_or(NEVER, |time| query.since(time)) / 240.0,
        ];
        let mut features = [0.0; 17];
        features[..12].copy_from_slice(&logs(8.0, counts));
        features[12..15].copy_from_slice(&tally.promise);
        features[15] = 3.0 * (openings[scale::HOUR] + 0.5) / (hour + 1.0);
        // How much of its reading was done before the reader's previous visit, when they could have joined in.
        let since_then = features[shorter] + toward_longer * (features[shorter + 1] - features[shorter]);
        features[16] = 3.0 * (features[scale::WEEK] - since_then);
        features
    });
}

fn click_rate(query: &Query<'_>, columns: Columns<'_>) {
    let tallies = &query.engine.crowd.tallies;
    if tallies.total.last_shown.is_none() {
        return;
    }
    let picks_per_chance =
        (tallies.total.picks[scale::WEEK] + 1e-6) / (tallies.total.chances[scale::WEEK] + 1e-6);
    columns.fill(|slot| {
        let tally = tallies.of(slot);
        let showings = logs(4.0, product(&tally.showings, &query.fading));
        let (picks, chances) = (product(&tally.picks, &query.fading), product(&tally.chances, &query.fading));
        let lift = |scale: usize| 2.0 * (log(picks[scale]) - log(chances[scale] * picks_per_chance));
        let since = |time: Option<_>| log(time.map_or(NEVER, |time| query.since(time)) / 30.0);
        [
            showings[0],
            showings[1],
            showings[2],
            showings[3],
            showings[5],
            lift(0),
            lift(1),
            lift(2),
            lift(3),
            lift(5),
            since(tally.last_shown),
            tally.first_shown.map_or(0.0, |time| log(query.since(time) / 120.0)),
        ]
    });
}
