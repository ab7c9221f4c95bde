//! What the crowd has done with an article.

use super::{Columns, Group, Query, log, logs};
use crate::Signal;
use crate::crowd::{ColdStart, product, scale};

/// Stands in for the time since something that never happened, in seconds.
const NEVER: f32 = 3e6;

pub(super) const TRENDING: Group = Group {
    signal: Signal::Trending,
    features: &[
        ("minutes", 0.0),
        ("quarter-hour", 0.4),
        ("hour", 0.6),
        ("hours", 0.3),
        ("day", 0.3),
        ("week", 0.0),
        ("like-this-minutes", 0.0),
        ("like-this-quarter-hour", 0.0),
        ("like-this-hours", 0.0),
        ("projected-hour", 0.0),
        ("projected-day", 0.0),
        ("since-last-read", 0.0),
        ("cold-start-weekly-reads", 0.0),
        ("cold-start-recent-reads", 0.0),
        ("cold-start-click-lift", 0.0),
        ("opening-share", 0.0),
        ("before-previous-session", 0.0),
    ],
    fill: trending,
};

pub(super) const CLICK_RATE: Group = Group {
    signal: Signal::ClickRate,
    features: &[
        ("impressions-minutes", 0.0),
        ("impressions-quarter-hour", 0.0),
        ("impressions-hour", 0.0),
        ("impressions-hours", 0.0),
        ("impressions-week", 0.0),
        ("lift-minutes", 0.0),
        ("lift-quarter-hour", 0.0),
        ("lift-hour", 0.5),
        ("lift-hours", 0.5),
        ("lift-week", 0.5),
        ("since-last-shown", 0.0),
        ("since-first-shown", 0.0),
    ],
    fill: click_rate,
};

fn trending(query: &Query<'_>, columns: Columns<'_>) {
    let counts = &query.crowd.counts;
    let is_in_session = query.reads_in_session() > 0;
    let absence = query.previous_session().map_or(NEVER, |time| query.since(time));
    let (shorter, toward_longer) = counts.decay.scales_around(0.7 * absence);
    let mean_lives = counts.decay.mean_lives();
    columns.fill(|slot, document| {
        let (tally, reads) = (counts.of(slot), query.reads(slot));
        // A session begins from a front page or a link, and goes on by what stands beside an article.
        let openings = product(&tally.openings, &query.fading);
        let like_this = |scale: usize| {
            if is_in_session { (reads[scale] - openings[scale]).max(0.0) } else { openings[scale] }
        };
        // What a young article's count would be, had it been read at this rate all along.
        let age = query.since(document.date) + 300.0;
        let projected = |scale: usize| (reads[scale] + 0.1) * (1.0 + mean_lives[scale] / age);
        let [minutes, quarter, hour, hours, day, week] = reads;
        let values = [
            minutes,
            quarter,
            hour,
            hours,
            day,
            week,
            like_this(scale::MINUTES),
            like_this(scale::QUARTER_HOUR),
            like_this(scale::HOURS),
            projected(scale::HOUR),
            projected(scale::DAY),
            tally.last_read.map_or(NEVER, |time| query.since(time)) / 240.0,
        ];
        let logs = logs(8.0, values);
        let opening_share = 3.0 * (openings[scale::HOUR] + 0.5) / (hour + 1.0);
        // How much of its reading was done before the reader's previous session, when they could have joined in.
        let log_reads = &logs[..reads.len()];
        let since_then = log_reads[shorter] + toward_longer * (log_reads[shorter + 1] - log_reads[shorter]);
        let before_then = 3.0 * (log_reads[scale::WEEK] - since_then);
        let ColdStart { weekly_reads, recent_reads, click_lift } = tally.cold_start;
        let mut features = [0.0; 17];
        features[..12].copy_from_slice(&logs);
        features[12..].copy_from_slice(&[weekly_reads, recent_reads, click_lift, opening_share, before_then]);
        features
    });
}

fn click_rate(query: &Query<'_>, columns: Columns<'_>) {
    let counts = &query.crowd.counts;
    if counts.total.last_shown.is_none() {
        return;
    }
    let click_rate =
        (counts.total.clicks[scale::WEEK] + 1e-6) / (counts.total.expected_clicks[scale::WEEK] + 1e-6);
    columns.fill(|slot, _| {
        let tally = counts.of(slot);
        let impressions = logs(4.0, product(&tally.impressions, &query.fading));
        let (clicks, expected) =
            (product(&tally.clicks, &query.fading), product(&tally.expected_clicks, &query.fading));
        let lift = |scale: usize| 2.0 * (log(clicks[scale]) - log(expected[scale] * click_rate));
        let since = |time: Option<_>| log(time.map_or(NEVER, |time| query.since(time)) / 30.0);
        [
            impressions[scale::MINUTES],
            impressions[scale::QUARTER_HOUR],
            impressions[scale::HOUR],
            impressions[scale::HOURS],
            impressions[scale::WEEK],
            lift(scale::MINUTES),
            lift(scale::QUARTER_HOUR),
            lift(scale::HOUR),
            lift(scale::HOURS),
            lift(scale::WEEK),
            since(tally.last_shown),
            tally.first_shown.map_or(0.0, |time| log(query.since(time) / 120.0)),
        ]
    });
}
