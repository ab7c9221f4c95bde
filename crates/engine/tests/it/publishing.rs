//! An engine that leaves the fitting to another.

use newsvane_engine::{Method, Model};
use newsvane_records::Article;

use crate::site::{SUBJECTS, Site, article};

fn site(fits: bool) -> Site {
    let mut site =
        Site::with(|settings| (settings.blend.small_crowd, settings.ranker.min_examples) = (0, 20));
    if !fits {
        site.engine.leave_fitting();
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
    // An article's audience is counted from the topic model's arrival, so the model must be new to both.
    fitter.engine.fit_topics_now();
    let scores = |site: &Site| {
        let lists = [Method::Blend, Method::Lda].map(|method| site.list("r7", method).items);
        Vec::from_iter(lists.into_iter().flatten().map(|item| (item.id, item.score)))
    };
    let learnt = fitter.engine.rankers().reads;
    assert!(learnt.adopted > 0 && other.engine.rankers().reads.examples == 0);
    assert_ne!(scores(&other), scores(&fitter));
    for model in Model::ALL {
        let bytes = postcard::to_stdvec(&fitter.engine.publish(model)).unwrap();
        other.engine.adopt(postcard::from_bytes(&bytes).unwrap());
    }
    assert_eq!(scores(&other), scores(&fitter));
    fitter.engine.set_learning(false);
    [&mut fitter, &mut other].into_iter().for_each(|site| visit(site, 80..90));
    assert_eq!(scores(&other), scores(&fitter));

    other.engine.set_learning(true);
    visit(&mut other, 60..80);
    assert!(other.engine.rankers().reads.refits > learnt.refits);
}
