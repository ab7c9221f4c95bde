//! The geometry of a line plot, in the units of its SVG.

use super::{Cell, Table};

const LEFT: f64 = 46.0;
const RIGHT: f64 = 470.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 220.0;

/// There are colours for this many lines. Tables are ranked, so the rest are the worst.
const MOST_LINES: usize = 10;
const MOST_COLUMN_LABELS: usize = 7;

pub(super) struct Plot<'a> {
    /// The height and label of each grid line.
    pub levels: Vec<(f64, String)>,
    /// The position and label of each column.
    pub columns: Vec<(f64, &'a str)>,
    pub lines: Vec<Line<'a>>,
}

pub(super) struct Line<'a> {
    pub name: &'a str,
    pub points: Vec<Point<'a>>,
}

pub(super) struct Point<'a> {
    pub x: f64,
    pub y: f64,
    /// The ends of the interval.
    pub low: f64,
    pub high: f64,
    pub cell: &'a Cell,
}

impl<'a> Plot<'a> {
    pub fn of(table: &'a Table, has_full_scale: bool) -> Self {
        let rows = &table.rows[..table.rows.len().min(MOST_LINES)];
        let scores = || rows.iter().flat_map(|(_, cells)| cells).filter_map(Cell::score);
        let least = scores().map(|score| score.value - score.margin.unwrap_or(0.0)).fold(1.0, f64::min);
        let most = scores().map(|score| score.value + score.margin.unwrap_or(0.0)).fold(0.0, f64::max);
        let scale = if has_full_scale {
            Scale::covering(0.0, 1.0)
        } else {
            Scale::covering(least.max(0.0), most.min(1.0))
        };

        let width = (RIGHT - LEFT) / table.columns.len() as f64;
        let middle = |column: usize| LEFT + width * (column as f64 + 0.5);
        let line = |(row, (name, cells)): (usize, &'a (String, Vec<Cell>))| {
            // Lines are set slightly apart, so that their intervals do not hide each other.
            let shift = (row as f64 - (rows.len() - 1) as f64 / 2.0) * 3.0;
            let point = |(column, cell): (usize, &'a Cell)| {
                let score = cell.score()?;
                let margin = score.margin.unwrap_or(0.0);
                let [y, low, high] = [0.0, -margin, margin].map(|offset| scale.height(score.value + offset));
                Some(Point { x: middle(column) + shift, y, low, high, cell })
            };
            Line { name, points: cells.iter().enumerate().filter_map(point).collect() }
        };
        let labelled =
            table.columns.iter().enumerate().step_by(table.columns.len().div_ceil(MOST_COLUMN_LABELS));
        Self {
            levels: scale.levels().collect(),
            columns: labelled.map(|(column, label)| (middle(column), label.as_str())).collect(),
            lines: rows.iter().enumerate().map(line).collect(),
        }
    }
}

/// An axis that runs between two multiples of a round step.
struct Scale {
    step: f64,
    first: i32,
    last: i32,
}

impl Scale {
    fn covering(least: f64, most: f64) -> Self {
        const STEPS: [f64; 7] = [0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2];
        let step = STEPS.into_iter().find(|step| step * 5.0 >= most - least).unwrap_or(0.2);
        let last = ((most / step).ceil() as i32).max(1);
        Self { step, first: ((least / step).floor() as i32).min(last - 1), last }
    }

    fn height(&self, value: f64) -> f64 {
        let share = (value / self.step - f64::from(self.first)) / f64::from(self.last - self.first);
        BOTTOM - (BOTTOM - TOP) * share.clamp(0.0, 1.0)
    }

    fn levels(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = -self.step.log10().floor() as usize;
        let values = (self.first..=self.last).map(|multiple| f64::from(multiple) * self.step);
        values.map(move |value| (self.height(value), format!("{value:.decimals$}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_has_round_levels_around_its_values() {
        let labels =
            |least, most| Scale::covering(least, most).levels().map(|(_, label)| label).collect::<Vec<_>>();
        assert_eq!(labels(0.071, 0.133), ["0.06", "0.08", "0.10", "0.12", "0.14"]);
        assert_eq!(labels(0.0, 0.0), ["0.000", "0.002"]);
        assert_eq!(labels(1.0, 1.0), ["0.998", "1.000"]);
        let scale = Scale::covering(0.0, 1.0);
        assert_eq!((scale.height(0.0), scale.height(1.0), scale.height(-3.0)), (BOTTOM, TOP, BOTTOM));
    }
}
