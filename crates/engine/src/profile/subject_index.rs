use foldhash::HashMap;
use newsvane_text::{Term, Vector};
use smallvec::{SmallVec, smallvec};

/// One value for each subject.
type Each<T> = SmallVec<[T; 16]>;

/// Subjects by their terms, so that comparing an article with all of them costs about what it does with one.
#[derive(Debug, Default, PartialEq)]
pub(super) struct SubjectIndex {
    /// The subjects that have a term, with its weight in each.
    postings: HashMap<Term, SmallVec<[(u32, f32); 2]>>,
    /// The number of terms in each.
    sizes: Vec<usize>,
}

impl SubjectIndex {
    pub fn new(subjects: impl Iterator<Item = Vector>) -> Self {
        let mut index = Self::default();
        for (number, subject) in (0..).zip(subjects) {
            index.sizes.push(subject.len());
            for &(term, weight) in subject.iter() {
                index.postings.entry(term).or_default().push((number, weight));
            }
        }
        index
    }

    pub fn is_empty(&self) -> bool {
        self.sizes.is_empty()
    }

    /// The number of terms in all subjects.
    pub fn terms(&self) -> usize {
        self.sizes.iter().sum()
    }

    pub fn cosines(&self, vector: &Vector) -> Each<f32> {
        let mut cosines = smallvec![0.0; self.sizes.len()];
        for &(term, weight) in vector.iter().take_while(|_| !self.is_empty()) {
            self.with(term).for_each(|(subject, its)| cosines[subject] += its * weight);
        }
        cosines
    }

    /// Whether these distinct terms include as many of some subject's as `enough` asks of one of its size.
    pub fn overlaps(&self, terms: impl Iterator<Item = Term>, enough: impl Fn(usize) -> usize) -> bool {
        let mut shared: Each<usize> = smallvec![0; self.sizes.len()];
        terms.flat_map(|term| self.with(term)).any(|(subject, _)| {
            shared[subject] += 1;
            shared[subject] >= enough(self.sizes[subject])
        })
    }

    fn with(&self, term: Term) -> impl Iterator<Item = (usize, f32)> {
        self.postings.get(&term).into_iter().flatten().map(|&(subject, weight)| (subject as usize, weight))
    }
}
