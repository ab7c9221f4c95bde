//! A made-up news site to drive an engine with.

use std::sync::Arc;

use newsvane_engine::{Analyzed, Answers, Choices, Engine, List, Mark, Method, Pace, ReaderView, Request};
use newsvane_engine::{Settings, State, Writer};
use newsvane_records::{Article, Curation, DatedArticle, Event, FeedId, Followed, Id, Kind, Timestamp};

use crate::log::Log;

pub const SUBJECTS: [(&str, [&str; 8]); 4] = [
    ("oil", ["oil", "barrel", "refinery", "pipeline", "crude", "tanker", "drilling", "petrol"]),
    ("chess", ["chess", "gambit", "bishop", "checkmate", "grandmaster", "endgame", "pawn", "rook"]),
    ("flight", ["航班", "机场", "客机", "航空", "飞行员", "跑道", "乘客", "航线"]),
    ("opera", ["opera", "soprano", "aria", "tenor", "libretto", "orchestra", "baritone", "overture"]),
];

pub fn id(text: &str) -> Id {
    text.parse().unwrap()
}

pub fn minute(minutes: i64) -> Timestamp {
    Timestamp::from_seconds(1_800_000_000 + 60 * minutes)
}

pub fn article(name: &str, title: &str, published: i64) -> Article {
    Article { title: Some(title.into()), published: Some(minute(published)), ..Article::new(id(name)) }
}

pub fn event(reader: &str, article: &str, kind: Kind, at: i64) -> Event {
    Event::new(Some(id(reader)), id(article), kind, minute(at))
}

pub fn ids(list: &List) -> Vec<&str> {
    list.items.iter().map(|item| item.id.as_str()).collect()
}

pub struct Site {
    pub engine: Engine,
    pub log: Log,
    pub pace: Pace,
    /// In minutes.
    pub now: i64,
}

impl Site {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::default();
        (settings.lda.topics, settings.lda.iterations) = (4, 300);
        change(&mut settings);
        Self { engine: Engine::new(settings), log: Log::default(), pace: Pace::InStep, now: 0 }
    }

    /// Twelve articles on each subject, `oil-0` and so on.
    pub fn stocked(mut self) -> Self {
        self.put((0..12).flat_map(|n| {
            SUBJECTS.map(|(subject, words)| {
                let title = [0, 1 + n / 8, 3, 5].map(|step| words[(n + step) % 8]).join(" ");
                article(&format!("{subject}-{n}"), &title, -(n as i64))
            })
        }));
        self
    }

    /// The same, with six readers of each subject, `oil-fan-0` and so on, who read some of its first eight articles.
    pub fn busy(mut self) -> Self {
        self = self.stocked();
        for (fan, step) in (0..6).flat_map(|fan| (0..3).map(move |step| (fan, step))) {
            for (subject, _) in SUBJECTS {
                self.read(&format!("{subject}-fan-{fan}"), &format!("{subject}-{}", fan + step));
            }
        }
        self.fit_topics();
        self
    }

    /// Another engine on the same log, which goes on from a state and these models, and holds no reader.
    pub fn resumed(&self, state: State) -> Self {
        let engine = Engine::resume(state, self.engine.main().settings().clone(), Vec::new());
        engine.main().adopt_topics(self.engine.main().topics());
        engine.main().adopt_rankers(self.engine.main().rankers());
        let site = Self { engine, log: self.log.clone(), now: self.now, pace: self.pace };
        site.writer().skip_the_past();
        site.writer().skip_to(self.log.events.len() as Mark);
        site
    }

    pub fn writer(&self) -> Writer<'_, Log> {
        self.engine.write(&self.log, self.pace)
    }

    pub fn answers(&self) -> Answers<'_, Log> {
        self.engine.answers(self.engine.main(), &self.log)
    }

    pub fn put(&mut self, articles: impl IntoIterator<Item = Article>) {
        self.deliver(&[], articles);
    }

    /// Puts articles that some feeds carry.
    pub fn deliver(&mut self, feeds: &[i64], articles: impl IntoIterator<Item = Article>) {
        let feeds = Vec::from_iter(feeds.iter().copied().map(FeedId));
        let dated = |article| DatedArticle {
            article,
            first_seen: minute(self.now),
            feeds: feeds.clone(),
            computed: None,
        };
        self.put_dated(Vec::from_iter(articles.into_iter().map(dated)));
    }

    pub fn put_dated(&mut self, articles: impl IntoIterator<Item = DatedArticle>) {
        let articles = Vec::from_iter(articles);
        self.log
            .articles
            .extend(articles.iter().map(|dated| (dated.article.id.fingerprint(), dated.clone())));
        self.writer().put_articles(Analyzed::all(articles)).unwrap();
    }

    pub fn remove(&mut self, article: &str) {
        self.log.articles.remove(&id(article).fingerprint());
        self.writer().remove_article(&id(article));
    }

    pub fn curate(&self, article: &str, curation: Curation) {
        self.writer().curate(&id(article), curation).unwrap();
    }

    pub fn choose(&mut self, reader: &str, change: impl FnOnce(&mut Choices)) {
        change(self.log.choices.entry(id(reader)).or_default());
        self.writer().outdate_choices(id(reader).fingerprint());
    }

    /// Has a reader follow feeds, whose addresses are like `https://7.example/` and whose names like `Feed 7`.
    pub fn follow(&mut self, reader: &str, feeds: impl IntoIterator<Item = i64>) {
        let followed =
            |n| (FeedId(n), Followed { address: format!("https://{n}.example/"), name: format!("Feed {n}") });
        self.choose(reader, |choices| choices.feeds = Arc::new(feeds.into_iter().map(followed).collect()));
    }

    pub fn apply(&mut self, events: &[Event]) {
        self.log.events.extend_from_slice(events);
        self.writer().apply(events, self.log.events.len() as Mark).unwrap();
    }

    pub fn fit_topics(&self) {
        self.engine.main().fit_topics(&self.engine.state());
    }

    /// An event a minute after the last.
    pub fn tell(&mut self, reader: &str, article: &str, kind: Kind) {
        self.now += 1;
        self.apply(&[event(reader, article, kind, self.now)]);
    }

    pub fn read(&mut self, reader: &str, article: &str) {
        self.tell(reader, article, Kind::Read);
    }

    pub fn request(&self, reader: &str, method: Method) -> Request {
        Request { reader: Some(id(reader)), ..Request::new(method, minute(self.now)) }
    }

    pub fn recommend(&self, request: &Request) -> List {
        self.answers().recommend(request).unwrap()
    }

    pub fn rank(&self, request: &Request, ids: &[Id]) -> List {
        self.answers().rank(request, ids).unwrap()
    }

    pub fn interests(&self, reader: &str) -> ReaderView {
        self.answers().interests(&self.request(reader, Method::Mtt)).unwrap().unwrap()
    }

    pub fn list(&self, reader: &str, method: Method) -> List {
        self.recommend(&self.request(reader, method))
    }

    /// Every article that can be reached.
    pub fn all(&self, reader: &str, method: Method) -> List {
        self.recommend(&Request { count: 200, ..self.request(reader, method) })
    }

    pub fn score(&self, reader: &str, method: Method, article: &str) -> f32 {
        self.rank(&self.request(reader, method), &[id(article)]).items[0].score
    }
}
