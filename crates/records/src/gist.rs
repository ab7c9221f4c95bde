use crate::Article;

/// News puts what matters first, and a model averages over all that it reads, so more would only blur it.
const PART_CHARACTERS: usize = 600;

impl Article {
    /// The text that its vector is computed from: its title, then the start of its summary or else of its body.
    ///
    /// An article with none of these has no vector. A change to this rule must raise the encoder's `REVISION`.
    pub fn gist(&self) -> Option<String> {
        let lead = opening(&self.summary).or_else(|| opening(&self.body));
        match (opening(&self.title), lead) {
            (Some(title), Some(lead)) => Some(format!("{title}. {lead}")),
            (Some(title), None) => Some(format!("{title}.")),
            (None, lead) => lead,
        }
    }
}

/// Spaces are made uniform, so that a text which was only laid out anew is still the same text.
fn opening(part: &Option<String>) -> Option<String> {
    let spaced = part.as_ref()?.split_whitespace().flat_map(|word| [" ", word]).skip(1);
    let opening: String = spaced.flat_map(str::chars).take(PART_CHARACTERS).collect();
    (!opening.is_empty()).then_some(opening)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_title_is_followed_by_the_summary_or_else_the_body() {
        let text = |title: &str, summary: &str, body: &str| {
            let article = json!({"id": "a", "title": title, "summary": summary, "body": body});
            serde_json::from_value::<Article>(article).unwrap().gist()
        };
        assert_eq!(text("Rates fall", "By a point.", "Long").unwrap(), "Rates fall. By a point.");
        assert_eq!(text(" Rates\n fall", " ", "By a\tpoint. ").unwrap(), "Rates fall. By a point.");
        assert_eq!(text("Rates fall", "", "").unwrap(), "Rates fall.");
        assert_eq!(text("", "", &"息".repeat(5000)).unwrap(), "息".repeat(600));
        assert_eq!(text("\n", "", " "), None);
    }
}
