use newsvane_records::{Curation, Id};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Articles, carriers};
use crate::{Admin, Error, Result, choice_kinds};

/// An article about which editors have decided something.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Curated {
    /// The article's id.
    pub id: String,
    /// What they decided.
    pub curation: Curation,
}

impl Articles {
    /// Replaces what editors have decided about an article, which need not have arrived yet.
    pub fn curate(&self, admin: &Admin, id: &Id, curation: Curation) -> Result<()> {
        self.amend_curation(admin, id, |stored| *stored = curation)
    }

    /// Changes part of what editors have decided about an article, and loses no other editor's change.
    pub fn amend_curation(&self, _: &Admin, id: &Id, amend: impl FnOnce(&mut Curation)) -> Result<()> {
        self.node.write(|writer| {
            let mut curation = writer.choice(choice_kinds::CURATION, id)?.unwrap_or_default();
            amend(&mut curation);
            check(&curation)?;
            if curation == Curation::default() {
                writer.delete_choice(choice_kinds::CURATION, id)?;
            } else {
                writer.set_choice(choice_kinds::CURATION, id, &curation)?;
            }
            Ok(())
        })
    }

    /// Every pin, boost and hidden article, lapsed or not.
    pub fn curated(&self, _: &Admin) -> Result<Vec<Curated>> {
        let choices = self.node.read()?.choices(choice_kinds::CURATION)?;
        Ok(choices.into_iter().map(|choice| Curated { id: choice.key, curation: choice.value }).collect())
    }

    /// The title, or else the id, of each of these articles that is stored, hidden or not, and not private.
    pub fn titles(&self, _: &Admin, curated: &[Curated]) -> Result<Vec<Option<String>>> {
        let ids: Vec<Id> = curated.iter().filter_map(|curated| curated.id.parse().ok()).collect();
        let (view, mut stored) = (self.node.read()?, Vec::new());
        for dated in view.articles(&Vec::from_iter(&ids))? {
            stored.extend(carriers::as_admins_see(&view, dated)?);
        }
        let title = |Curated { id, .. }: &Curated| {
            let found = stored.iter().find(|dated| *dated.article.id == **id)?;
            Some(found.article.title.as_ref().unwrap_or(id).clone())
        };
        Ok(curated.iter().map(title).collect())
    }
}

pub(crate) fn check(curation: &Curation) -> Result<()> {
    if curation.pin.is_some_and(|pin| pin.position == 0) {
        return Err(Error::invalid("pin.position", "the top place is 1"));
    }
    if curation.boost.is_some_and(|boost| !(0.001..=1000.0).contains(&boost.factor)) {
        return Err(Error::invalid("boost.factor", "give a factor from 0.001 to 1000"));
    }
    Ok(())
}
