use std::sync::Arc;

use quick_cache::sync::Cache;
use quick_cache::{OptionsBuilder, Weighter};

use super::Profile;
use crate::readers::ReaderKey;

const CAPACITY_BYTES: u64 = 32 << 20;
/// Few, because a profile must fit in one.
const SHARDS: usize = 4;
/// This many verdicts are folded in some microseconds, and four times as many if they have no words.
const SLIGHT_HISTORY: usize = 8;
/// So many words of chosen subjects are analysed in about as long.
const SLIGHT_SUBJECTS: usize = 32;

/// Recent readers' profiles. It never holds a list, only what lists are computed from.
pub(crate) struct Profiles(Cache<ReaderKey, (Arc<Profile>, usize), BySize>);

#[derive(Clone)]
struct BySize;

impl Weighter<ReaderKey, (Arc<Profile>, usize)> for BySize {
    fn weight(&self, _: &ReaderKey, &(_, bytes): &(Arc<Profile>, usize)) -> u64 {
        bytes as u64
    }
}

impl Profiles {
    pub fn get(&self, key: ReaderKey) -> Option<Arc<Profile>> {
        self.0.get(&key).map(|(profile, _)| profile)
    }

    /// Keeps a profile, unless it is so slight that folding it again costs less.
    pub fn keep(&self, key: ReaderKey, profile: &Arc<Profile>, has_personal_model: bool) {
        let has_words = profile.summary.words.sums().iter().any(|sum| !sum.terms().is_empty());
        let has_words = has_words || !profile.summary.meanings.reads.is_empty();
        let slight = if has_words { SLIGHT_HISTORY } else { 4 * SLIGHT_HISTORY };
        let has_subjects = profile.subjects.terms() > SLIGHT_SUBJECTS;
        if profile.history.len() > slight || has_subjects || (has_words && has_personal_model) {
            self.0.insert(key, (profile.clone(), profile.bytes(has_personal_model)));
        }
    }

    pub fn forget(&self, key: ReaderKey) {
        self.0.remove(&key);
    }

    pub fn clear(&self) {
        self.0.clear();
    }
}

impl Default for Profiles {
    fn default() -> Self {
        let mut options = OptionsBuilder::new();
        options.shards(SHARDS).estimated_items_capacity(4_096).weight_capacity(CAPACITY_BYTES);
        let options = options.build().expect("both capacities are given");
        Self(Cache::with_options(options, BySize, Default::default(), Default::default()))
    }
}
