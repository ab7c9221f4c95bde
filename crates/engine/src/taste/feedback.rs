use newsvane_records::Timestamp;
use newsvane_text::Vector;

use crate::readers::{Contact, Opinion};

/// What a reader made of one article, or a subject that they chose to follow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feedback<'a> {
    pub vector: &'a Vector,
    pub time: Timestamp,
    pub verdict: Verdict,
}

/// Each article has one verdict, so a read that follows a showing leaves no trace of a skip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Read without having been recommended.
    Found,
    /// Read from a list.
    Picked,
    Liked,
    /// Shown and not read.
    Skipped,
    Disliked,
}

impl Verdict {
    /// There is none for an article that was only dismissed.
    pub fn of(contact: &Contact) -> Option<Self> {
        match contact.opinion {
            Some(Opinion::Like) => Some(Self::Liked),
            Some(Opinion::Dislike) => Some(Self::Disliked),
            None if contact.is_read => Some(if contact.is_listed { Self::Picked } else { Self::Found }),
            None => (contact.showings > 0).then_some(Self::Skipped),
        }
    }

    pub fn is_for(self) -> bool {
        matches!(self, Self::Found | Self::Picked | Self::Liked)
    }

    /// An opinion counts as two reads or two skips.
    pub fn strength(self) -> f32 {
        if matches!(self, Self::Liked | Self::Disliked) { 2.0 } else { 1.0 }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use newsvane_text::Term;

    use super::*;

    /// A unit vector from text such as `oil:3 gas:4`.
    pub fn vector(weights: &str) -> Vector {
        let weight = |text: &str| {
            let (stem, weight) = text.split_once(':').unwrap_or((text, "1"));
            (Term::of(stem), weight.parse().unwrap())
        };
        Vector::of_heaviest(weights.split(' ').map(weight).collect(), usize::MAX)
    }

    pub fn on_day(vector: &Vector, day: i64, verdict: Verdict) -> Feedback<'_> {
        Feedback { vector, time: Timestamp::from_seconds(day * 86_400), verdict }
    }

    #[track_caller]
    pub fn assert_near(got: f32, expected: f32) {
        assert!((got - expected).abs() < 1e-5, "{got} is not {expected}");
    }
}
