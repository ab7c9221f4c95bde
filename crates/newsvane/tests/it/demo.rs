use serde_json::json;

use crate::site::Site;

#[test]
fn the_demo_shows_a_list_changing_and_then_serves_it() {
    let site = Site::new();
    let demo = site.start(&mut site.command("demo"));
    assert!(demo.printed.starts_with("A made-up newsroom"), "{}", demo.printed);
    let lists: Vec<_> = demo.printed.split("your list is:").skip(1).collect();
    let count = |list: usize, subject| lists[list].matches(subject).count();
    assert!(count(1, " space-") > count(0, " space-"), "{}", demo.printed);
    assert!(count(2, " football-") > count(1, " football-"), "{}", demo.printed);

    let key = demo.printed.split("Bearer ").nth(1).unwrap().split('\'').next().unwrap();
    assert_eq!(demo.with_key(key).recommend(json!({"reader": "you", "count": 3})).len(), 3);
    demo.stop();
    assert!(!site.path("data").exists());
}
