//! An engine that leaves the fitting to another.

use newsvane_engine::{Learning, Method};
use newsvane_records::Article;

use crate::site::{SUBJECTS, Site, article};

fn site(fits: bool) -> Site {
    let mut site =
        Site::with(|settings| (settings.blend.small_crowd, settings.ranker.min_examples) = (0, 20));
    if !fits {
        site.writer().set_learning(Learning::NONE);
    }
    let about = |n: usize| -> Article { article(&n.to_string(), &SUBJECTS[n % 4].1[n % 5..].join(" "), 0) };
    site.put((0..40).map(about));
    visit(&mut site, 0..60);
    site
}

fn visit(site: &mut Site, readers: std::ops::Range<usize>) {
    for reader in readers {
        (0..4).for_each(|step| site.read(&format!("r{reader}"), &((reader + step * 13) % 40).to_string()));
    }
}

#[test]
fn it_scores_as_the_fitter_does_and_can_take_over() {
    let (mut fitter, mut other) = (site(true), site(false));
    let scores = |site: &Site| {
        let lists = [Method::Blend, Method::Lda].map(|method| site.list("r7", method).items);
        Vec::from_iter(lists.into_iter().flatten().map(|item| (item.id, item.score)))
    };
    let learnt = fitter.engine.main().progress().reads;
    assert!(learnt.adopted > 0 && other.engine.main().progress().reads.examples == 0);
    assert_ne!(scores(&other), scores(&fitter));
    let models = (fitter.engine.main().topics(), fitter.engine.main().rankers().without_examples());
    let (topics, rankers) = postcard::from_bytes(&postcard::to_stdvec(&models).unwrap()).unwrap();
    other.engine.main().adopt_topics(topics);
    other.engine.main().adopt_rankers(rankers);
    assert_eq!(scores(&other), scores(&fitter));
    fitter.writer().set_learning(Learning::NONE);
    [&mut fitter, &mut other].into_iter().for_each(|site| visit(site, 80..90));
    assert_eq!(scores(&other), scores(&fitter));

    other.writer().set_learning(Learning::ALL);
    visit(&mut other, 60..80);
    assert!(other.engine.main().progress().reads.refits > learnt.refits);
}
