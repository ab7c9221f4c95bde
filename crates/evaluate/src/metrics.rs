//! The formulas of the accuracy metrics.

/// Where the wanted articles stand in one list.
pub(crate) struct Hits {
    /// Their places, from 0, in rising order.
    places: Vec<usize>,
    /// How many were wanted, whether listed or not.
    wanted: usize,
    listed: usize,
}

impl Hits {
    pub fn new<T: PartialEq>(list: &[T], wanted: &[T]) -> Self {
        let places = (0..list.len()).filter(|&place| wanted.contains(&list[place])).collect();
        Self { places, wanted: wanted.len(), listed: list.len() }
    }

    fn within(&self, depth: usize) -> &[usize] {
        &self.places[..self.places.partition_point(|&place| place < depth)]
    }

    pub fn hit(&self, depth: usize) -> f64 {
        f64::from(!self.within(depth).is_empty())
    }

    /// A list that comes up short is still divided by `depth`.
    pub fn precision(&self, depth: usize) -> f64 {
        self.within(depth).len() as f64 / depth as f64
    }

    pub fn recall(&self, depth: usize) -> f64 {
        self.within(depth).len() as f64 / self.wanted as f64
    }

    /// The mean over all wanted articles, as MIND defines it. With one, it is the usual reciprocal rank.
    pub fn reciprocal_rank(&self, depth: usize) -> f64 {
        sum(self.within(depth).iter().map(|&place| 1.0 / (place + 1) as f64)) / self.wanted as f64
    }

    pub fn ndcg(&self, depth: usize) -> f64 {
        let gain = |place: usize| 1.0 / ((place + 2) as f64).log2();
        sum(self.within(depth).iter().copied().map(gain)) / sum((0..self.wanted.min(depth)).map(gain))
    }

    /// The share of (wanted, unwanted) pairs that are in the right order. The list must hold both kinds.
    pub fn auc(&self) -> f64 {
        let misordered: usize = self.places.iter().enumerate().map(|(before, place)| place - before).sum();
        1.0 - misordered as f64 / (self.places.len() * (self.listed - self.places.len())) as f64
    }
}

/// `Iterator::sum` gives -0 for no terms, which would be printed with its sign.
fn sum(terms: impl Iterator<Item = f64>) -> f64 {
    terms.fold(0.0, |total, term| total + term)
}

/// What a filter delivered to one reader over a period.
#[derive(Clone, Copy, Default)]
pub(crate) struct Delivery {
    pub delivered: usize,
    /// How many of the delivered stories were relevant.
    pub hits: usize,
    /// How many relevant stories there were to deliver.
    pub relevant: usize,
}

impl Delivery {
    pub fn precision(self) -> Option<f64> {
        (self.delivered > 0).then(|| self.hits as f64 / self.delivered as f64)
    }

    pub fn recall(self) -> Option<f64> {
        (self.relevant > 0).then(|| self.hits as f64 / self.relevant as f64)
    }

    /// TREC 2002's scaled utility: a hit earns 2, a miss costs 1, and delivering nothing scores 1/3.
    pub fn t11su(self) -> Option<f64> {
        let utility = 2.0 * self.hits as f64 - (self.delivered - self.hits) as f64;
        (self.relevant > 0).then(|| ((utility / (2.0 * self.relevant as f64)).max(-0.5) + 0.5) / 1.5)
    }
}

impl std::ops::AddAssign for Delivery {
    fn add_assign(&mut self, other: Self) {
        self.delivered += other.delivered;
        self.hits += other.hits;
        self.relevant += other.relevant;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(value: f64, expected: f64) {
        assert!((value - expected).abs() < 5e-5, "{value} is not {expected}");
    }

    #[test]
    fn a_list_with_hits_in_second_and_fourth_place() {
        let hits = Hits::new(&['a', 'b', 'c', 'd', 'e'], &['d', 'b']);
        assert_eq!((hits.hit(1), hits.hit(2)), (0.0, 1.0));
        assert_near(hits.precision(3), 1.0 / 3.0);
        assert_near(hits.precision(10), 0.2);
        assert_near(hits.recall(3), 0.5);
        assert_near(hits.reciprocal_rank(5), (0.5 + 0.25) / 2.0);
        // b beats c and e, and d beats e: three pairs of six.
        assert_near(hits.auc(), 0.5);
        // (1 / log2 3 + 1 / log2 5) / (1 + 1 / log2 3)
        assert_near(hits.ndcg(5), 0.6509);
        assert_near(hits.ndcg(3), 0.3869);
    }

    #[test]
    fn a_wanted_article_that_is_not_listed_counts_against_the_list() {
        let hits = Hits::new(&['a', 'b'], &['a', 'z']);
        assert_near(hits.recall(10), 0.5);
        assert_near(hits.ndcg(10), 0.6131);
        assert_near(hits.ndcg(1), 1.0);
        assert_eq!(Hits::new(&['a'], &['z']).reciprocal_rank(10).to_string(), "0");
    }

    #[test]
    fn auc_runs_from_all_last_to_all_first() {
        assert_near(Hits::new(&[1, 2, 3], &[1, 2]).auc(), 1.0);
        assert_near(Hits::new(&[1, 2, 3], &[2, 3]).auc(), 0.0);
        assert_near(Hits::new(&[1, 2, 3, 4, 5], &[2]).auc(), 0.75);
    }

    #[test]
    fn t11su_follows_trec() {
        let t11su = |delivered, hits, relevant| Delivery { delivered, hits, relevant }.t11su();
        assert_near(t11su(50, 30, 100).unwrap(), 0.4667);
        assert_near(t11su(0, 0, 100).unwrap(), 1.0 / 3.0);
        assert_near(t11su(100, 100, 100).unwrap(), 1.0);
        assert_near(t11su(1000, 0, 100).unwrap(), 0.0);
        assert_eq!(t11su(10, 0, 0), None);
    }
}
