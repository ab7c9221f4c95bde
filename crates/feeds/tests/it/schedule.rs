use newsvane_feeds::{Error, next_poll};

use crate::now;

const HOUR: f64 = 3600.0;

fn hours(interval_hours: f64, failures: u32, retry_after: Option<&str>) -> f64 {
    let error = Error::Status { status: 429, retry_after: retry_after.map(Into::into) };
    next_poll(now(), interval_hours * HOUR, failures, Some(&error)).seconds_since(now()) / HOUR
}

#[test]
fn failures_double_the_wait_up_to_a_day() {
    let waits = [0, 1, 2, 3, 6, u32::MAX].map(|failures| hours(1.0, failures, None));
    assert_eq!(waits, [1.0, 1.0, 2.0, 4.0, 24.0, 24.0]);
    assert_eq!(hours(48.0, 9, None), 48.0);
}

#[test]
fn retry_after_lengthens_the_wait_up_to_a_week() {
    let headers = ["7200", "Sat, 02 Jan 2027 05:00:00 GMT", "1", "99999999999", "NaN", "-5"];
    assert_eq!(headers.map(|header| hours(1.0, 1, Some(header))), [2.0, 5.0, 1.0, 168.0, 1.0, 1.0]);
}
