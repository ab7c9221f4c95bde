//! The protocols in which a simulated reader answers the method's own picks.

mod followers;
mod run;
mod schedule;

use newsvane_records::Timestamp;

use self::followers::Follower;
use self::schedule::Schedule;
use crate::log::ArticleNumber;
use crate::outcome::Setup;
use crate::scores::Measure;
use crate::{Error, Log, Plan, Protocol};

/// The paper's list sizes.
const WHOLE_PERIOD_SIZES: [usize; 4] = [100, 300, 400, 1000];
const MONTHLY_SIZES: [usize; 5] = [10, 30, 40, 100, 1000];

/// A dated article.
#[derive(Clone, Copy)]
struct Story {
    date: Timestamp,
    article: ArticleNumber,
}

/// Readers, and the schedules on which each of them is offered stories.
pub(crate) struct Filtering<'a> {
    log: &'a Log,
    /// In order of publication.
    stories: Vec<Story>,
    followers: Vec<Follower>,
    schedules: Vec<Schedule>,
}

impl<'a> Filtering<'a> {
    pub fn stream(log: &'a Log, plan: &Plan) -> Result<(Self, Setup), Error> {
        let mut setup = Setup::new(Protocol::Stream, Measure::Precision.into());
        let mut filtering = Self::unscheduled(log, plan, &mut setup)?;
        let picks = plan.counts_or(&[3])[0];
        filtering.schedules.push(Schedule::stream(filtering.stories.len(), picks));
        setup.state("Picks", format!("{picks} from every {} stories", schedule::STREAM_RUN));
        Ok((filtering, setup))
    }

    pub fn tracking(log: &'a Log, plan: &Plan) -> Result<(Self, Setup), Error> {
        let mut setup = Setup::new(Protocol::Tracking, Measure::Precision.into());
        let mut filtering = Self::unscheduled(log, plan, &mut setup)?;
        let stories = &filtering.stories;
        let start = match plan.from.or(log.official_split) {
            Some(from) => stories.partition_point(|story| story.date < from),
            None => followers::end_of_starting_reads(&filtering.followers, stories),
        };
        let period = start..stories.len();

        let sizes = plan.counts_or(&WHOLE_PERIOD_SIZES);
        let whole: Vec<_> = sizes.iter().filter_map(|&size| Schedule::whole(period.clone(), size)).collect();
        let Some(longest) = whole.last() else {
            let reason = format!(
                "{} stories follow the starting reads, too few for a list of {}",
                period.len(),
                sizes[0]
            );
            return Err(Protocol::Tracking.cannot_apply(reason + "; lower --count"));
        };
        setup.headline = longest.metric(Measure::Precision);
        setup.state("Scored from", stories[start].date);
        setup.state("Stories scored", period.len());
        let monthly_sizes = plan.counts_or(&MONTHLY_SIZES);
        let monthly =
            monthly_sizes.iter().filter_map(|&size| Schedule::monthly(stories, period.clone(), size));
        filtering.schedules = whole.into_iter().chain(monthly).collect();
        setup.notes.push(
            "A list size is left out of a period or month with fewer than two stories for each pick.".into(),
        );
        Ok((filtering, setup))
    }

    fn unscheduled(log: &'a Log, plan: &Plan, setup: &mut Setup) -> Result<Self, Error> {
        if log.judgements.is_empty() {
            let reason =
                "it has no relevance judgements or topic labels to say what a simulated reader wants";
            return Err(setup.protocol.cannot_apply(reason));
        }
        let dated = (0..)
            .zip(&log.articles)
            .filter_map(|(article, own)| Some(Story { date: own.published?, article }));
        let mut stories: Vec<_> = dated.collect();
        stories.sort_by_key(|story| story.date);
        if stories.is_empty() {
            return Err(setup
                .protocol
                .cannot_apply("its articles have no publication times to order them by"));
        }
        if stories.len() < log.articles.len() {
            let undated = log.articles.len() - stories.len();
            setup.notes.push(format!("Articles with no publication time ({undated}) are left out."));
        }
        let followers = followers::of(log, &stories, plan, setup)?;
        Ok(Self { log, stories, followers, schedules: Vec::new() })
    }

    /// How many times one method reports progress.
    pub fn steps(&self) -> usize {
        self.followers.len() * self.schedules.iter().map(Schedule::runs).sum::<usize>()
    }
}
