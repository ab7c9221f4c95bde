//! Times as people and spreadsheets write them.

use std::cell::Cell;
use std::ops::Range;

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;
use newsvane_records::Timestamp;

use super::spreadsheet::{is_digits, is_scientific};
use crate::error::excerpt;
use crate::{DateOrder, Problem, Zone};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const FILLERS: [&str; 10] = ["年", "月", "日", "t", "at", "of", "st", "nd", "rd", "th"];
const MORNING: [&str; 3] = ["am", "a.m.", "上午"];
const AFTERNOON: [&str; 3] = ["pm", "p.m.", "下午"];

/// The years 1982 to 2064 as a spreadsheet counts days. As Unix times they all fall on 1 January 1970.
const SERIAL_DAYS: Range<f64> = 30_000.0..60_000.0;

/// No spelling of a time is longer.
const LONGEST_BYTES: usize = 100;

/// Reads times, and remembers whether any had to be given a zone.
pub struct Calendar {
    zone: Zone,
    order: Option<DateOrder>,
    zone_used: Cell<bool>,
}

impl Calendar {
    pub fn new(zone: Zone, order: Option<DateOrder>) -> Self {
        Self { zone, order, zone_used: Cell::new(false) }
    }

    pub fn assumed_zone(&self) -> Option<&str> {
        self.zone_used.get().then_some(&self.zone.name)
    }

    pub fn parse(&self, text: &str) -> Result<Timestamp, Problem> {
        self.parse_assuming(text, None)
    }

    /// For a data set with a known order of day and month, which holds unless the user gave another.
    pub fn parse_assuming(&self, text: &str, order: Option<DateOrder>) -> Result<Timestamp, Problem> {
        let text = text.trim();
        let invalid = || Problem::Time(excerpt(text));
        if is_compact_date(text) {
            return Err(Problem::AmbiguousNumber(excerpt(text)));
        }
        if is_scientific(text) || text.parse().is_ok_and(|days| SERIAL_DAYS.contains(&days)) {
            return Err(Problem::DamagedTime(excerpt(text)));
        }
        if let Ok(time) = text.parse() {
            return Ok(time);
        }
        if text.len() > LONGEST_BYTES {
            return Err(invalid());
        }
        let (local, zone) = match Written::split(text, self.order.or(order)).ok_or_else(invalid)? {
            Written { date: None, .. } => return Err(Problem::AmbiguousDate(excerpt(text))),
            Written { date: Some(date), time, zone } => (date.to_datetime(time), zone),
        };
        match zone {
            Some(zone) => zone.to_timestamp(local).ok().map(Timestamp::from),
            None => self.locate(local),
        }
        .ok_or_else(invalid)
    }

    /// The instant of a wall-clock time. An hour that daylight saving repeats is taken as its first.
    pub fn locate(&self, local: DateTime) -> Option<Timestamp> {
        self.zone_used.set(true);
        self.zone.rules.to_timestamp(local).ok().map(Timestamp::from)
    }
}

/// Whether digits spell a date, as `20140308` and `20140308123100` do.
fn is_compact_date(text: &str) -> bool {
    matches!(text.len(), 8 | 12 | 14)
        && is_digits(text)
        && matches!(&text[..2], "19" | "20")
        && text[..8].parse::<Date>().is_ok()
}

/// The parts of a written time.
struct Written {
    /// Absent if its day and month could be either way round.
    date: Option<Date>,
    time: Time,
    zone: Option<TimeZone>,
}

