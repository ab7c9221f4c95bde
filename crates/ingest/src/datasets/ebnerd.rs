//! EB-NeRD: `articles.parquet`, and `behaviors.parquet` and `history.parquet` in a folder for each period.
//!
//! Only the columns named here are decoded. Others, such as an article's total page views and a
//! reader's next reading time, describe the future.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use newsvane_records::{Article, Id, Timestamp};

use super::periods::{self, Period, Periods, ShownList, folder_of};
use crate::input::plain_name;
use crate::pass::{Halt, Pass};
use crate::source::Reader;
use crate::syntax::parquet::{Rows, id, list, number, text, time};
use crate::{Error, Problem};

const ARTICLES: &str = "articles.parquet";
const BEHAVIORS: &str = "behaviors.parquet";
const HISTORY: &str = "history.parquet";

pub struct Ebnerd(Periods);

impl Ebnerd {
    pub fn find(paths: &[PathBuf]) -> Result<Self, Error> {
        let wanted = |name: &str| [ARTICLES, BEHAVIORS, HISTORY].contains(&name);
        let mut periods = Periods::find(paths, "unzipped articles.parquet or behaviors.parquet", wanted)?;
        // The periods share the articles, which lie one folder up.
        let above = paths.iter().map(|path| path.join("..").join(ARTICLES)).find(|file| file.is_file());
        if let Some(articles) = above.filter(|_| periods.named(ARTICLES).next().is_none()) {
            periods.add(articles);
        }
        Ok(Self(periods))
    }
}

impl Reader for Ebnerd {
    fn files(&self) -> Vec<&Path> {
        self.0.files()
    }

    fn read(&self, pass: &mut Pass) -> Result<(), Halt> {
        self.0.report(&[ARTICLES, BEHAVIORS, HISTORY], pass);
        self.0.named(ARTICLES).try_for_each(|file| read_articles(file, pass))?;

        let mut logs: Vec<&Path> = self.0.named(HISTORY).chain(self.0.named(BEHAVIORS)).collect();
        logs.sort_by_key(|file| Period::of(file));
        let mut told = Told::default();
        let mut starts = Vec::new();
        for file in &logs {
            if plain_name(file) == HISTORY {
                read_history(file, &mut told, pass)?;
            } else {
                let more_follow = logs.last().is_some_and(|last| folder_of(last) != folder_of(file));
                let start = read_behaviors(file, more_follow.then_some(&mut told), pass)?;
                starts.extend(start.map(|time| (Period::of(file), time)));
            }
        }
        pass.split_at(periods::split(&starts));
        Ok(())
    }
}

/// A period's history repeats the reads of the periods before it, which must not count twice.
#[derive(Default)]
struct Told {
    /// For each reader, the time of the last read in a history.
    history_until: HashMap<u64, Timestamp>,
    /// Readers and the articles that they opened from lists. A history times these a little differently.
    clicks: HashSet<(u64, u64)>,
}

fn read_articles(file: &Path, pass: &mut Pass) -> Result<(), Halt> {
    let columns =
        ["article_id", "title", "subtitle", "body", "published_time", "url", "category_str", "topics"];
    let mut rows = Rows::open(file, &columns, pass.progress)?;
    while let Some(row) = rows.next()? {
        let filled = |column| row.get(column, text).map(|text| text.filter(|text| !text.is_empty()));
        let published = row.get("published_time", time(&pass.calendar))?;
        pass.emit(Article {
            title: filled("title")?,
            summary: filled("subtitle")?,
            body: filled("body")?,
            url: filled("url")?,
            language: Some("da".into()),
            categories: filled("category_str")?.into_iter().collect(),
            tags: row.get("topics", list(text))?.into_iter().flatten().collect(),
            published,
            ..Article::new(row.require("article_id", id)?)
        })?;
    }
    Ok(())
}

fn read_history(file: &Path, told: &mut Told, pass: &mut Pass) -> Result<(), Halt> {
    let mut rows =
        Rows::open(file, &["user_id", "article_id_fixed", "impression_time_fixed"], pass.progress)?;
    while let Some(row) = rows.next()? {
        let user = row.require("user_id", number)?;
        let articles = row.require("article_id_fixed", list(number))?;
        let times = row.require("impression_time_fixed", list(time(&pass.calendar)))?;
        if times.len() != articles.len() {
            let problem = Problem::unexpected("a time for each article", &format!("{} times", times.len()));
            return Err(row.place.field_error("impression_time_fixed", problem).into());
        }
        let until = told.history_until.get(&user).copied();
        told.history_until.extend(times.iter().copied().chain(until).max().map(|last| (user, last)));
        let reader = Id::from(user);
        for (article, time) in articles.into_iter().zip(times) {
            if until.is_none_or(|until| time > until) && !told.clicks.remove(&(user, article)) {
                pass.emit_read(&reader, article.into(), time)?;
            }
        }
    }
    Ok(())
}

/// Returns the time of the first list.
fn read_behaviors(
    file: &Path,
    mut told: Option<&mut Told>,
    pass: &mut Pass,
) -> Result<Option<Timestamp>, Halt> {
    let columns =
        ["impression_id", "user_id", "impression_time", "article_ids_inview", "article_ids_clicked"];
    let mut rows = Rows::open(file, &columns, pass.progress)?;
    let mut first = None;
    while let Some(row) = rows.next()? {
        let user = row.require("user_id", number)?;
        let clicked = row.get("article_ids_clicked", list(number))?.unwrap_or_default();
        if let Some(told) = &mut told {
            told.clicks.extend(clicked.iter().map(|&article| (user, article)));
        }
        let shown = ShownList {
            id: row.require("impression_id", id)?,
            reader: user.into(),
            time: row.require("impression_time", time(&pass.calendar))?,
            shown: row.require("article_ids_inview", list(id))?,
            read: clicked.into_iter().map(Id::from).collect(),
        };
        first = first.into_iter().chain([shown.time]).min();
        shown.emit(pass)?;
    }
    Ok(first)
}
