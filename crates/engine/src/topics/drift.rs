use newsvane_records::Timestamp;

use crate::math::{HOUR, add_scaled, unit};
use crate::settings::Lda;

/// One window of a reader's history.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    /// Counted from the Unix epoch.
    pub number: i64,
    /// Theta: the share of each topic.
    pub mix: Vec<f32>,
}

/// How history is cut into windows, and how they fade.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Drift {
    window_millis: i64,
    decay: f64,
}

impl Drift {
    pub fn new(settings: &Lda) -> Self {
        Self { window_millis: (settings.window_hours * HOUR * 1000.0) as i64, decay: settings.decay }
    }

    pub fn window_of(self, time: Timestamp) -> i64 {
        time.millis().div_euclid(self.window_millis)
    }

    pub fn start_of(self, window: i64) -> Timestamp {
        Timestamp::from_millis(window * self.window_millis)
    }

    pub fn weight(self, windows_ago: i64) -> f32 {
        (-self.decay * windows_ago as f64).exp() as f32
    }

    /// The interest for the next window, at length one, from windows that are in order, latest first.
    ///
    /// Scaling cancels whatever time has passed since the latest, so ages are counted from there.
    pub fn interest(self, windows: &[Window]) -> Vec<f32> {
        let Some(latest) = windows.first() else { return Vec::new() };
        let mut sum = vec![0.0; latest.mix.len()];
        for window in windows {
            add_scaled(&mut sum, self.weight(latest.number - window.number), &window.mix);
        }
        unit(sum)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_two_back_weighs_e_to_the_minus_two_lambda() {
        let windows = [Window { number: 9, mix: vec![1.0, 0.0] }, Window { number: 7, mix: vec![0.0, 1.0] }];
        let interest = Drift::new(&Lda { decay: 0.5, ..Lda::default() }).interest(&windows);
        assert!((interest[1] / interest[0] - (-1f32).exp()).abs() < 1e-6);
        assert!((interest[0].hypot(interest[1]) - 1.0).abs() < 1e-6);
    }
}
