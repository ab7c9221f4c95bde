use serde::{Deserialize, Serialize};

use crate::math::{best, dot};
use crate::readers::ReaderKey;

/// A reader is filed under this many of their strongest topics, and looked up by as many.
const FILED_UNDER: usize = 2;
/// A share of one, as it is stored.
const WHOLE: f32 = u16::MAX as f32;

/// Finds readers with like interests at a cost that does not grow with their number.
///
/// Two unit vectors with a high cosine are strong in the same topics, and about equally so. Each topic
/// therefore lists its readers by strength, and a search looks only around its own strength.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Neighbours(Vec<File>);

/// The readers who are strong in one topic, the weakest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct File {
    strengths: Vec<f32>,
    keys: Vec<ReaderKey>,
    /// Each reader's whole interest, in the same order, so that a search reads one stretch of memory.
    interests: Vec<u16>,
}

impl Neighbours {
    pub fn new(topics: usize, readers: impl Iterator<Item = (ReaderKey, Vec<f32>)>) -> Self {
        let readers = Vec::from_iter(readers);
        let mut places = Vec::from_iter(readers.iter().flat_map(|(key, interest)| {
            strongest(interest).into_iter().map(move |(topic, strength)| (topic, strength, *key, interest))
        }));
        places.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut files = vec![File::default(); topics];
        for (topic, strength, key, interest) in places {
            files[topic].strengths.push(strength);
            files[topic].keys.push(key);
            files[topic].interests.extend(interest.iter().map(|share| (share * WHOLE).round() as u16));
        }
        Self(files)
    }

    /// Up to `count` readers other than `own`, with their cosines, the closest first.
    pub fn nearest(&self, interest: &[f32], own: Option<ReaderKey>, count: usize) -> Vec<(ReaderKey, f32)> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let reach = 2 * count.max(8);
        let around = |(topic, strength): (usize, f32)| {
            let File { strengths, keys, interests } = &self.0[topic];
            let middle = strengths.partition_point(|&other| other < strength);
            let start = middle.saturating_sub(reach).min(keys.len().saturating_sub(2 * reach));
            let members = keys.iter().zip(interests.chunks_exact(interest.len())).skip(start).take(2 * reach);
            members.map(|(&key, theirs)| (key, dot(interest, theirs) / WHOLE))
        };
        let others = strongest(interest).into_iter().flat_map(around).filter(|&(key, _)| Some(key) != own);
        let mut nearest = best(others, count.saturating_mul(FILED_UNDER));
        nearest.dedup_by_key(|&mut (key, _)| key);
        nearest.truncate(count);
        nearest.shrink_to_fit();
        nearest
    }

    pub fn has(&self, key: ReaderKey) -> bool {
        self.0.iter().any(|file| file.keys.contains(&key))
    }

    pub fn retain(&mut self, is_kept: impl Fn(ReaderKey) -> bool) {
        let topics = self.0.len();
        for file in self.0.iter_mut().filter(|file| !file.keys.iter().all(|&key| is_kept(key))) {
            let old = std::mem::take(file);
            for place in (0..old.keys.len()).filter(|&place| is_kept(old.keys[place])) {
                file.strengths.push(old.strengths[place]);
                file.keys.push(old.keys[place]);
                file.interests.extend(&old.interests[place * topics..][..topics]);
            }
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
        index.retain(|key| key != 297);
        assert_eq!(keys(&index), [303, 306, 294]);
    }
}
