//! A made-up news site to drive an engine with.

use newsvane_engine::{Engine, List, Method, Request, Settings};
use newsvane_records::{Article, DatedArticle, Event, Id, Kind, Timestamp};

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
        Self { engine: Engine::new(settings), now: 0 }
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
        self.engine.fit_topics_now();
        self
    }

    pub fn put(&mut self, articles: impl IntoIterator<Item = Article>) {
        let dated = |article| DatedArticle { article, first_seen: minute(self.now), feeds: Vec::new() };
        self.engine.put_articles(articles.into_iter().map(dated).collect());
    }

    /// An event a minute after the last.
    pub fn tell(&mut self, reader: &str, article: &str, kind: Kind) {
        self.now += 1;
        self.engine.apply_in_step(&[event(reader, article, kind, self.now)]);
    }

    pub fn read(&mut self, reader: &str, article: &str) {
        self.tell(reader, article, Kind::Read);
    }

    pub fn request(&self, reader: &str, method: Method) -> Request {
        Request { reader: Some(id(reader)), ..Request::new(method, minute(self.now)) }
    }

    pub fn list(&self, reader: &str, method: Method) -> List {
        self.engine.recommend(&self.request(reader, method))
    }

    /// Every article that can be reached.
    pub fn all(&self, reader: &str, method: Method) -> List {
        self.engine.recommend(&Request { count: 200, ..self.request(reader, method) })
    }

    pub fn score(&self, reader: &str, method: Method, article: &str) -> f32 {
        self.engine.rank(&self.request(reader, method), &[id(article)]).items[0].score
    }
}
