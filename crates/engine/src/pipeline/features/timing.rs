//! When things happened: the article's date, the reader's visits, and their earlier meetings.

use super::{Columns, Group, Query, log, signed_log};
use crate::Signal;
use crate::crowd::{channel, product, scale};
use crate::math::{DAY, HOUR};

pub(super) const FRESHNESS: Group = Group {
    signal: Signal::Freshness,
    formula: &[0.0, -0.7, -1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    fill: freshness,
};

pub(super) const SEEN: Group = Group { signal: Signal::Seen, formula: &[-0.5, 0.0, -3.0], fill: seen };

pub(super) const OCCASION: Group = Group { signal: Signal::Occasion, formula: &[0.0; 11], fill: occasion };

fn freshness(query: &Query<'_>, columns: Columns<'_>) {
    let reader = &query.taste.reader;
    let last = reader.trail().next();
    let previous_visit = query.previous_visit();
    let last_date = last.map(|read| query.catalogue[read.article].date);
    let usual_age = query.taste.habits().log_age / 8f32.ln();
    columns.fill(|slot| {
        let date = query.catalogue[slot].date;
        let age = query.since(date);
        let minutes_after =
            |time: Option<_>| time.map_or(0.0, |time| (date.seconds_since(time) / 60.0) as f32);
        let chances_missed = reader.reads_since(date);
        [
            0.7 * log(age / 300.0),
            log(age / (6.0 * HOUR) as f32),
            (age / (7.0 * DAY) as f32).min(4.0),
            0.4 * signed_log(minutes_after(last.map(|read| read.time))),
            0.4 * signed_log(minutes_after(previous_visit) / 10.0),
            0.4 * signed_log(minutes_after(last_date)),
            0.5 * log(minutes_after(last_date).abs()),
            (log(age / HOUR as f32) - usual_age).abs(),
            log(chances_missed as f32),
        ]
    });
}

fn seen(query: &Query<'_>, columns: Columns<'_>) {
    columns.fill(|slot| {
        query.taste.reader.contact(slot).map_or([0.0; 3], |contact| {
            let recency = (3.0 - 0.7 * log(query.since(contact.time) / 30.0)).max(0.0);
            [2.0 * log(contact.showings.into()), recency, f32::from(contact.is_settled())]
        })
    });
}

fn occasion(query: &Query<'_>, columns: Columns<'_>) {
    let (reader, crowd) = (&query.taste.reader, &query.engine.crowd);
    let last = reader.trail().next();
    let traffic = product(&crowd.tallies.total.reads, &query.fading);
    let links = query.linked().total_from_last();
    let features = [
        log(reader.reads as f32),
        2.0 * log(query.reads_in_visit() as f32),
        last.map_or(4.0, |read| 0.7 * log(query.since(read.time) / 10.0)) - 2.0,
        if reader.contacts().is_empty() { 4.0 } else { 0.7 * log(query.since(reader.last_active) / 10.0) }
            - 2.0,
        last.map_or(0.0, |read| log(query.since(query.catalogue[read.article].date) / HOUR as f32)),
        last.map_or(0.0, |read| log(query.reads(read.article)[scale::HOUR])),
        0.5 * query.taste.habits().log_age,
        log(links[channel::NEXT_NOW]),
        log(links[channel::NEXT_EVER]),
        log(traffic[scale::QUARTER_HOUR]) - 2.0,
        log(traffic[scale::DAY]) - 4.0,
    ];
    columns.fill(|_| features);
}
