use newsvane_feeds::{Document, full_text, sanitise};

use crate::item;

#[test]
fn nothing_that_runs_or_leaves_the_web_survives() {
    for (hostile, safe) in [
        ("<p onclick='x()' style='top:0' id=a class=b>Hi<script>x()</script></p>", "<p>Hi</p>"),
        ("<img src='https://a.example/1.png' onerror='x()'>", "<img src=\"https://a.example/1.png\">"),
        ("<img src='data:image/svg+xml,x'><img src='/v1/readers'>", "<img><img>"),
        ("<a href=' JaVa&#10;script:x()'>a</a>", "<a rel=\"noopener noreferrer nofollow\">a</a>"),
        ("<iframe src='https://a.example'>x</iframe><form><input></form><base href='//a.example'>", ""),
        ("<svg><style><img src=x onerror=x()></style></svg>", "<img>"),
    ] {
        assert_eq!(sanitise(hostile, None), safe, "{hostile}");
    }
}

#[test]
fn markup_that_would_cost_out_of_all_proportion_becomes_text() {
    let long = "x".repeat(2000);
    let base = format!("https://post.example/{long}/").parse().unwrap();
    for markup in [
        "<div></b>".repeat(5000),
        format!("<p><b title={long}>{}", "<p> ".repeat(500)),
        "<img src=1>".repeat(500),
        // These nest, although their tags do not seem to.
        format!("<svg>{}", "<td>".repeat(500)),
        format!("<svg><title>{}", "<div>".repeat(500)),
        "<x><div></x></div>".repeat(500),
        "<path/>".repeat(500),
        "<p> ".repeat(10_000),
        "<html a>".repeat(1000),
        format!("<p title='{}'>", "&".repeat(20_000)),
        format!("<p>{}", "&nbsp;".repeat(20_000)),
        format!("<p {}>", String::from_iter((0..30_000).map(|number| format!("a{number} ")))),
    ] {
        assert_eq!(sanitise(&format!("1 &lt; 2{markup}"), Some(&base)), "1 &lt; 2");
    }
}

#[test]
fn long_markup_that_leaves_its_end_tags_out_is_kept() {
    let html = "<p>The ferry <b>sails</b> &amp; docks.<ul><li>Nine<li>Ten</ul><table><tr><td>1<td>2</table>";
    assert_eq!(sanitise(&html.repeat(1000), None).matches("<li>Ten</li>").count(), 1000);
}

/// Its tree was deep enough to overflow the stack, which ends the whole process.
#[test]
fn a_page_of_cells_within_a_drawing_has_no_full_text() {
    assert_eq!(full_text(&Document::new(format!("<p>Ferry<svg>{}", "<td>".repeat(40_000)))), None);
}

#[test]
fn the_body_has_the_words_and_breaks_but_no_tags_or_scripts() {
    let html = "<style>p{}</style><h2>Times</h2><ul><li>Nine<li>T<b>e</b>n</ul><script>if (a<b) x()</script>a &lt; b";
    let article = item(&format!("<description><![CDATA[{html}]]></description>"));
    assert_eq!(article.body.unwrap(), "Times\n\nNine\nTen\n\na < b");
    assert_eq!(article.summary.unwrap(), "Times Nine Ten a < b");
}

#[test]
fn the_picture_is_the_first_that_is_no_tracking_pixel() {
    let html = "<img src='/pixel.gif' width=1 height=1><img src='ferry.jpg'>";
    let article =
        item(&format!("<link>https://post.example/a/1</link><description><![CDATA[{html}]]></description>"));
    assert_eq!(article.image.unwrap(), "https://post.example/a/ferry.jpg");
}

#[test]
fn full_text_is_the_article_without_its_surroundings() {
    let prose =
        "<p>渡轮今日复航，首班船于清晨六时开出，码头上排起了长队，乘客们纷纷拍照留念。</p>".repeat(20);
    let html = format!(
        "<html><head><meta charset=gbk></head><body><nav><a href=/>Home</a></nav>\
         <article>{prose}<p><img src=1.jpg onerror=x()></p></article><footer>Contact</footer></body></html>"
    );
    let address = Some("https://post.example/a/1".parse().unwrap());
    let body = full_text(&Document { address, ..Document::new(encoding_rs::GBK.encode(&html).0) }).unwrap();
    assert_eq!(body.text.matches("渡轮今日复航").count(), 20);
    assert!(!body.text.contains("Home") && !body.text.contains("Contact"));
    assert!(body.html.unwrap().contains("<img src=\"https://post.example/a/1.jpg\">"));
}
