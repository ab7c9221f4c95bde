//! The chart of how a reader's mix of topics has changed: a stacked bar for each period.

use askama::Template;
use newsvane_service::{Profile, Topic};

use super::topics::{percent, topic_name};
use crate::words::Words;

/// As many as the stylesheet has colours for.
const NAMED_TOPICS: usize = 6;
/// A topic that never reaches this would have a name and no visible colour.
const LEAST_SHARE: f32 = 0.03;
const PERIODS: usize = 8;

#[derive(Template)]
#[template(path = "drift.html")]
pub struct Chart {
    t: Words,
    names: Vec<String>,
    bars: Vec<(String, Vec<Segment>)>,
}

/// In hundredths of a bar, from its top.
struct Segment {
    top: f32,
    height: f32,
    percent: i32,
}

impl Chart {
    pub fn new(t: Words, profile: &Profile, topics: &[Topic]) -> Option<Self> {
        let windows = &profile.windows[profile.windows.len().saturating_sub(PERIODS)..];
        if windows.is_empty() || topics.is_empty() {
            return None;
        }
        let share = |mix: &[f32], topic: &Topic| mix.get(topic.number).copied().unwrap_or_default();
        let weight = |topic| windows.iter().map(|window| share(&window.mix, topic)).sum::<f32>();
        let mut named = Vec::from_iter(topics);
        named.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        named.retain(|topic| windows.iter().any(|window| share(&window.mix, topic) >= LEAST_SHARE));
        named.truncate(NAMED_TOPICS);
        let stack = |mix: &[f32]| {
            let segments = named.iter().scan(100.0, |top, topic| {
                let share = share(mix, topic);
                *top -= share * 100.0;
                Some(Segment { top: *top, height: share * 100.0, percent: percent(share) })
            });
            segments.collect()
        };
        let past = windows.iter().map(|window| (t.day(&window.start), stack(&window.mix)));
        let bars = past.chain([(t.expected().into(), stack(&profile.topic_mix))]).collect();
        Some(Self { t, names: named.iter().map(|topic| topic_name(&t, topic)).collect(), bars })
    }
}
