use compact_str::CompactString;

/// Pieces of words. In order of their text, those that start alike are neighbours, so they need no trie.
pub struct Vocabulary(Box<[Piece]>);

pub struct Piece {
    pub text: CompactString,
    pub id: u32,
    /// The logarithm of its probability. Only a unigram model has one.
    pub score: f32,
}

impl Vocabulary {
    pub fn new(mut pieces: Vec<Piece>) -> Self {
        pieces.retain(|piece| !piece.text.is_empty());
        pieces.sort_unstable_by(|a, b| a.text.cmp(&b.text).then(b.id.cmp(&a.id)));
        Self(pieces.into())
    }

    pub fn greatest_id(&self) -> u32 {
        self.0.iter().map(|piece| piece.id).max().unwrap_or(0)
    }

    pub fn least_score(&self) -> f32 {
        self.0.iter().map(|piece| piece.score).fold(0.0, f32::min)
    }

    /// The pieces that `text` starts with, the shortest first.
    pub fn prefixes<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a Piece> {
        let mut alike = &self.0[..];
        let firsts = text.as_bytes().iter().enumerate().map_while(move |(place, byte)| {
            alike = &alike[alike.partition_point(|piece| piece.text.as_bytes().get(place) < Some(byte))..];
            alike = &alike[..alike.partition_point(|piece| piece.text.as_bytes().get(place) == Some(byte))];
            Some((place + 1, alike.first()?))
        });
        firsts.filter_map(|(length, piece)| (piece.text.len() == length).then_some(piece))
    }
}
