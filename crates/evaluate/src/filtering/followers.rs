//! The readers of the filtering protocols: the log's own, or ones simulated from judged topics.

use std::collections::BTreeSet;

use foldhash::HashSet;
use indexmap::IndexSet;
use newsvane_records::{Event, Id, Kind};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Story;
use crate::log::ArticleNumber;
use crate::outcome::Setup;
use crate::{Error, Log, Plan};

/// A simulated reader starts with this many relevant stories of each topic.
const STARTING_READS: usize = 3;
/// The starting reads must come within this share of the stories, to leave the rest for scoring.
const OPENING_SHARE: f64 = 0.25;
/// A reader who wants more than this share of the stories could be pleased by chance.
const MOST_WANTED_SHARE: f64 = 0.1;
const DRAWN_READERS: usize = 20;
const MOST_DRAWN_TOPICS: usize = 4;

/// A reader whose taste is known.
pub(super) struct Follower {
    pub id: Id,
    pub relevant: HashSet<ArticleNumber>,
    /// What they read unprompted. Each event comes with its story.
    pub own: Vec<(ArticleNumber, Event)>,
}

/// A judged topic's relevant stories, as rising places among all the stories.
type Topic = Vec<usize>;

pub(super) fn of(
    log: &Log,
    stories: &[Story],
    plan: &Plan,
    setup: &mut Setup,
) -> Result<Vec<Follower>, Error> {
    let logged = judged_readers(log);
    let (followers, origin) = if plan.follow.is_empty() && logged.iter().any(|reader| !reader.own.is_empty())
    {
        (logged, "from the log")
    } else {
        (simulated(log, stories, plan, setup)?, "simulated from judged topics")
    };
    let followers: Vec<_> = followers.into_iter().step_by(plan.step()).collect();
    setup.scored = followers.len();
    setup.state("Readers scored", format!("{}, {origin}", followers.len()));
    if followers.len() == 1 {
        setup.notes.push("There is one reader, so intervals are taken between stretches of time.".into());
    }
    Ok(followers)
}

/// The place of the first story after everybody's starting reads.
pub(super) fn end_of_starting_reads(followers: &[Follower], stories: &[Story]) -> usize {
    let read: HashSet<_> =
        followers.iter().flat_map(|follower| &follower.own).map(|(article, _)| article).collect();
    stories[..opening(stories)]
        .iter()
        .rposition(|story| read.contains(&story.article))
        .map_or(0, |last| last + 1)
}

fn opening(stories: &[Story]) -> usize {
    (stories.len() as f64 * OPENING_SHARE) as usize
}

/// Takes each judged name for a reader of the log.
fn judged_readers(log: &Log) -> Vec<Follower> {
    let follower = |(id, relevant): (&Id, &Vec<_>)| Follower {
        id: id.clone(),
        relevant: relevant.iter().copied().collect(),
        own: Vec::new(),
    };
    let mut followers: Vec<_> = log.judgements.iter().map(follower).collect();
    for row in &log.rows {
        if let Some(place) = row.reader.and_then(|reader| log.judgements.get_index_of(&log.reader_id(reader)))
        {
            followers[place].own.push((row.article, log.event(row)));
        }
    }
    followers
}

fn simulated(log: &Log, stories: &[Story], plan: &Plan, setup: &Setup) -> Result<Vec<Follower>, Error> {
    let mut places = vec![None; log.articles.len()];
    stories.iter().enumerate().for_each(|(place, story)| places[story.article as usize] = Some(place));
    let topic = |relevant: &Vec<ArticleNumber>| -> Topic {
        let sorted: BTreeSet<_> = relevant.iter().filter_map(|&article| places[article as usize]).collect();
        sorted.into_iter().collect()
    };
    if !plan.follow.is_empty() {
        let named = |name: &Id| {
            let relevant = log.judgements.get(name);
            relevant
                .map(topic)
                .ok_or_else(|| Error::unrecognised(name.as_str(), "a topic that the log judges"))
        };
        let topics = plan.follow.iter().map(named).collect::<Result<Vec<_>, _>>()?;
        return Ok(vec![following(0, topics.iter(), log, stories)]);
    }

    let starts_early =
        |topic: &Topic| topic.len() >= 2 * STARTING_READS && topic[STARTING_READS - 1] < opening(stories);
    let topics: Vec<_> = log.judgements.values().map(topic).filter(starts_early).collect();
    if topics.is_empty() {
        let reason = format!(
            "no topic has {STARTING_READS} relevant stories in the first quarter and as many to follow; \
             name topics with --follow"
        );
        return Err(setup.protocol.cannot_apply(reason));
    }
    let most_wanted = (stories.len() as f64 * MOST_WANTED_SHARE) as usize;
    let tastes = tastes(&topics, most_wanted, plan.seed.unwrap_or(1));
    let follower = |(number, taste): (u64, BTreeSet<usize>)| {
        following(number, taste.into_iter().map(|chosen| &topics[chosen]), log, stories)
    };
    Ok((0..).zip(tastes).map(follower).collect())
}

/// One reader who follows every topic, as in the paper, or if that is too much, many who follow a few.
fn tastes(topics: &[Topic], most_wanted: usize, seed: u64) -> IndexSet<BTreeSet<usize>> {
    let mut order: Vec<_> = (0..topics.len()).collect();
    if topics.iter().flatten().collect::<HashSet<_>>().len() <= most_wanted {
        return IndexSet::from([BTreeSet::from_iter(order)]);
    }
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let draw = |_| {
        order.shuffle(&mut random);
        let mut wanted = 0;
        let fits = |&topic: &usize| {
            let fits = wanted == 0 || wanted + topics[topic].len() <= most_wanted;
            wanted += if fits { topics[topic].len() } else { 0 };
            fits
        };
        order.iter().copied().filter(fits).take(MOST_DRAWN_TOPICS).collect()
    };
    (0..DRAWN_READERS).map(draw).collect()
}

fn following<'t>(
    number: u64,
    topics: impl Iterator<Item = &'t Topic>,
    log: &Log,
    stories: &[Story],
) -> Follower {
    let id = Id::from(number);
    let mut relevant = HashSet::default();
    let mut starting = BTreeSet::<usize>::new();
    for topic in topics {
        relevant.extend(topic.iter().map(|&place| stories[place].article));
        starting.extend(topic.iter().take(STARTING_READS));
    }
    let read = |Story { date, article }| {
        (article, Event::new(Some(id.clone()), log.article(article).id.clone(), Kind::Read, date))
    };
    Follower { own: starting.into_iter().map(|place| read(stories[place])).collect(), id, relevant }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrow_topics_make_one_reader_and_broad_ones_many() {
        let topics: Vec<Topic> = (0..12).map(|topic| (topic * 10..topic * 10 + 10).collect()).collect();
        assert_eq!(tastes(&topics, 120, 1).into_iter().map(|taste| taste.len()).collect::<Vec<_>>(), [12]);

        let drawn = tastes(&topics, 35, 1);
        assert!(drawn.len() > 15 && drawn.iter().all(|taste| taste.len() == 3));
        assert_eq!(drawn, tastes(&topics, 35, 1));
        assert_ne!(drawn, tastes(&topics, 35, 2));
    }
}
