//! Dates as feeds write them: RFC 822, ISO 8601 and their many near misses.

use jiff::civil::DateTime;
use jiff::tz::Offset;
use newsvane_records::Timestamp;

/// How each month's name starts in English, French, German, Spanish, Italian, Portuguese and Dutch.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene", "gen"],
    &["feb", "fév", "fev"],
    &["mar", "mär", "mrz", "mrt"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mag", "mei"],
    &["jun", "juin", "giu"],
    &["jul", "juil", "lug"],
    &["aug", "aoû", "aou", "ago"],
    &["sep", "set"],
    &["oct", "okt", "ott", "out"],
    &["nov"],
    &["dec", "déc", "dez", "dic"],
];

/// Zones by their minutes east of UTC.
const ZONES: [(i32, &[&str]); 15] = [
    (-480, &["pst"]),
    (-420, &["pdt", "mst"]),
    (-360, &["mdt", "cst"]),
    (-300, &["cdt", "est"]),
    (-240, &["edt"]),
    (0, &["z", "ut", "utc", "gmt", "wet"]),
    (60, &["cet", "bst", "west"]),
    (120, &["cest", "eet"]),
    (180, &["eest", "msk"]),
    (330, &["ist"]),
    (480, &["hkt", "sgt"]),
    (540, &["jst", "kst"]),
    (600, &["aest"]),
    (660, &["aedt"]),
    (720, &["nzst"]),
];

const CHINA: i32 = 480;

/// A time with no zone is in UTC. With `in_china` it is in China's zone instead, as is one in `CST`.
///
/// A date such as 03/08/2014 could be either of two, and so is none.
pub(super) fn parse(written: &str, in_china: bool) -> Option<Timestamp> {
    let is_short_number = written.len() < 10 && written.parse::<f64>().is_ok();
    let time = written.parse().ok().filter(|_| !is_short_number).or_else(|| loose(written, in_china))?;
    // Software writes the epoch or the year 1 for a date that it lacks.
    Some(time).filter(|time| *time > Timestamp::from_seconds(86_400))
}

fn loose(written: &str, in_china: bool) -> Option<Timestamp> {
    let text = written.to_lowercase();
    let (before, clock, after) = split_at_clock(&text);
    let (offset, after) = split_off_offset(after);
    let rest = format!("{before} {after}");
    let words = Vec::from_iter(rest.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()));
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    // The last, because Tuesday is "mar" in several languages.
    let month = words
        .iter()
        .rev()
        .find_map(|word| MONTHS.iter().position(|starts| starts.iter().any(|start| word.starts_with(start))));
    let (year, month, day) = match (month, &numbers(&rest)[..]) {
        (None, &[year @ 1000..=9999, month, day]) => (year, month, day),
        (Some(month), &[year @ 1000..=9999, day] | &[day, year]) => (full_year(year), month as i32 + 1, day),
        _ => return None,
    };
    let clock = numbers(clock);
    let [hour, minute, second] = [0, 1, 2].map(|part| clock.get(part).copied().unwrap_or(0));
    let hour = match hour {
        1..12 if has(&["pm", "下午"]) => hour + 12,
        12 if has(&["am", "上午"]) => 0,
        _ => hour,
    };
    let named = ZONES.iter().find(|(_, names)| has(names)).map(|(minutes, _)| *minutes);
    let assumed = if in_china && (named.is_none() || has(&["cst"])) { CHINA } else { named.unwrap_or(0) };
    let [month, day, hour, minute, second] =
        [month, day, hour, minute, second].map(|part| i8::try_from(part).unwrap_or(-1));
    let civil = DateTime::new(year.try_into().ok()?, month, day, hour, minute, second, 0).ok()?;
    Offset::from_seconds(offset.unwrap_or(assumed) * 60).ok()?.to_timestamp(civil).ok().map(Into::into)
}

/// What comes before the time of day, the time itself, and what comes after it.
fn split_at_clock(text: &str) -> (&str, &str, &str) {
    let Some((head, _)) = text.split_once(':') else { return (text, "", "") };
    let (before, rest) = text.split_at(head.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (clock, after) = rest.split_at(leading(rest, ":."));
    (before, clock, after)
}

/// The minutes of an offset such as `+0530`, `-08:00` or `+8`, and the text without it.
fn split_off_offset(text: &str) -> (Option<i32>, String) {
    let Some(at) = text.find(['+', '-']) else { return (None, text.into()) };
    let (digits, rest) = text[at + 1..].split_at(leading(&text[at + 1..], ":"));
    let minutes = match numbers(digits)[..] {
        [hours @ 0..24, minutes @ 0..60] => Some(hours * 60 + minutes),
        [hours] if digits.len() <= 2 => Some(hours * 60),
        [both @ 0..2400] => Some(both / 100 * 60 + both % 100),
        _ => None,
    };
    let sign = if text[at..].starts_with('-') { -1 } else { 1 };
    (minutes.map(|minutes| sign * minutes), format!("{} {rest}", &text[..at]))
}

/// The length of the run of digits and `marks` that starts `text`.
fn leading(text: &str, marks: &str) -> usize {
    text.find(|c: char| !c.is_ascii_digit() && !marks.contains(c)).unwrap_or(text.len())
}

fn numbers(text: &str) -> Vec<i32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

fn full_year(year: i32) -> i32 {
    match year {
        0..70 => year + 2000,
        70..100 => year + 1900,
        _ => year,
    }
}
