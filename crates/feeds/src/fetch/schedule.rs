use jiff::fmt::rfc2822::DateTimeParser;
use newsvane_records::Timestamp;

use crate::Error;

const DAY: f64 = 86_400.0;

/// The longest wait that a server can ask for, so that a slip of its own does not silence it for good.
const LONGEST_REQUEST: f64 = 7.0 * DAY;

/// When to poll a feed again, after `failures` in a row of which `error` was the last.
///
/// The wait doubles with each failure after the first, up to a day, and is at least what the server asked for.
pub fn next_poll(now: Timestamp, interval_seconds: f64, failures: u32, error: Option<&Error>) -> Timestamp {
    let backoff = (interval_seconds * f64::from(failures.saturating_sub(1)).exp2()).min(DAY);
    let asked = match error {
        Some(Error::Status { retry_after: Some(header), .. }) => seconds_asked(header.trim(), now),
        _ => None,
    };
    now.plus_seconds(backoff.max(interval_seconds).max(asked.unwrap_or(0.0).min(LONGEST_REQUEST)))
}

fn seconds_asked(header: &str, now: Timestamp) -> Option<f64> {
    let until = || DateTimeParser::new().parse_timestamp(header).ok().map(Timestamp::from);
    header.parse::<u64>().ok().map(|seconds| seconds as f64).or_else(|| Some(until()?.seconds_since(now)))
}
