/// The documents that have a term, in rising order, at one or two bytes each.
///
/// Each is its distance from the one before and a bit for the title, in groups of seven bits.
#[derive(Default)]
pub struct Postings {
    bytes: Vec<u8>,
    last: u32,
}

const MORE: u8 = 0x80;

impl Postings {
    pub fn push(&mut self, document: u32, is_in_title: bool) {
        let mut code = u64::from(document - self.last) << 1 | u64::from(is_in_title);
        while code >= MORE.into() {
            self.bytes.push(code as u8 | MORE);
            code >>= 7;
        }
        self.bytes.push(code as u8);
        self.last = document;
    }

    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, bool)> {
        self.bytes.split_inclusive(|byte| byte & MORE == 0).scan(0, |document, groups| {
            let code = groups.iter().rev().fold(0, |code, group| code << 7 | u64::from(group & !MORE));
            *document += (code >> 1) as u32;
            Some((*document, code & 1 == 1))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_of_every_width_come_back() {
        let entries = [(0, true), (63, true), (127, false), (20_000, true), (u32::MAX, false)];
        let mut postings = Postings::default();
        entries.iter().for_each(|&(document, is_in_title)| postings.push(document, is_in_title));
        assert_eq!(Vec::from_iter(postings.iter()), entries);
    }
}
