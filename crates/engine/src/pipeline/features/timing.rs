//! When things happened: the article's date, the reader's sessions, and their earlier meetings.

use super::{Columns, Group, Query, log, logs};
use crate::Signal;
use crate::crowd::{adjacent, product, scale};
use crate::math::{DAY, HOUR};

pub(super) const FRESHNESS: Group = Group {
    signal: Signal::Freshness,
    features: &[
        ("log-age-minutes", 0.0),
        ("log-age-hours", -0.7),
        ("age-weeks", -1.0),
        ("after-last-read", 0.0),
        ("after-previous-session", 0.0),
        ("after-last-article", 0.0),
        ("gap-to-last-article", 0.0),
        ("gap-to-usual-age", 0.0),
        ("reads-since-published", 0.0),
    ],
    fill: freshness,
};

pub(super) const SEEN: Group = Group {
    signal: Signal::Seen,
    features: &[("impressions", -0.5), ("recency", 0.0), ("is-settled", -3.0)],
    fill: seen,
};

pub(super) const OCCASION: Group = Group {
    signal: Signal::Occasion,
    features: &[
        ("reads", 0.0),
        ("reads-in-session", 0.0),
        ("since-last-read", 0.0),
        ("since-last-event", 0.0),
        ("last-article-age", 0.0),
        ("last-article-reads", 0.0),
        ("usual-age", 0.0),
        ("next-reads-now", 0.0),
        ("next-reads-ever", 0.0),
        ("traffic-quarter-hour", 0.0),
        ("traffic-day", 0.0),
    ],
    fill: occasion,
};

fn freshness(query: &Query<'_>, columns: Columns<'_>) {
    let (reader, last) = (query.reader, query.recent_reads.first());
    let previous_session = query.previous_session();
    let last_date = last.map(|read| read.date());
    let usual_age = query.persona.habits().log_age() / 8f32.ln();
    columns.fill(|_, document| {
        let date = document.date;
        let age = query.since(date);
        let minutes_after =
            |time: Option<_>| time.map_or(0.0, |time| (date.seconds_since(time) / 60.0) as f32);
        let after_last_read = minutes_after(last.map(|read| read.time));
        let after_session = minutes_after(previous_session) / 10.0;
        let after_last_article = minutes_after(last_date);
        let values = [
            age / 300.0,
            age / (6.0 * HOUR) as f32,
            age / HOUR as f32,
            after_last_read.abs(),
            after_session.abs(),
            after_last_article.abs(),
            reader.reads_since(date) as f32,
        ];
        let [minutes, quarter_days, hours, read_gap, session_gap, article_gap, chances_missed] =
            logs(1.0, values);
        [
            0.7 * minutes,
            quarter_days,
            (age / (7.0 * DAY) as f32).min(4.0),
            0.4 * read_gap.copysign(after_last_read),
            0.4 * session_gap.copysign(after_session),
            0.4 * article_gap.copysign(after_last_article),
            0.5 * article_gap,
            (hours - usual_age).abs(),
            chances_missed,
        ]
    });
}

fn seen(query: &Query<'_>, columns: Columns<'_>) {
    columns.fill(|_, document| {
        query.reader.interaction(document.key).map_or([0.0; 3], |interaction| {
            let recency = (3.0 - 0.7 * log(query.since(interaction.time) / 30.0)).max(0.0);
            [2.0 * log(interaction.impressions.into()), recency, f32::from(interaction.is_settled())]
        })
    });
}

fn occasion(query: &Query<'_>, columns: Columns<'_>) {
    let (reader, crowd) = (query.reader, query.crowd);
    let last = query.recent_reads.first();
    let traffic = product(&crowd.counts.total.reads, &query.fading);
    let links = query.covisited().total_from_last();
    let features = [
        log(reader.reads as f32),
        2.0 * log(query.reads_in_session() as f32),
        last.map_or(4.0, |read| 0.7 * log(query.since(read.time) / 10.0)) - 2.0,
        if reader.interactions().is_empty() {
            4.0
        } else {
            0.7 * log(query.since(reader.last_active) / 10.0)
        } - 2.0,
        last.map_or(0.0, |read| log(query.since(read.date()) / HOUR as f32)),
        last.map_or(0.0, |read| log(read.tally.reads[scale::HOUR] * query.fading[scale::HOUR])),
        0.5 * query.persona.habits().log_age(),
        log(links[adjacent::NEXT_NOW]),
        log(links[adjacent::NEXT_EVER]),
        log(traffic[scale::QUARTER_HOUR]) - 2.0,
        log(traffic[scale::DAY]) - 4.0,
    ];
    columns.fill(|_, _| features);
}
