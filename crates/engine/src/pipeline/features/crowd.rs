//! What the crowd has done with an article.

use super::{Columns, Group, Query, log};
use crate::Signal;
use crate::crowd::{product, scale};

/// Stands in for the time since something that never happened, in seconds.
const NEVER: f32 = 3e6;

pub(super) const TRENDING: Group = Group {
    signal: Signal::Trending,
    formula: &[0.0, 0.4, 0.6, 0.3, 0.3, 0.0, 0.0, 0.0, 0.0, 0.0],
    fill: trending,
};

pub(super) const CLICK_RATE: Group = Group {
    signal: Signal::ClickRate,
    formula: &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.5, 0.5, 0.5, 0.0, 0.0],
    fill: click_rate,
};

fn trending(query: &Query<'_>, columns: Columns<'_>) {
    let tallies = &query.engine.crowd.tallies;
    let usual_experience =
        tallies.total.experience[scale::DAY] / tallies.total.reads[scale::DAY].max(f32::MIN_POSITIVE);
    columns.fill(|slot| {
        let (tally, reads) = (tallies.of(slot), query.reads(slot));
        let [minutes, quarter, hour, hours, day, week] = reads.map(|reads| log(8.0 * reads));
        let opening_share =
            |scale: usize| (tally.openings[scale] * query.fading[scale] + 0.5) / (reads[scale] + 1.0);
        let experience =
            tally.experience[scale::DAY] * query.fading[scale::DAY] - usual_experience * reads[scale::DAY];
        [
            minutes,
            quarter,
            hour,
            hours,
            day,
            week,
            3.0 * opening_share(scale::HOUR),
            3.0 * opening_share(scale::WEEK),
            experience / (reads[scale::DAY] + 2.0),
            log(tally.last_read.map_or(NEVER, |time| query.since(time)) / 30.0),
        ]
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
        let showings = product(&tally.showings, &query.fading).map(|showings| log(4.0 * showings));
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
