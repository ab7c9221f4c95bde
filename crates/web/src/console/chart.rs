//! Charts as inline SVG. Their measures are percentages in attributes, as the pages may have no inline style.

use askama::Template;

/// A column for each step of a period.
#[derive(Template)]
#[template(path = "console/columns.html")]
pub struct Columns {
    title: &'static str,
    /// The values at the top of the scale and half way up it.
    scale: [String; 2],
    columns: Vec<Column>,
}

struct Column {
    label: String,
    value: String,
    height: f64,
}

impl Columns {
    pub fn new(
        title: &'static str,
        steps: Vec<(String, Option<f64>)>,
        write: fn(Option<f64>) -> String,
    ) -> Self {
        let top = round_up(steps.iter().filter_map(|(_, value)| *value).fold(0.0, f64::max));
        let column = |(label, value): (String, Option<f64>)| Column {
            label,
            value: write(value),
            height: 100.0 * value.unwrap_or_default() / top,
        };
        Self {
            title,
            scale: [top, top / 2.0].map(|value| write(Some(value))),
            columns: steps.into_iter().map(column).collect(),
        }
    }

    fn slot(&self) -> f64 {
        100.0 / self.columns.len() as f64
    }

    /// Each column with its left edge.
    fn placed(&self) -> impl Iterator<Item = (f64, &Column)> {
        self.columns.iter().enumerate().map(|(place, column)| (place as f64 * self.slot(), column))
    }

    fn ticks(&self) -> impl Iterator<Item = &str> {
        let count = self.columns.len();
        [0, count / 2, count.saturating_sub(1)].into_iter().filter_map(|k| Some(&*self.columns.get(k)?.label))
    }
}

/// A round number that is no less than `value`, and whose half is round too.
fn round_up(value: f64) -> f64 {
    let step = 2.0 * 10f64.powf(value.log10().floor());
    if value > 0.0 { (value / step).ceil() * step } else { 2.0 }
}

/// A stretch of a horizontal scale, and perhaps a mark on it.
#[derive(Template)]
#[template(path = "console/bar.html")]
pub struct Bar {
    start: f64,
    width: f64,
    mark: Option<f64>,
    class: &'static str,
}

impl Bar {
    /// From zero, on a scale that ends at `most`.
    pub fn of(value: f64, most: f64) -> Self {
        Self { start: 0.0, width: percent(value, most), mark: None, class: "" }
    }

    /// To either side of the middle, on a scale that reaches `most` each way.
    pub fn signed(value: f64, most: f64) -> Self {
        let width = percent(value.abs(), most) / 2.0;
        let (start, class) = if value < 0.0 { (50.0 - width, "against") } else { (50.0, "for") };
        Self { start, width, mark: Some(50.0), class }
    }

    pub fn interval(low: f64, value: f64, high: f64, most: f64) -> Self {
        let (start, mark) = (percent(low, most), Some(percent(value, most)));
        Self { start, width: percent(high - low, most), mark, class: "interval" }
    }
}

fn percent(value: f64, most: f64) -> f64 {
    if most > 0.0 { 100.0 * value / most } else { 0.0 }
}

impl askama::filters::HtmlSafe for Columns {}
impl askama::filters::HtmlSafe for Bar {}