impl Written {
    fn split(text: &str, order: Option<DateOrder>) -> Option<Self> {
        let mut text = text.to_lowercase().replace(['：', '时', '時', '点', '分'], ":").replace('秒', "");
        let mut take = |words: [&str; 3]| {
            let found = words.into_iter().find(|word| text.contains(word));
            found.map(|word| text = text.replacen(word, " ", 1)).is_some()
        };
        let afternoon = if take(AFTERNOON) { Some(true) } else { take(MORNING).then_some(false) };
        let Some(colon) = text.find(':') else {
            return afternoon.is_none().then_some(Self {
                date: date(&text, order)?,
                time: Time::MIN,
                zone: None,
            });
        };
        let (day, rest) = text.split_at(text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let clock_end = rest.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c)).unwrap_or(rest.len());
        let (clock, zone) = rest.split_at(clock_end);
        let zone = if zone.trim().is_empty() { None } else { Some(fixed_zone(zone.trim())?) };
        Some(Self { date: date(day, order)?, time: time(clock, afternoon)?, zone })
    }
}

/// Reads `utc`, `+08:00` or `gmt+8`. Other abbreviations are refused: CST is both China and Chicago.
pub fn fixed_zone(text: &str) -> Option<TimeZone> {
    let offset = ["utc", "gmt", "z"].iter().find_map(|name| text.strip_prefix(name)).unwrap_or(text);
    match offset.as_bytes() {
        [] if !text.is_empty() => Some(TimeZone::UTC),
        [b'+' | b'-', b'0'..=b'9'] => {
            offset.parse().ok().map(|hours| TimeZone::fixed(jiff::tz::offset(hours)))
        }
        [b'+' | b'-', ..] => DateTimeParser::new().parse_time_zone(offset).ok(),
        _ => None,
    }
}

fn time(clock: &str, afternoon: Option<bool>) -> Option<Time> {
    let (hour, rest) = clock.split_once(':')?;
    let hour = match (hour.parse::<u8>().ok()?, afternoon) {
        (hour, None) | (hour @ 13.., Some(true)) | (hour @ 0, Some(false)) => hour,
        (hour @ 1..=12, Some(afternoon)) => hour % 12 + 12 * u8::from(afternoon),
        _ => return None,
    };
    format!("{hour:02}:{:0>2}", rest.trim_end_matches(':')).parse().ok()
}

/// `None` if the text is no date, and `Some(None)` if it could be more than one.
fn date(text: &str, order: Option<DateOrder>) -> Option<Option<Date>> {
    let abbreviates = |word: &str, name: &str| word.len() >= 3 && name.starts_with(word);
    let mut named_month = None;
    for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
        match MONTHS.iter().position(|month| abbreviates(word, month)) {
            Some(month) if named_month.is_none() => named_month = Some(month as i8 + 1),
            _ if FILLERS.contains(&word) || WEEKDAYS.iter().any(|day| abbreviates(word, day)) => {}
            _ => return None,
        }
    }
    let numbers: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty()).collect();
    let (year, rest, order) = match numbers.as_slice() {
        [year, rest @ ..] if year.len() == 4 => (year.parse().ok()?, rest, Some(DateOrder::MonthFirst)),
        [rest @ .., year] if year.len() == 4 => (year.parse().ok()?, rest, order),
        // A year of two digits could be any of the numbers, so it takes the user's word.
        [_, .., year] if year.len() == 2 && order.is_none() => return Some(None),
        [rest @ .., year] if year.len() == 2 => {
            let year: i16 = year.parse().ok()?;
            (year + if year < 70 { 2000 } else { 1900 }, rest, order)
        }
        _ => return None,
    };
    let rest = rest.iter().map(|number| number.parse().ok()).collect::<Option<Vec<i8>>>()?;
    let on = |month, day| Date::new(year, month, day).ok();
    match (named_month, rest.as_slice(), order) {
        (Some(month), &[day], _)
        | (None, &[month, day], Some(DateOrder::MonthFirst))
        | (None, &[day, month], Some(DateOrder::DayFirst)) => on(month, day).map(Some),
        (None, &[first, second], None) => match (on(first, second), on(second, first)) {
            (Some(one), Some(other)) if one != other => Some(None),
            (one, other) => one.or(other).map(Some),
        },
        _ => None,
    }
}
