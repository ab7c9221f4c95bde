//! Times and stories that are put together from pieces at random.

use newsvane_ingest::{DateOrder, Format, Options};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::{format, read_file};

/// Pieces of each syntax, with `|` between them.
const TIME: &str = "0|1|12|31|99|2014|9999|20140308|:|：|.|,|-|+|/| |mar|tue|pm|下午|İ|T|Z|utc|年|时|秒|E";
const MARKUP: &str = "<D>|</D>|<TEXT>|</TEXT>|<TITLE>|</TITLE>|<DATE>|</DATE>|<a b='|'/>|<![CDATA[|]]>|<!--|<|&|&#|\
    &#x110000;|&amp;|;|\n|\u{feff}|马";

fn made_of(pieces: &'static str) -> impl Strategy<Value = String> {
    vec(select(Vec::from_iter(pieces.split('|'))), 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_time_is_refused_or_reads_back_as_it_prints(
        text in made_of(TIME),
        date_order in option::of(select(vec![DateOrder::DayFirst, DateOrder::MonthFirst])),
    ) {
        let options = Options { date_order, ..Options::default() };
        if let Ok(time) = options.time(&text) {
            prop_assert_eq!(options.time(&time.to_string()).ok(), Some(time));
        }
    }

    #[test]
    fn any_story_is_read_or_refused_with_its_line(markup in made_of(MARKUP)) {
        let story = format!("<REUTERS NEWID=\"1\">\n{markup}\n</REUTERS>\n");
        if let Err(error) = read_file(story, &format(Format::Reuters21578)) {
            prop_assert!(error.line.is_some(), "{}", error);
        }
    }
}
