//! Only pure functions are called here: nothing is looked up or connected to.

use newsvane_feeds::{Error, is_public, web_address};

#[test]
fn only_the_public_internet_passes_the_rule() {
    let private = "0.0.0.0 10.1.2.3 100.64.0.0 100.127.255.255 127.0.0.1 127.9.9.9 169.254.0.1 172.16.0.0 \
        172.31.255.255 192.0.0.8 192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 \
        ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1 fc00::1 fd00::2 fe80::1 ff02::1";
    let public = "1.2.3.4 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 \
        223.255.255.255 ::ffff:1.2.3.4 64:ff9b::102:304 2002:102:304:: 2001:200::1 2a00::1";
    for (addresses, expected) in [(private, false), (public, true)] {
        for address in addresses.split(' ') {
            assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
        }
    }
}

#[test]
fn addresses_are_taken_as_people_type_them() {
    for (typed, address) in [
        (" post.example ", "https://post.example/"),
        ("post.example:8443/rss#top", "https://post.example:8443/rss"),
        ("post.example/rss?from=http://a.example", "https://post.example/rss?from=http://a.example"),
        ("HTTP://Post.Example/RSS", "http://post.example/RSS"),
        ("feed://post.example/rss", "https://post.example/rss"),
        ("feed:http://post.example/rss", "http://post.example/rss"),
    ] {
        assert_eq!(web_address(typed).unwrap().as_str(), address);
    }
    for typed in ["", "two words", "/feeds/a.xml", "file:///a.xml", "ftp://post.example", "javascript:x()"] {
        assert_eq!(web_address(typed), Err(Error::NotAnAddress), "{typed}");
    }
}
