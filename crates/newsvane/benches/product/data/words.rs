//! The words of each language, and text made of them.

use std::collections::BTreeSet;

use jieba_rs::Jieba;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::{Random, Stream, zipf};

const ENGLISH_WORDS: u64 = 60_000;
const ENGLISH_GLUE: &str = "the of to and a in that for is on was with it as at by from be has have are \
    an but not this will they their had been were which more after who its about would than over";
const ONSETS: &str = "b br c ch cl d dr f fl g gr h j k l m n p pl pr r s sh st t th tr v w";
const VOWELS: &str = "a e i o u a e i o ea ou ai";
const ENDINGS: &str = "n r l t d m ns ts rs ted ned ring ling tion ment ly ty nal";

const CHINESE_GLUE: &str =
    "的 在 了 是 和 也 对 将 有 为 与 等 这 从 但 并 已经 我们 没有 一个 表示 进行 目前 可以 因为 其中";
const COMMON_CHARACTERS: &str = include_str!("characters.txt");

const TOPIC_WORDS: u64 = 1_500;
/// The people and places of one story.
const NAMES: usize = 12;

pub struct Vocabulary {
    pub language: &'static str,
    /// Grammatical words, commonest first.
    glue: Vec<&'static str>,
    /// Commonest first.
    words: Vec<String>,
    space: &'static str,
    comma: &'static str,
    full_stop: &'static str,
}

/// Writes one story. A retelling of it has the same seed, and changes one word in ten.
pub struct Writer<'a> {
    vocabulary: &'a Vocabulary,
    topic: u64,
    names: [u64; NAMES],
    story: Random,
    retelling: Option<Random>,
}

impl Vocabulary {
    /// Invented words, which have English endings for the stemmer to work on.
    pub(super) fn english() -> Self {
        let [onsets, vowels, endings] = [ONSETS, VOWELS, ENDINGS].map(|all| Vec::from_iter(all.split(' ')));
        let word = |rank: u64| {
            let (random, syllables) = (&mut Stream::Word.of(rank), if rank < 100 { 1 } else { 2 });
            let parts = [&onsets, &vowels].repeat(syllables).into_iter().chain([&endings]);
            String::from_iter(parts.map(|choices| *choices.choose(random).unwrap()))
        };
        let (glue, words) = (ENGLISH_GLUE.split(' ').collect(), (0..ENGLISH_WORDS).map(word).collect());
        Self { language: "en", glue, words, space: " ", comma: ",", full_stop: "." }
    }

    /// Real words: every pair of common characters that is in the segmenter's dictionary.
    pub(super) fn chinese() -> Self {
        let dictionary = Jieba::new();
        let characters = BTreeSet::from_iter(COMMON_CHARACTERS.chars().filter(|c| c.is_alphabetic()));
        let pairs = characters.iter().flat_map(|a| characters.iter().map(move |b| String::from_iter([a, b])));
        let mut words = Vec::from_iter(pairs.filter(|pair| dictionary.has_word(pair)));
        words.shuffle(&mut Stream::Word.of(0));
        let glue = CHINESE_GLUE.split(' ').collect();
        Self { language: "zh", glue, words, space: "", comma: "，", full_stop: "。" }
    }

    /// The word of this rank in the language as a whole.
    pub fn word(&self, rank: u64) -> &str {
        &self.words[rank as usize % self.words.len()]
    }

    /// The word of this rank in a topic. Topics overlap in their rarer words.
    pub fn topic_word(&self, topic: u64, rank: u64) -> &str {
        self.word(500 + topic * 307 + rank)
    }

    pub(super) fn writer(&self, topic: u64, mut story: Random, retelling: Option<Random>) -> Writer<'_> {
        let names = [(); NAMES].map(|()| story.random_range(0..self.words.len() as u64));
        Writer { vocabulary: self, topic, names, story, retelling }
    }
}

impl<'a> Writer<'a> {
    pub fn phrase(&mut self, words: usize) -> String {
        let mut text = String::new();
        self.add_phrase(&mut text, words);
        text
    }

    /// Sentences of two clauses, in paragraphs of four.
    pub fn prose(&mut self, sentences: usize) -> String {
        let (mut text, &Vocabulary { space, comma, full_stop, .. }) = (String::new(), self.vocabulary);
        for sentence in 1..=sentences {
            let after = if sentence % 4 == 0 { "\n" } else { space };
            for ending in [[comma, space], [full_stop, after]] {
                let words = self.story.random_range(5..14);
                self.add_phrase(&mut text, words);
                text.extend(ending);
            }
        }
        text
    }

    fn add_phrase(&mut self, text: &mut String, words: usize) {
        for place in 0..words {
            text.extend([if place == 0 { "" } else { self.vocabulary.space }, self.next_word()]);
        }
    }

    fn next_word(&mut self) -> &'a str {
        let (vocabulary, random) = (self.vocabulary, &mut self.story);
        let any_word = |random: &mut Random| vocabulary.word(zipf(random, vocabulary.words.len() as u64));
        let word = match random.random_range(0..100) {
            0..38 => vocabulary.glue[zipf(random, vocabulary.glue.len() as u64) as usize],
            38..64 => any_word(random),
            64..92 => vocabulary.topic_word(self.topic, zipf(random, TOPIC_WORDS)),
            _ => vocabulary.word(self.names[zipf(random, NAMES as u64) as usize]),
        };
        self.retelling.as_mut().and_then(|own| own.random_bool(0.1).then(|| any_word(own))).unwrap_or(word)
    }
}
