//! Dates and ages. The server does not know the reader's time zone, so dates are in UTC.

use newsvane_records::Timestamp;

use super::Words;
use crate::language::phrases;

phrases! {
    for Words;
    just_now: "just now", "刚刚";
    minutes_ago(count): "{count} min ago", "{count} 分钟前";
    hours_ago(count): "{count} h ago", "{count} 小时前";
    days_ago(count): "{count} days ago", "{count} 天前";
    date_pattern: "%-d %B %Y", "%Y年%-m月%-d日";
    day_pattern: "%-d %b", "%-m/%-d";
}

impl Words {
    pub fn date(&self, time: &Timestamp) -> String {
        jiff::Timestamp::from(*time).strftime(self.date_pattern()).to_string()
    }

    pub fn day(&self, time: &Timestamp) -> String {
        jiff::Timestamp::from(*time).strftime(self.day_pattern()).to_string()
    }

    /// How long before `now` it was or, past a week, its date.
    pub fn age(&self, time: &Timestamp, now: Timestamp) -> String {
        match (now.seconds_since(*time) / 60.0) as u64 {
            0 => self.just_now().into(),
            minutes @ 1..60 => self.minutes_ago(minutes),
            minutes @ 60..2880 => self.hours_ago(minutes / 60),
            minutes @ 2880..10_080 => self.days_ago(minutes / 1440),
            _ => self.date(time),
        }
    }
}
