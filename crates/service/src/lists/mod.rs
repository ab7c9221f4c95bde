//! The read path. A request is checked into a [`Question`], which is then answered.

mod item;
mod list;
mod request;
mod topics;

use std::slice;
use std::sync::Arc;

use newsvane_engine::Request;
use newsvane_records::{Id, Timestamp};

pub use self::list::{Enrolment, List};
pub(crate) use self::list::{arm_of_list, method_of_list};
pub(crate) use self::request::method_schema;
pub use self::request::{ListRequest, RankRequest};
pub use self::topics::{Topic, Topics};
use crate::error::at_most;
use crate::experiments::Assignment;
use crate::node::Answering;
use crate::{Caller, Error, Experiments, Limits, Node, Result};

/// A request for a list that has passed every check.
#[derive(Debug)]
pub struct Question {
    request: Request,
    subject: Subject,
    at: Option<Timestamp>,
    enrolment: Option<Enrolment>,
    variant: Option<String>,
}

#[derive(Debug)]
enum Subject {
    Everything,
    Given(Vec<Id>),
    Like(Id),
}

/// Recommendations.
pub struct Lists {
    node: Arc<Node>,
    experiments: Arc<Experiments>,
    limits: Limits,
}

impl Lists {
    pub(crate) fn new(node: Arc<Node>, experiments: Arc<Experiments>, limits: Limits) -> Self {
        Self { node, experiments, limits }
    }

    /// Asks for a page of recommendations.
    pub fn recommend(&self, caller: &Caller, request: ListRequest) -> Result<Question> {
        self.question(caller, request, Subject::Everything)
    }

    /// Asks for a page of recommendations, and waits for the answer.
    pub fn list(&self, caller: &Caller, request: ListRequest) -> Result<List> {
        self.answer(self.recommend(caller, request)?)
    }

    /// Asks for given articles to be put in order.
    pub fn rank(&self, caller: &Caller, request: RankRequest) -> Result<Question> {
        let RankRequest { reader, articles, context, method, at, explain } = request;
        at_most(self.limits.ids, "ids", articles.len(), Some("articles"))?;
        let request =
            ListRequest { reader, context, method, at, explain, count: Some(0), ..Default::default() };
        self.question(caller, request, Subject::Given(articles))
    }

    /// Asks for articles like one. The request's method and context are not used.
    pub fn related(&self, caller: &Caller, article: Id, request: ListRequest) -> Result<Question> {
        let request = ListRequest { method: Some(Default::default()), ..request };
        self.question(caller, request, Subject::Like(article))
    }

    /// Answers, after loading any reader or article that is not in memory.
    pub fn answer(&self, mut question: Question) -> Result<List> {
        self.date(&mut question);
        let Question { request, subject, variant, .. } = &mut question;
        let engine = self.node.best_engine(variant.as_deref(), request, subject.articles())?;
        question.put_to(&engine)
    }

    /// Answers only if that needs no I/O and no long wait.
    pub fn answer_at_once(&self, question: &mut Question) -> Option<Result<List>> {
        self.date(question);
        let Question { request, subject, variant, .. } = question;
        let engine = self.node.best_engine_at_once(variant.as_deref(), request, subject.articles())?;
        Some(question.put_to(&engine))
    }

    fn question(&self, caller: &Caller, request: ListRequest, subject: Subject) -> Result<Question> {
        let (at, names_method) = (request.at, request.method.is_some());
        let request = request.checked(caller, &self.limits)?;
        let mut question = Question { request, subject, at, enrolment: None, variant: None };
        if !names_method
            && let Some(reader) = &question.request.reader
            && let Some(Assignment { experiment, arm }) = self.experiments.assign(reader)
        {
            question.request.method = arm.method;
            question.variant = arm.variant;
            question.enrolment = Some(Enrolment { name: experiment, arm: arm.name });
        }
        Ok(question)
    }

    fn date(&self, question: &mut Question) {
        question.request.now = question.at.unwrap_or_else(|| self.node.now());
    }
}

impl Question {
    fn put_to(&self, Answering { engine, is_degraded }: &Answering) -> Result<List> {
        let page = match &self.subject {
            Subject::Everything => engine.recommend(&self.request),
            Subject::Given(ids) => engine.rank(&self.request, ids),
            Subject::Like(id) if *is_degraded && engine.lacks_article(id) => {
                return Err(newsvane_store::Error::Unavailable("the article is not in memory".into()).into());
            }
            Subject::Like(id) => engine.related(id, &self.request).ok_or(Error::NotFound("article"))?,
        };
        // Clicks on related articles are no method's.
        let maker =
            if matches!(self.subject, Subject::Like(_)) { "related" } else { self.request.method.name() };
        Ok(List { degraded: *is_degraded, ..List::new(&self.request, maker, self.enrolment.clone(), page) })
    }
}

impl Subject {
    fn articles(&self) -> &[Id] {
        match self {
            Self::Everything => &[],
            Self::Given(ids) => ids,
            Self::Like(id) => slice::from_ref(id),
        }
    }
}
