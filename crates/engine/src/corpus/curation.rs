//! What editors have decided.

use imbl::OrdSet;
use newsvane_records::{Curation, Timestamp};
use newsvane_text::SharedMap;
use serde::{Deserialize, Serialize};

use super::ArticleKey;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Curations {
    by_article: SharedMap<ArticleKey, Curation>,
    /// The articles with a pin or a boost, by when both have lapsed, so that no list looks at lapsed ones.
    by_lapse: OrdSet<(Timestamp, ArticleKey)>,
}

impl Curations {
    pub fn hides(&self, article: ArticleKey) -> bool {
        self.by_article.get(&article).is_some_and(|curation| curation.hidden)
    }

    pub fn promotes(&self, article: ArticleKey, now: Timestamp) -> bool {
        self.by_article.get(&article).and_then(lapse).is_some_and(|lapse| now < lapse)
    }

    /// The articles with a pin or a boost that is in force.
    pub fn promotions(&self, now: Timestamp) -> impl Iterator<Item = (ArticleKey, Curation)> {
        let in_force = self.by_lapse.iter().rev().take_while(move |&&(lapse, _)| now < lapse);
        in_force.filter_map(|&(_, article)| Some((article, *self.by_article.get(&article)?)))
    }

    pub(super) fn set(&mut self, article: ArticleKey, curation: Curation) {
        if let Some(lapse) = self.by_article.remove(&article).as_ref().and_then(lapse) {
            self.by_lapse.remove(&(lapse, article));
        }
        if curation != Curation::default() {
            self.by_article.insert(article, curation);
            self.by_lapse.extend(lapse(&curation).map(|lapse| (lapse, article)));
        }
    }
}

fn lapse(curation: &Curation) -> Option<Timestamp> {
    curation.pin.map(|pin| pin.until).max(curation.boost.map(|boost| boost.until))
}
