//! Plays a schedule: new stories, picks, feedback, and again.

use std::ops::Range;

use foldhash::HashSet;
use newsvane_engine::{Method, Request, Settings};
use newsvane_records::{Event, Id, Kind, Timestamp};
use rayon::prelude::*;

use super::Filtering;
use super::followers::Follower;
use super::schedule::Schedule;
use crate::driver::Driver;
use crate::log::ArticleNumber;
use crate::metrics::Delivery;
use crate::scores::{Measure, Scores, Slice};
use crate::statistics::Cluster;

/// A lone reader's picks are clustered into this many stretches of the stories, to give an interval.
const STRETCHES: usize = 20;

impl Filtering<'_> {
    /// Scores one method, on all cores.
    pub fn run(&self, settings: &Settings, method: Method, progress: &(dyn Fn() + Sync)) -> Scores {
        let followers: Vec<_> = self.followers.iter().enumerate().collect();
        let games = self.schedules.iter().flat_map(|schedule| {
            let players = if shares_an_engine(schedule, method) { followers.len() } else { 1 };
            followers.chunks(players).map(move |players| (schedule, players))
        });
        let games = Vec::from_iter(games);
        let play = |(schedule, players)| {
            let driver = Driver::new(self.log, &Schedule::suited(schedule, settings), &[method]);
            Game { filtering: self, schedule, method, driver, published: 0, scores: Scores::default() }
                .play(players, progress)
        };
        let parts: Vec<Scores> = games.into_par_iter().with_max_len(1).map(play).collect();
        let mut scores = Scores::default();
        parts.into_iter().for_each(|part| scores.merge(part));
        scores
    }
}

/// Under `stream` each reader has an engine. Under `tracking` that would mean analysing every story some
/// hundreds of times, so where a method needs no crowd its readers share one. Each is loaded as from a
/// store, which leaves the crowd empty, and only the weights of terms are in common.
fn shares_an_engine(schedule: &Schedule, method: Method) -> bool {
    schedule.list_size.is_some()
        && matches!(method, Method::Mtt | Method::MttStatic | Method::Rocchio | Method::Newest)
}

/// One engine going through one schedule.
struct Game<'a> {
    filtering: &'a Filtering<'a>,
    schedule: &'a Schedule,
    method: Method,
    driver: Driver<'a>,
    /// How many stories the engine has been given.
    published: usize,
    scores: Scores,
}

/// A reader's state in a game.
struct Player<'a> {
    number: Cluster,
    follower: &'a Follower,
    reads: usize,
    delivery: Delivery,
}

impl Game<'_> {
    fn play(mut self, followers: &[(Cluster, &Follower)], progress: &(dyn Fn() + Sync)) -> Scores {
        let player =
            |&(number, follower)| Player { number, follower, reads: 0, delivery: Delivery::default() };
        let mut players: Vec<_> = followers.iter().map(player).collect();
        for (period_number, period) in self.schedule.periods.iter().enumerate() {
            for run in &period.runs {
                self.publish(run.end, &mut players);
                for player in &mut players {
                    self.offer(run.clone(), period.slice, player);
                    progress();
                }
            }
            for player in &mut players {
                let cluster = self.cluster(player, period_number);
                self.score(period.slice, cluster, std::mem::take(&mut player.delivery));
            }
        }
        self.scores
    }

    /// With a single reader, the only spread to be seen is that between stretches of time.
    fn cluster(&self, player: &Player, stretch: usize) -> Cluster {
        if self.filtering.followers.len() > 1 { player.number } else { stretch }
    }

    /// Puts the stories up to `end`, with whatever the readers found among them for themselves.
    fn publish(&mut self, end: usize, players: &mut [Player]) {
        let stories = &self.filtering.stories[std::mem::replace(&mut self.published, end)..end];
        stories.iter().for_each(|story| self.driver.reveal(story.article, story.date));
        self.driver.put_revealed();
        let new: HashSet<_> = stories.iter().map(|story| story.article).collect();
        for player in players {
            let found = player.follower.own.iter().filter(|(article, _)| new.contains(article));
            self.tell(player, found.map(|(_, event)| event.clone()).collect());
        }
    }

    fn tell(&mut self, player: &mut Player, events: Vec<Event>) {
        player.reads += events.iter().filter(|event| event.kind == Kind::Read).count();
        if shares_an_engine(self.schedule, self.method) {
            self.driver.tell_in_private(&player.follower.id, &events);
        } else {
            self.driver.tell(&events);
        }
    }

    /// Picks the best of a run for one reader, who reads the relevant picks and skips the others.
    fn offer(&mut self, run: Range<usize>, slice: Slice, player: &mut Player) {
        let Follower { id, relevant, own } = player.follower;
        let list: Id =
            format!("{}-{}", player.number, run.start).parse().expect("two numbers make a short id");
        let cluster = self.cluster(player, STRETCHES * run.start / self.filtering.stories.len());
        let stories = &self.filtering.stories[run];
        let now = stories[stories.len() - 1].date;
        let unread = |article: &ArticleNumber| own.iter().all(|(found, _)| found != article);
        let choice: Vec<_> = stories.iter().map(|story| story.article).filter(unread).collect();
        let picks = self.pick(player, now, &choice);
        let hits: Vec<_> = picks.iter().copied().filter(|pick| relevant.contains(pick)).collect();

        let log = self.filtering.log;
        let feedback =
            [(Kind::Shown, &picks), (Kind::Read, &hits)].into_iter().flat_map(|(kind, articles)| {
                log.ids(articles)
                    .into_iter()
                    .map(move |article| Event::new(Some(id.clone()), article, kind, now))
            });
        let history = Slice::of_history(player.reads);
        self.tell(player, feedback.map(|event| Event { list: Some(list.clone()), ..event }).collect());

        let on_offer = choice.iter().filter(|article| relevant.contains(article)).count();
        let delivery = Delivery { delivered: picks.len(), hits: hits.len(), relevant: on_offer };
        let slices = [
            (slice == Slice::All).then_some(Slice::All),
            self.schedule.list_size.is_none().then_some(history),
        ];
        for slice in slices.into_iter().flatten() {
            for is_hit in picks.iter().map(|pick| hits.contains(pick)) {
                self.scores.add(
                    self.schedule.metric(Measure::Precision),
                    slice,
                    cluster,
                    Some(is_hit.into()),
                );
            }
        }
        player.delivery += delivery;
    }

    fn pick(&mut self, player: &Player, now: Timestamp, choice: &[ArticleNumber]) -> Vec<ArticleNumber> {
        let request = Request { reader: Some(player.follower.id.clone()), ..Request::new(self.method, now) };
        let Ok(mut list) = self.driver.answers().rank(&request, &self.filtering.log.ids(choice));
        list.items.truncate(self.schedule.picks_per_run);
        self.driver.articles_of(&list)
    }

    /// Scores one period. The precision of a whole period has been scored pick by pick.
    fn score(&mut self, slice: Slice, cluster: Cluster, delivery: Delivery) {
        let mut add =
            |measure, slice, value| self.scores.add(self.schedule.metric(measure), slice, cluster, value);
        if slice == Slice::All {
            add(Measure::Recall, slice, delivery.recall());
            add(Measure::T11su, slice, delivery.t11su());
        } else {
            add(Measure::MonthlyPrecision, slice, delivery.precision());
            add(Measure::MonthlyPrecision, Slice::All, delivery.precision());
            add(Measure::MonthlyT11su, Slice::All, delivery.t11su());
        }
    }
}
