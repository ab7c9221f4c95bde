//! The read path. A request is checked into a [`Question`], which is then answered.

mod item;
mod list;
mod request;
mod topics;

use std::sync::Arc;

use newsvane_engine::{Answers, List as Page, Request};
use newsvane_records::{Id, Timestamp};
use newsvane_store::Error as StoreError;

pub use self::list::{Enrolment, List};
pub(crate) use self::list::{arm_of_list, method_of_list};
pub(crate) use self::request::method_schema;
pub use self::request::{ListRequest, RankRequest};
pub use self::topics::{Topic, Topics};
use crate::error::at_most;
use crate::experiments::Assignment;
use crate::node::{Answer, Lookup};
use crate::{Caller, Error, Experiments, Limits, Node, Result};

/// A request for a list that has passed every check.
#[derive(Debug)]
pub struct Question {
    request: Request,
    subject: Subject,
    at: Option<Timestamp>,
    enrolment: Option<Enrolment>,
    variant: Option<String>,
    is_by_admin_key: bool,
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

    /// The most values that the lists of ids and the filters of one request can hold.
    pub fn most_values(&self) -> usize {
        // The context, three filters, and the names and values of attributes.
        self.limits.ids.saturating_add(self.limits.context.saturating_mul(6))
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
        let answer = self
            .node
            .answer(question.variant.as_deref(), &question.request, |answers| question.ask(answers))?;
        question.list_of(answer)
    }

    /// Answers only if that needs no I/O.
    pub fn answer_at_once(&self, question: &mut Question) -> Option<Result<List>> {
        self.date(question);
        let Question { request, variant, .. } = &*question;
        let answer =
            self.node.answer_at_once(variant.as_deref(), request, |answers| question.ask(answers))?;
        Some(question.list_of(answer))
    }

    fn question(&self, caller: &Caller, request: ListRequest, subject: Subject) -> Result<Question> {
        let (at, names_method) = (request.at, request.method.is_some());
        let request = request.checked(caller, &self.limits)?;
        let mut question = Question {
            request,
            subject,
            at,
            enrolment: None,
            variant: None,
            is_by_admin_key: caller.has_admin_key(),
        };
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
    /// There is no page of articles like one that is unknown.
    fn ask(&self, answers: &Answers<'_, Lookup<'_>>) -> Result<Option<Page>> {
        let request = match &self.request.reader {
            // Even the order of public articles would tell what an invited reader likes.
            Some(reader) if self.is_by_admin_key && answers.is_private(reader)? => {
                &Request { reader: None, ..self.request.clone() }
            }
            _ => &self.request,
        };
        match &self.subject {
            Subject::Everything => answers.recommend(request).map(Some),
            Subject::Given(ids) => answers.rank(request, ids).map(Some),
            Subject::Like(id) => answers.related(id, request),
        }
    }

    fn list_of(&self, Answer { value, is_degraded }: Answer<Option<Page>>) -> Result<List> {
        let page = match value {
            Some(page) => page,
            None if is_degraded => {
                return Err(StoreError::Unavailable("the article is not in memory".into()).into());
            }
            None => return Err(Error::NotFound("article")),
        };
        // Clicks on related articles are no method's.
        let maker =
            if matches!(self.subject, Subject::Like(_)) { "related" } else { self.request.method.name() };
        Ok(List { degraded: is_degraded, ..List::new(&self.request, maker, self.enrolment.clone(), page) })
    }
}
