use serde::{Deserialize, Serialize};

use crate::math::{best, dot};
use crate::readers::ReaderKey;

/// A reader is filed under this many of their strongest topics, and looked up by as many.
const FILED_UNDER: usize = 2;

/// Finds readers with like interests at a cost that does not grow with their number.
///
/// Two unit vectors with a high cosine are strong in the same topics, and about equally so. Each topic
/// therefore lists its readers by strength, and a search looks only around its own strength.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Neighbours {
    keys: Vec<Option<ReaderKey>>,
    interests: Vec<f32>,
    by_topic: Vec<Vec<(f32, u32)>>,
}

impl Neighbours {
    pub fn new(topics: usize, readers: impl Iterator<Item = (ReaderKey, Vec<f32>)>) -> Self {
        let mut index = Self { by_topic: vec![Vec::new(); topics], ..Self::default() };
        for (member, (key, interest)) in readers.enumerate() {
            for (topic, strength) in strongest(&interest) {
                index.by_topic[topic].push((strength, member as u32));
            }
            index.keys.push(Some(key));
            index.interests.extend(interest);
        }
        index.by_topic.iter_mut().for_each(|members| members.sort_by(|a, b| a.0.total_cmp(&b.0)));
        index
    }

    /// Up to `count` readers other than `own`, with their cosines, the closest first.
    pub fn nearest(&self, interest: &[f32], own: Option<ReaderKey>, count: usize) -> Vec<(ReaderKey, f32)> {
        let reach = 2 * count.max(8);
        let mut members = Vec::with_capacity(2 * reach * FILED_UNDER);
        for (topic, strength) in strongest(interest) {
            let filed = &self.by_topic[topic];
            let middle = filed.partition_point(|member| member.0 < strength);
            let start = middle.saturating_sub(reach).min(filed.len().saturating_sub(2 * reach));
            members.extend(filed[start..].iter().take(2 * reach).map(|member| member.1 as usize));
        }
        members.sort_unstable();
        members.dedup();
        let cosine =
            |member: usize| dot(interest, &self.interests[member * interest.len()..][..interest.len()]);
        let others = members
            .into_iter()
            .filter_map(|member| Some((self.keys[member].filter(|&key| Some(key) != own)?, cosine(member))));
        best(others, count)
    }

    pub fn forget(&mut self, key: ReaderKey) {
        if let Some(member) = self.keys.iter().position(|&member| member == Some(key)) {
            self.keys[member] = None;
            self.interests[member * self.by_topic.len()..][..self.by_topic.len()].fill(0.0);
        }
    }
}

fn strongest(interest: &[f32]) -> Vec<(usize, f32)> {
    best(interest.iter().copied().enumerate(), FILED_UNDER)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_angle(degrees: u64) -> Vec<f32> {
        let angle = (degrees as f32 / 10.0).to_radians();
        vec![angle.cos(), angle.sin(), 0.0]
    }

    #[test]
    fn the_closest_others_are_found_among_many() {
        let mut index = Neighbours::new(3, (0..900).step_by(3).map(|key| (key, at_angle(key))));
        let keys = |index: &Neighbours| {
            index.nearest(&at_angle(301), Some(300), 3).iter().map(|found| found.0).collect::<Vec<_>>()
        };
        assert_eq!(keys(&index), [303, 297, 306]);
        index.forget(297);
        assert_eq!(keys(&index), [303, 306, 294]);
    }
}
