//! How much say one address has in the crowd's counts.
//!
//! The engine counts each reader once, but anybody can be any number of visitors. A household's few all count. The
//! rest of an office's still get their own lists, and move nobody else's.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use newsvane_records::{Event, Kind};

use crate::Throttle;

const HOUR: Duration = Duration::from_secs(3600);
/// The events of one kind about one article that count at once. After them it is one an hour.
const BURST: NonZeroU32 = NonZeroU32::new(3).expect("it is not zero");
/// The events about all articles together that count in an hour.
const HOURLY_SHOWINGS: NonZeroU32 = NonZeroU32::new(3000).expect("it is not zero");
const HOURLY_OTHERS: NonZeroU32 = NonZeroU32::new(300).expect("it is not zero");

/// One event's claim to count.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Vote {
    address: IpAddr,
    article: u64,
    kind: Kind,
    /// The engine cannot tell whether such reads are one person's, so they have no burst.
    is_anonymous_read: bool,
}

pub struct Influence {
    anonymous_reads: Throttle<Vote>,
    other_votes: Throttle<Vote>,
    all_showings: Throttle<IpAddr>,
    all_others: Throttle<IpAddr>,
}

impl Vote {
    pub fn new(address: IpAddr, event: &Event) -> Self {
        let is_anonymous_read = event.reader.is_none() && event.kind == Kind::Read;
        Self { address, article: event.article.fingerprint(), kind: event.kind, is_anonymous_read }
    }
}

impl Influence {
    pub fn new() -> Self {
        Self {
            anonymous_reads: Throttle::new(HOUR, NonZeroU32::MIN),
            other_votes: Throttle::new(HOUR, BURST),
            all_showings: Throttle::hourly(HOURLY_SHOWINGS),
            all_others: Throttle::hourly(HOURLY_OTHERS),
        }
    }

    /// Counts a vote if its address has any left, and says whether it had.
    pub fn cast(&self, vote: &Vote, now: Instant) -> bool {
        let (on_article, in_all) = self.throttles(vote);
        // This one first, or a flood of votes could push an address's own earlier ones out of memory.
        if !in_all.take(&vote.address, 1, now) {
            return false;
        }
        let counts = on_article.take(vote, 1, now);
        if !counts {
            in_all.give_back(&vote.address);
        }
        counts
    }

    /// Takes back a vote whose event could not be stored or was stored already, so that a retry costs one vote.
    pub fn withdraw(&self, vote: &Vote) {
        let (on_article, in_all) = self.throttles(vote);
        on_article.give_back(vote);
        in_all.give_back(&vote.address);
    }

    fn throttles(&self, vote: &Vote) -> (&Throttle<Vote>, &Throttle<IpAddr>) {
        let on_article = if vote.is_anonymous_read { &self.anonymous_reads } else { &self.other_votes };
        let in_all = if vote.kind == Kind::Shown { &self.all_showings } else { &self.all_others };
        (on_article, in_all)
    }
}

#[cfg(test)]
mod tests {
    use newsvane_records::Timestamp;

    use super::*;

    fn read(visitor: u64, article: u64) -> Vote {
        let event = Event::new(Some(visitor.into()), article.into(), Kind::Read, Timestamp::MIN);
        Vote::new([192, 0, 2, 1].into(), &event)
    }

    #[test]
    fn an_address_has_a_few_votes_on_an_article_and_then_one_an_hour() {
        let (influence, start) = (Influence::new(), Instant::now());
        let counted = |hours| (0..999).filter(|&k| influence.cast(&read(k, 1), start + HOUR * hours)).count();
        assert_eq!([0, 0, 1].map(counted), [3, 0, 1]);
        influence.withdraw(&read(0, 1));
        assert_eq!(counted(1), 1);
    }

    #[test]
    fn an_address_cannot_vote_on_everything() {
        let (influence, now) = (Influence::new(), Instant::now());
        assert_eq!((0..999).filter(|&article| influence.cast(&read(1, article), now)).count(), 300);
    }
}
