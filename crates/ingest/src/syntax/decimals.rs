//! Numbers with a decimal point or a decimal comma.

use crate::Problem;
use crate::error::excerpt;

/// Reads one file's numbers, and remembers enough of them to see that `1.200` may not be a fraction.
#[derive(Default)]
pub struct Decimals {
    any_comma: bool,
    /// The first number whose point could be grouping thousands.
    doubtful: Option<String>,
}

impl Decimals {
    /// `None` if the text is no number, or if its comma could be grouping thousands.
    pub fn parse(&mut self, text: &str) -> Result<Option<f32>, Problem> {
        let number = match text.split_once(',') {
            Some(parts) if could_group(parts) => None,
            Some((whole, fraction)) => {
                self.any_comma = true;
                format!("{whole}.{fraction}").parse().ok()
            }
            None => text.parse().ok(),
        };
        if self.doubtful.is_none() && text.split_once('.').is_some_and(could_group) {
            self.doubtful = Some(excerpt(text));
        }
        match &self.doubtful {
            Some(doubtful) if self.any_comma && number.is_some() => {
                Err(Problem::AmbiguousPoint(doubtful.clone()))
            }
            _ => Ok(number),
        }
    }
}

fn could_group((whole, rest): (&str, &str)) -> bool {
    (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
}
