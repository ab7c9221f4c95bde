use encoding_rs::{BIG5, Encoding, GBK, KOI8_R, SHIFT_JIS, UTF_8, WINDOWS_1252};
use newsvane_feeds::{Document, Error, Feed};

use crate::{articles, now, rss};

/// The title read from a feed in `encoding`, with the labels of its declaration and of its server.
fn read(title: &str, encoding: &'static Encoding, declared: &str, sent: &str) -> Result<String, Error> {
    let label = if declared.is_empty() { String::new() } else { format!(" encoding='{declared}'") };
    let xml = format!("<?xml version='1.0'{label}?>{}", rss(&format!("<item><title>{title}</title></item>")));
    let charset = (!sent.is_empty()).then(|| sent.into());
    let mut feed = Feed::read(&Document { charset, ..Document::new(encoding.encode(&xml).0) }, now())?;
    Ok(feed.entries.remove(0).article.title.unwrap_or_default())
}

#[test]
fn text_comes_through_intact() {
    for (title, encoding, declared, sent) in [
        ("朱镕基乘渡轮", GBK, "GB2312", ""),
        ("渡轮复航", GBK, "gb2312", "ISO-8859-1"),
        ("渡轮复航", GBK, "utf-8", "gbk"),
        ("渡輪復航", BIG5, "big5", "utf-8"),
        ("フェリー", SHIFT_JIS, "", "Shift_JIS"),
        ("Паром", KOI8_R, "KOI8-R", ""),
        ("Café “créé”", WINDOWS_1252, "", "ISO-8859-1"),
        ("Café 渡轮", UTF_8, "ISO-8859-1", ""),
        ("Ferry", UTF_8, "utf-16", ""),
    ] {
        assert_eq!(read(title, encoding, declared, sent).as_deref(), Ok(title));
    }
}

#[test]
fn a_byte_order_mark_decides() {
    let xml = format!("\u{feff}{}", rss("<item><title>渡轮</title></item>"));
    let utf16 = Vec::from_iter(xml.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(articles(utf16)[0].title.as_deref(), Some("渡轮"));
    assert_eq!(articles(xml)[0].title.as_deref(), Some("渡轮"));
}

#[test]
fn text_that_cannot_be_decoded_is_an_error() {
    assert_eq!(read("渡轮复航", GBK, "", ""), Err(Error::WrongEncoding("UTF-8".into())));
    assert_eq!(read("Café", WINDOWS_1252, "", ""), Err(Error::WrongEncoding("UTF-8".into())));
    assert_eq!(read("渡轮复航", GBK, "utf-8", ""), Err(Error::WrongEncoding("UTF-8".into())));
    assert_eq!(read("渡轮复航", GBK, "x-ferry", ""), Err(Error::UnknownEncoding("x-ferry".into())));
    assert_eq!(read("Café", WINDOWS_1252, "big5", ""), Err(Error::WrongEncoding("Big5".into())));
}
