//! Retrieval: each retriever offers articles, best first, and the eligible ones become candidates.

mod crowd;
mod dates;
mod meaning;
mod topics;
mod words;

use super::Query;
use crate::Method;
use crate::corpus::{Slot, SlotSet};
use crate::math::best;

type Retriever = fn(&mut Candidates<'_, '_>);

/// In order: a retriever that finds little leaves its room to those after it.
fn retrievers(method: Method) -> &'static [Retriever] {
    match method {
        Method::Blend => &[
            promoted,
            crowd::trending_at_every_scale,
            crowd::covisited,
            dates::beside_last_read,
            dates::newest_of_each_source,
            dates::some_newest,
            meaning::for_blend,
            words::for_blend,
        ],
        Method::Mtt => &[promoted, words::mtt],
        Method::MttStatic => &[promoted, words::mtt_static],
        Method::Rocchio => &[promoted, words::rocchio],
        Method::Lda => &[promoted, topics::closest],
        Method::LdaCf => &[promoted, topics::neighbours_reads],
        Method::Trending => &[promoted, crowd::trending],
        Method::CoRead => &[promoted, crowd::all_covisited],
        Method::Newest => &[promoted, dates::newest],
    }
}

/// The articles that a request's method will score. There are as many as it wants, if the corpus has them.
pub(crate) fn retrieve(query: &Query<'_>) -> Vec<Slot> {
    let page = 2 * query.request.count;
    let wanted = if query.is_blend() { page.max(query.settings.blend.candidates) } else { page };
    let mut candidates = Candidates::new(query, wanted);
    retrievers(query.request.method).iter().for_each(|retriever| retriever(&mut candidates));
    crowd::fill(&mut candidates);
    candidates.fill(query.eligible().newest_first());
    candidates.slots
}

/// The articles that may be related to the last read.
pub(super) fn retrieve_related(query: &Query<'_>, to: Slot) -> Vec<Slot> {
    let mut candidates = Candidates::new(query, 2 * query.request.count.max(20));
    crowd::all_covisited(&mut candidates);
    words::like(&mut candidates, to);
    meaning::like(&mut candidates, to);
    candidates.slots
}

fn promoted(candidates: &mut Candidates<'_, '_>) {
    candidates.take(usize::MAX, candidates.query.promotions.iter().map(|&(slot, _)| slot));
}

struct Candidates<'q, 'a> {
    query: &'q Query<'a>,
    wanted: usize,
    slots: Vec<Slot>,
    offered: SlotSet,
    taken: SlotSet,
}

impl<'q, 'a> Candidates<'q, 'a> {
    fn new(query: &'q Query<'a>, wanted: usize) -> Self {
        let room = wanted.min(query.corpus.index.len());
        Self {
            query,
            wanted,
            slots: Vec::with_capacity(room),
            offered: SlotSet::new(query.corpus),
            taken: SlotSet::new(query.corpus),
        }
    }

    /// A percentage of the candidates wanted.
    fn percent(&self, percent: usize) -> usize {
        self.wanted * percent / 100
    }

    fn room(&self) -> usize {
        self.wanted.saturating_sub(self.slots.len())
    }

    /// Makes sure that the first `count` eligible articles are in, whichever retriever brought them.
    fn take(&mut self, count: usize, articles: impl Iterator<Item = Slot>) {
        articles.filter(|&slot| self.offer(slot)).take(count).for_each(drop);
    }

    /// The same, for articles that come with scores and in no order.
    fn take_best(&mut self, count: usize, scored: impl Iterator<Item = (Slot, f32)> + Clone) {
        let eligible = self.query.eligible();
        let scored = scored.filter(|&(slot, score)| score > 0.0 && eligible.contains(slot));
        // Most are eligible, so a few more than are wanted usually do.
        let front = best(scored.clone(), count + count / 2 + 8);
        let taken = front.iter().filter(|&&(slot, _)| self.offer(slot)).take(count).count();
        if taken < count && front.len() == count + count / 2 + 8 {
            let eligible = best(scored.filter(|&(slot, _)| self.query.may_recommend(slot)), count);
            self.take(count, eligible.into_iter().map(|(slot, _)| slot));
        }
    }

    /// Takes articles until there are as many candidates as are wanted.
    fn fill(&mut self, mut articles: impl Iterator<Item = Slot>) {
        while self.room() > 0
            && let Some(slot) = articles.next()
        {
            self.offer(slot);
        }
    }

    /// Takes an article if it may be recommended, and says whether it is in.
    fn offer(&mut self, slot: Slot) -> bool {
        if self.offered.insert(slot) && self.query.eligible().contains(slot) && self.query.may_recommend(slot)
        {
            self.taken.insert(slot);
            self.slots.push(slot);
        }
        self.taken.contains(slot)
    }
}
