//! Progress bars, which draw on standard error and only when that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar for `total` steps of work. It clears itself when dropped.
pub fn bar(label: &'static str, total: u64) -> ProgressBar {
    styled(ProgressBar::new(total), label, "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left")
}

/// A bar for `total` bytes. It clears itself when dropped.
pub fn bytes(label: &'static str, total: u64) -> ProgressBar {
    styled(
        ProgressBar::new(total),
        label,
        "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left",
    )
}

/// A running count, for work whose size is not known. It clears itself when dropped.
pub fn counter(label: &'static str) -> ProgressBar {
    styled(ProgressBar::no_length(), label, "{spinner} {msg} {human_pos}")
}

/// A sign of life, for work that reports nothing. It clears itself when dropped.
pub fn spinner(label: &'static str) -> ProgressBar {
    styled(ProgressBar::no_length(), label, "{spinner} {msg}")
}

fn styled(bar: ProgressBar, label: &'static str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates above are valid");
    let bar = bar.with_style(style).with_message(label).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}
