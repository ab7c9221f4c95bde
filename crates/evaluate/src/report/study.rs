//! The case study of one reader.

use super::{Cell, Section, Table};
use crate::Log;
use crate::cases::CaseStudy;
use crate::log::ArticleNumber;

/// Only the latest reads are listed.
const LISTED_READS: usize = 15;

pub(super) fn section(log: &Log, study: &CaseStudy) -> Section {
    let title = |article: ArticleNumber| {
        let article = log.article(article);
        Cell::Text(article.title.clone().unwrap_or_else(|| article.id.to_string()))
    };
    let latest = &study.history[study.history.len().saturating_sub(LISTED_READS)..];
    let history = latest.iter().map(|&(time, article)| (time.to_string(), vec![title(article)]));
    let windows = study.windows.iter().map(|(start, topics)| {
        let topics: Vec<_> =
            topics.iter().map(|(share, words)| format!("{:.0}% {words}", 100.0 * share)).collect();
        (start.to_string(), vec![Cell::Text(topics.join(" · "))])
    });
    let held_out = study.held_out.iter().map(|article| {
        let place = study.list.iter().position(|listed| listed == article);
        (place.map_or("not listed".into(), |place| (place + 1).to_string()), vec![title(*article)])
    });
    let list = study.list.iter().zip(1..).map(|(article, place): (_, usize)| {
        let verdict = if study.held_out.contains(article) { "read next" } else { "" };
        (place.to_string(), vec![Cell::Text(verdict.into()), title(*article)])
    });
    let mut tables = vec![
        Table::new("Time", ["Title"], history.collect()).captioned(format!(
            "The last {} of {} reads that were learnt from",
            latest.len(),
            study.history.len()
        )),
        Table::new("Window", ["Main topics"], windows.collect()).captioned("How the reader’s topics drifted"),
        Table::new("Place in the list", ["Title"], held_out.collect())
            .captioned("The five reads that were held out"),
        Table::new("Place", ["Hit", "Title"], list.collect())
            .captioned(format!("What {} offered", study.method)),
    ];
    tables.retain(|table| !table.rows.is_empty());
    Section {
        heading: format!("Case study: reader {}", study.reader),
        guide: "One reader shows how a method works, not how well.",
        tables,
    }
}
