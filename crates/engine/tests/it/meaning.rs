//! Articles with vectors of what they mean. Each subject is told in English and in Chinese, with no word in common.

use newsvane_engine::{Filter, Method, ReasonCode, Request};
use newsvane_records::{Article, Embedding, Keywords, Viewer};
use rand::{RngExt, SeedableRng};

use crate::site::{SUBJECTS, Site, article, id, ids, minute};

const WIDTH: usize = 96;

fn random(seed: usize) -> impl Iterator<Item = f32> {
    let mut rng = newsvane_ranker::Rng::seed_from_u64(seed as u64);
    (0..WIDTH).map(move |_| rng.random_range(-1.0..1.0))
}

/// What all news has in common, and a subject's part, and as much again of a story's own.
fn embedding(subject: usize, story: usize) -> Embedding {
    let parts = random(0).zip(random(1 + subject)).zip(random(100 * (1 + subject) + story));
    let numbers = parts.map(|((common, subject), story)| 2.0 * common + 1.2 * subject + story);
    Vec::from_iter(numbers).try_into().expect("the numbers are finite")
}

/// `en-2-5` is the fifth story on the third subject, in English. No story is told in both languages.
fn articles() -> impl Iterator<Item = Article> {
    (0..6).flat_map(|subject| {
        (0..20).map(move |story| {
            let language = ["en", "zh"][story % 2];
            let title = format!("{language}word{subject}x{story} {language}term{subject}");
            Article {
                language: Some(language.into()),
                embedding: Some(embedding(subject, story)),
                ..article(&format!("{language}-{subject}-{story}"), &title, -(story as i64))
            }
        })
    })
}

fn in_english(site: &Site, reader: &str) -> Vec<String> {
    let filter = Filter { languages: vec!["en".into()], ..Filter::default() };
    let list = site.recommend(&Request { filter, count: 5, ..site.request(reader, Method::Blend) });
    ids(&list).into_iter().map(String::from).collect()
}

fn after_chinese_reads(mut site: Site) -> Site {
    ["zh-2-1", "zh-2-3", "zh-2-5"].into_iter().for_each(|name| site.read("me", name));
    site
}

fn stocked() -> Site {
    let mut site = Site::with(|settings| settings.blend.candidates = 20);
    site.put(articles());
    site
}

fn choose(site: &mut Site, is_followed: bool, subject: usize) {
    let words = vec!["something".to_owned()];
    site.choose("me", |choices| {
        let chosen =
            if is_followed { &mut choices.preferences.followed } else { &mut choices.preferences.muted };
        chosen.push(Keywords { words: words.clone(), time: minute(0) });
        let stories = Vec::from_iter((0..20).map(|story| embedding(subject, story)));
        let sum = (0..WIDTH).map(|place| stories.iter().map(|story| story[place]).sum::<f32>());
        choices.embeddings.push((words, Vec::from_iter(sum).try_into().expect("the numbers are finite")));
    });
}

#[test]
fn reads_in_one_language_lead_to_their_subject_in_another() {
    let site = after_chinese_reads(stocked());
    assert!(
        in_english(&site, "me").iter().all(|name| name.starts_with("en-2-")),
        "{:?}",
        in_english(&site, "me")
    );
    let filter = Filter { languages: vec!["en".into()], ..Filter::default() };
    let first = site.recommend(&Request { filter, ..site.request("me", Method::Blend) }).items.remove(0);
    assert!(first.reason.code == ReasonCode::Similar && first.reason.to_string().contains("zhterm2"));
    assert_eq!(first.article.unwrap().embedding, None);
}

#[test]
fn vectors_that_come_later_give_the_same_list_and_can_be_forgotten() {
    let mut site = Site::with(|settings| settings.blend.candidates = 20);
    site.put(articles().map(|article| Article { embedding: None, ..article }));
    let site = after_chinese_reads(site);
    let by_words = in_english(&site, "me");
    let embeddings = articles().filter_map(|article| Some((article.id.fingerprint(), article.embedding?)));
    site.writer().put_embeddings(embeddings.collect()).unwrap();
    assert_eq!(in_english(&site, "me"), in_english(&after_chinese_reads(stocked()), "me"));
    assert_ne!(in_english(&site, "me"), by_words);
    site.writer().forget_embeddings();
    assert_eq!(in_english(&site, "me"), by_words);
}

#[test]
fn an_article_with_no_vector_or_one_of_another_length_ranks_between_the_close_and_the_far() {
    let mut site = after_chinese_reads(stocked());
    site.put(
        [None, vec![1.0; 7].try_into().ok()].into_iter().enumerate().map(|(n, embedding)| Article {
            embedding,
            ..article(&format!("plain-{n}"), "nothing alike", 0)
        }),
    );
    let ranked =
        site.rank(&site.request("me", Method::Blend), &["en-4-0", "plain-0", "plain-1", "en-2-0"].map(id));
    assert_eq!([ids(&ranked)[0], ids(&ranked)[3]], ["en-2-0", "en-4-0"]);
}

#[test]
fn the_papers_methods_take_no_notice_of_vectors() {
    let mut plain = Site::new();
    plain.put(articles().map(|article| Article { embedding: None, ..article }));
    let sites = [plain, stocked()].map(after_chinese_reads);
    for method in [Method::Mtt, Method::MttStatic, Method::Rocchio] {
        assert_eq!(sites[0].list("me", method).items, sites[1].list("me", method).items);
    }
}

#[test]
fn related_articles_and_searches_cross_languages() {
    let site = stocked();
    let related =
        site.answers().related(&id("zh-3-1"), &Request { count: 15, ..site.request("me", Method::Blend) });
    let related = related.unwrap().unwrap();
    assert!(
        ids(&related).len() == 15 && ids(&related).iter().all(|name| name.contains("-3-")),
        "{:?}",
        ids(&related)
    );
    let found = site.engine.state().nearest(&embedding(3, 4), &Viewer::default(), minute(0), 3);
    assert_eq!(found[0].0, id("en-3-4").fingerprint());
}

#[test]
fn a_subject_is_followed_and_muted_in_every_language() {
    let (mut follower, mut muter) = (stocked(), stocked());
    choose(&mut follower, true, 1);
    assert!(ids(&follower.list("me", Method::Blend))[..4].iter().all(|name| name.contains("-1-")));
    choose(&mut muter, false, 1);
    let left = muter.all("me", Method::Newest);
    assert!(left.items.len() == 100 && !ids(&left).iter().any(|name| name.contains("-1-")));
}

#[test]
fn a_story_is_folded_across_languages_and_shown_in_the_readers() {
    let mut site = stocked();
    let version = |name: &str, language: &str, subject: usize| Article {
        source: Some(name.into()),
        language: Some(language.into()),
        embedding: Some(embedding(5, 77)),
        ..article(name, &SUBJECTS[subject].1.join(" "), 0)
    };
    site.put([version("english", "en", 0), version("chinese", "zh", 2)]);
    for (reader, read, shown) in [("ann", "en-5-0", "english"), ("li", "zh-5-1", "chinese")] {
        site.read(reader, read);
        let list = site.all(reader, Method::Blend);
        let story = Vec::from_iter(list.items.iter().filter(|item| !item.id.contains('-')));
        assert_eq!((story.len(), story[0].id.as_str(), story[0].duplicates.len()), (1, shown, 1));
    }
}
