//! The made-up files that the manual's examples name.

use crate::site::Site;

/// Six hours before 2027, so that the examples' `--from` falls inside the log.
const START: u64 = 1_798_740_000;
const SUBJECTS: [&str; 3] = ["Moon rover landing", "Football cup final", "Noodle soup recipe"];

pub fn write(site: &Site) {
    let article = |n: u64| {
        let (title, published) = (SUBJECTS[n as usize % 3], START + 1800 * n);
        format!("{{\"id\": \"a{n}\", \"title\": \"{title}\", \"published\": {published}}}\n")
    };
    let articles: String = (0..24).map(article).collect();
    let read =
        |n: u64| format!("{},a{},{}\n", ["ann", "bo", "cy"][n as usize % 3], n / 2, START + 900 * n + 60);
    let reads: String = (0..48).map(read).collect();
    let events = format!("reader,article,time\n{reads}");
    let news = "N1\tsport\tgolf\tGolf putt\t\t\t[]\t[]\nN2\tsport\tgolf\tGolf swing\t\t\t[]\t[]\n\
                N3\tfood\tsoup\tOnion soup\t\t\t[]\t[]\n";
    for (name, text) in [
        ("my-log/articles.jsonl", &*articles),
        ("my-log/events.csv", &events),
        ("articles.jsonl", &articles),
        ("articles.csv", "id;title;published\na0;Moon rover landing;2026/12/31 12:31\n"),
        ("clicks.csv", &events),
        ("clicks/hour-1.csv", &format!("user_id,click_article_id,click_timestamp\n{reads}")),
        ("MIND/MINDsmall_train/news.tsv", news),
        ("MIND/MINDsmall_train/behaviors.tsv", "1\tU1\t11/12/2019 2:00:00 PM\t\tN2-0 N3-1\n"),
        ("MIND/MINDsmall_dev/news.tsv", news),
        ("MIND/MINDsmall_dev/behaviors.tsv", "1\tU2\t11/15/2019 9:00:00 AM\tN1\tN3-0 N2-1\n"),
        // The server refuses to fetch from loopback, so polling this touches nothing.
        ("subscriptions.opml", r#"<opml><body><outline xmlUrl="http://127.0.0.1:1/feed"/></body></opml>"#),
    ] {
        site.write(name, text);
    }
}
