//! When a reader is offered stories, and from which.

use std::ops::Range;

use newsvane_engine::Settings;

use super::Story;
use crate::scores::{Measure, Metric, Slice};

/// The number of new stories that `stream` picks from each time.
pub(super) const STREAM_RUN: usize = 100;

/// Consecutive runs of stories. The best of each run are picked, and answered before the next.
pub(super) struct Schedule {
    pub periods: Vec<Period>,
    pub picks_per_run: usize,
    /// The picks of a whole period, where that number is fixed.
    pub list_size: Option<usize>,
}

/// The runs that are scored together.
pub(super) struct Period {
    pub slice: Slice,
    /// Places among the stories.
    pub runs: Vec<Range<usize>>,
}

impl Period {
    /// `stories` cut into `size` equal runs, unless some run would leave nothing to choose.
    fn cut(slice: Slice, stories: Range<usize>, size: usize) -> Option<Self> {
        let edge = |run: usize| stories.start + run * stories.len() / size;
        (stories.len() / 2 >= size)
            .then(|| Self { slice, runs: (0..size).map(|run| edge(run)..edge(run + 1)).collect() })
    }
}

impl Schedule {
    pub fn stream(stories: usize, picks_per_run: usize) -> Self {
        let runs = (0..stories).step_by(STREAM_RUN).map(|start| start..stories.min(start + STREAM_RUN));
        Self {
            periods: vec![Period { slice: Slice::All, runs: runs.collect() }],
            picks_per_run,
            list_size: None,
        }
    }

    pub fn whole(period: Range<usize>, size: usize) -> Option<Self> {
        Self::of_size(Period::cut(Slice::All, period, size), size)
    }

    pub fn monthly(stories: &[Story], period: Range<usize>, size: usize) -> Option<Self> {
        let months: Vec<_> =
            stories[period.clone()].iter().map(|story| Slice::of_month(story.date)).collect();
        let mut end = period.start;
        let periods = months.chunk_by(Slice::eq).filter_map(|month| {
            end += month.len();
            Period::cut(month[0], end - month.len()..end, size)
        });
        Self::of_size(periods, size)
    }

    fn of_size(periods: impl IntoIterator<Item = Period>, size: usize) -> Option<Self> {
        let periods = Vec::from_iter(periods);
        (!periods.is_empty()).then_some(Self { periods, picks_per_run: 1, list_size: Some(size) })
    }

    pub fn runs(&self) -> usize {
        self.periods.iter().map(|period| period.runs.len()).sum()
    }

    /// A paper's list can outgrow a reader's history, and `mtt-static` must not lose its starting reads.
    pub fn suited(&self, settings: &Settings) -> Settings {
        let mut settings = settings.clone();
        if self.list_size.is_some() {
            settings.readers.history = settings.readers.history.saturating_add(2 * self.runs());
        }
        settings
    }

    pub fn metric(&self, measure: Measure) -> Metric {
        Metric { measure, depth: self.list_size }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_is_cut_into_equal_runs_with_nothing_left_over() {
        assert_eq!(Schedule::whole(5..16, 3).unwrap().periods[0].runs, [5..8, 8..12, 12..16]);
        assert!(Schedule::whole(5..10, 3).is_none());
    }

    #[test]
    fn a_month_with_too_few_stories_is_passed_over() {
        let days = ["01-30", "01-31", "01-31", "02-10", "03-01", "03-31"];
        let stories =
            days.map(|day| Story { date: format!("2027-{day}T12:00Z").parse().unwrap(), article: 0 });
        let periods = Schedule::monthly(&stories, 1..6, 1).unwrap().periods;
        let months: Vec<_> =
            periods.iter().map(|month| (month.slice.to_string(), month.runs[0].clone())).collect();
        assert_eq!(months, [("2027-01".into(), 1..3), ("2027-03".into(), 4..6)]);
    }
}
