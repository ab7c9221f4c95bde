//! libpq's password file, whose lines are `host:port:database:user:password`.

use std::fs;
use std::path::PathBuf;

/// Where to look for one server's password.
#[derive(Clone, PartialEq, Eq)]
pub struct Passfile {
    pub file: PathBuf,
    /// The host, port, database and user.
    pub wanted: [String; 4],
}

impl Passfile {
    /// Reads the file anew, so that a changed password needs no restart. An error says why it is passed over.
    pub fn password(&self) -> Result<Option<String>, String> {
        let passed_over =
            |cause: &dyn std::fmt::Display| format!("{} was not used: {cause}", self.file.display());
        let text = fs::read(&self.file).map_err(|error| passed_over(&error))?;
        #[cfg(unix)]
        if fs::metadata(&self.file).is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o077 != 0)
        {
            return Err(passed_over(&"others can read it, so give it mode 0600"));
        }
        Ok(self.find_in(&String::from_utf8_lossy(&text)))
    }

    fn find_in(&self, text: &str) -> Option<String> {
        text.lines().filter(|line| !line.starts_with('#')).find_map(|mut line| {
            for wanted in &self.wanted {
                line = match line.strip_prefix("*:") {
                    Some(rest) => rest,
                    None => Some(first_field(line)).filter(|(field, _)| field == wanted)?.1?,
                };
            }
            Some(first_field(line).0)
        })
    }
}

/// A field without its escapes, and what follows its colon.
fn first_field(line: &str) -> (String, Option<&str>) {
    let (mut field, mut characters) = (String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            ':' => return (field, Some(characters.as_str())),
            '\\' => field.push(characters.next().unwrap_or('\\')),
            _ => field.push(character),
        }
    }
    (field, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_that_matches_gives_the_password() {
        let passfile =
            Passfile { file: PathBuf::new(), wanted: ["::1", "5432", "news", "me"].map(String::from) };
        let text =
            "#*:*:*:*:a\n*:*:*:me\n*:5433:*:*:b\n\\*:*:*:*:c\n\\:\\:1:*:news:me:d\\:\\\\e\r\n*:*:*:*:f";
        assert_eq!(passfile.find_in(text).as_deref(), Some(r"d:\e"));
        assert_eq!(passfile.find_in("*:*:*:you:a"), None);
    }
}
