//! Means and differences with their 95% intervals.
//!
//! One reader's cases resemble each other, so taking them as independent would make every interval too
//! narrow. Values are summed by cluster, which is normally a reader, and the variance is taken between
//! clusters.

use std::collections::BTreeMap;

/// A group of values that are not independent of each other.
pub(crate) type Cluster = usize;

/// A measured value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The mean, or the difference of two means.
    pub value: f64,
    /// Half the width of the 95% interval. There is none when all values come from one cluster.
    pub margin: Option<f64>,
}

impl Estimate {
    /// Whether the whole interval lies on one side of zero.
    pub fn is_clear_of_zero(self) -> bool {
        self.margin.is_some_and(|margin| self.value.abs() > margin)
    }
}

#[derive(Clone, Copy, Default)]
struct Total {
    sum: f64,
    count: usize,
}

impl Total {
    fn add(&mut self, other: Self) {
        self.sum += other.sum;
        self.count += other.count;
    }
}

/// The values of one metric. It has at least one by the time that it is read.
#[derive(Clone, Default)]
pub(crate) struct Sample {
    clusters: BTreeMap<Cluster, Total>,
    total: Total,
}

impl Sample {
    pub fn add(&mut self, cluster: Cluster, value: f64) {
        self.add_total(cluster, Total { sum: value, count: 1 });
    }

    pub fn merge(&mut self, other: Self) {
        for (cluster, total) in other.clusters {
            self.add_total(cluster, total);
        }
    }

    fn add_total(&mut self, cluster: Cluster, total: Total) {
        self.clusters.entry(cluster).or_default().add(total);
        self.total.add(total);
    }

    pub fn mean(&self) -> f64 {
        self.total.sum / self.total.count as f64
    }

    pub fn estimate(&self) -> Estimate {
        Estimate { value: self.mean(), margin: margin(self.pulls().map(|(_, pull)| pull)) }
    }

    /// This mean minus the other's, paired by cluster so that what the two share cancels out.
    pub fn minus(&self, other: &Self) -> Estimate {
        let mut pulls: BTreeMap<Cluster, f64> = self.pulls().collect();
        for (cluster, pull) in other.pulls() {
            *pulls.entry(cluster).or_default() -= pull;
        }
        Estimate { value: self.mean() - other.mean(), margin: margin(pulls.into_values()) }
    }

    /// How far each cluster moves the mean.
    fn pulls(&self) -> impl ExactSizeIterator<Item = (Cluster, f64)> {
        let (mean, count) = (self.mean(), self.total.count as f64);
        self.clusters
            .iter()
            .map(move |(&cluster, own)| (cluster, (own.sum - mean * own.count as f64) / count))
    }
}

fn margin(pulls: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let clusters = pulls.len();
    let squares: f64 = pulls.map(|pull| pull * pull).sum();
    (clusters > 1)
        .then(|| student_t(clusters - 1) * (squares * clusters as f64 / (clusters - 1) as f64).sqrt())
}

/// The 97.5th percentile of Student's t: exact where its series in `1 / freedom` converges slowly.
fn student_t(freedom: usize) -> f64 {
    const FIRST: [f64; 5] = [12.706, 4.303, 3.182, 2.776, 2.571];
    const SERIES: [f64; 4] = [1.959_964, 2.372_272, 2.822_499, 2.555_850];
    let series = || SERIES.iter().rev().fold(0.0, |sum, term| sum / freedom as f64 + term);
    FIRST.get(freedom - 1).copied().unwrap_or_else(series)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn sample(values: impl IntoIterator<Item = (Cluster, f64)>) -> Sample {
        let mut sample = Sample::default();
        values.into_iter().for_each(|(cluster, value)| sample.add(cluster, value));
        sample
    }

    #[test]
    fn one_value_a_cluster_gives_the_textbook_interval() {
        let estimate = sample([1.0, 2.0, 3.0, 4.0, 5.0].into_iter().enumerate()).estimate();
        assert_eq!(estimate.value, 3.0);
        // 2.776 * sqrt(2.5 / 5)
        assert!((estimate.margin.unwrap() - 1.963).abs() < 1e-3);
    }

    #[test]
    fn repeating_a_readers_value_adds_no_certainty() {
        let once = [(0, 0.0), (1, 1.0), (2, 1.0)];
        let (few, many) = (sample(once).estimate(), sample(once.repeat(50)).estimate());
        assert!((few.margin.unwrap() - many.margin.unwrap()).abs() < 1e-9);
        assert_eq!(sample([(7, 0.0), (7, 1.0)]).estimate().margin, None);
    }

    #[test]
    fn pairing_finds_a_small_steady_gain_among_unlike_readers() {
        let worse = sample([0.1, 0.5, 0.9].into_iter().enumerate());
        let better = sample([0.11, 0.52, 0.915].into_iter().enumerate());
        let gain = better.minus(&worse);
        // The differences are 0.01, 0.02 and 0.015: 4.303 * 0.005 / sqrt 3.
        assert!((gain.value - 0.015).abs() < 1e-9 && (gain.margin.unwrap() - 0.01242).abs() < 1e-5);
        assert!(gain.is_clear_of_zero() && better.estimate().margin.unwrap() > 0.9);
    }

    #[test]
    fn student_t_matches_its_table() {
        for (freedom, expected) in [(1, 12.706), (6, 2.447), (19, 2.093), (120, 1.980)] {
            assert!((student_t(freedom) - expected).abs() < 2e-3, "{freedom}");
        }
    }

    #[test]
    fn intervals_cover_the_truth_nineteen_times_in_twenty() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let mut covers = || {
            let mut hits = Sample::default();
            for reader in 0..40 {
                let rate = random.random::<f64>();
                (0..random.random_range(1..20))
                    .for_each(|_| hits.add(reader, random.random_bool(rate).into()));
            }
            (hits.mean() - 0.5).abs() < hits.estimate().margin.unwrap()
        };
        let covered = (0..1000).filter(|_| covers()).count();
        assert!((920..=975).contains(&covered), "{covered}");
    }
}
