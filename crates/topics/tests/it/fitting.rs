//! What `fit` promises.

use std::collections::BTreeSet;

use newsvane_topics::{Corpus, InvalidParameters, Parameters, fit};

use crate::planted::{THEMES, WORDS_PER_THEME, corpus_of, documents, fitted, largest, parameters};

#[test]
fn planted_topics_are_recovered() {
    for threads in [1, 2, 3] {
        let fit = fitted(&documents(), Parameters { threads, ..parameters() });
        let topics: Vec<_> = (0..200).map(|document| largest(&fit.document_mix(document))).collect();
        let model = fit.into_model();
        for (document, &topic) in topics.iter().enumerate() {
            let words = model.top_words(topic, WORDS_PER_THEME as usize);
            assert_eq!(words.len(), WORDS_PER_THEME as usize);
            assert!(words.iter().all(|(word, _)| word / WORDS_PER_THEME == document as u32 % THEMES));
        }
    }
}

#[test]
fn the_seed_decides_the_fit() {
    for (topics, threads) in [(5, 1), (5, 3), (300, 1), (300, 2)] {
        let run = |seed| {
            let fit =
                fitted(&documents(), Parameters { topics, threads, seed, iterations: 10, ..parameters() });
            fit.assignments().flatten().copied().collect::<Vec<_>>()
        };
        assert_eq!(run(1), run(1));
        assert_ne!(run(1), run(2));
    }
}

#[test]
fn a_mix_is_the_smoothed_share_of_the_assignments() {
    let fit = fitted(&[vec![], vec![0, 1, 1]], Parameters { topics: 2, alpha: 0.5, ..parameters() });
    let assignments: Vec<_> = fit.assignments().collect();
    assert_eq!((assignments[0].len(), assignments[1].len()), (0, 3));
    let second = f32::from(assignments[1].iter().sum::<u16>());
    assert_eq!(fit.document_mix(0), [0.5, 0.5]);
    assert_eq!(fit.document_mix(1), [(3.5 - second) / 4.0, (second + 0.5) / 4.0]);
}

#[test]
fn an_empty_corpus_gives_even_topics() {
    let model = fitted(&[], Parameters { topics: 4, threads: 2, ..parameters() }).into_model();
    assert_eq!(model.fold_in(&[(0, 1.0)]), [0.25; 4]);
    assert_eq!((model.topic_share(3), model.top_words(3, 5)), (0.25, vec![]));
}

#[test]
fn progress_counts_the_sweeps() {
    for threads in [1, 2] {
        let mut heard = Vec::new();
        let parameters = Parameters { iterations: 3, threads, ..parameters() };
        fit(&corpus_of(&documents()), &parameters, |done| heard.push(done)).unwrap();
        assert_eq!(heard, [1, 2, 3]);
    }
}

#[test]
fn bad_parameters_are_named() {
    let refusal = |parameters| fit(&Corpus::new(), &parameters, |_| {}).unwrap_err().to_string();
    assert_eq!(refusal(Parameters { topics: 0, ..parameters() }), "topics must be from 1 to 10000, not 0");
    assert!(refusal(Parameters { threads: 0, ..parameters() }).starts_with("threads"));
    assert!(refusal(Parameters { alpha: f32::NAN, ..parameters() }).starts_with("alpha"));
    assert!(refusal(Parameters { beta: 0.0, ..parameters() }).starts_with("beta"));
    let sparse_ids = fit(&corpus_of(&[vec![u32::MAX]]), &parameters(), |_| {});
    assert!(matches!(sparse_ids, Err(InvalidParameters::TooLarge { .. })));
}

#[test]
fn every_number_of_topics_is_used_and_none_beyond() {
    for topics in [1, 15, 16, 17, 33, 64, 65, 113, 161, 256, 257, 272] {
        let fit = fitted(
            &documents(),
            Parameters { topics, alpha: 10.0, beta: 10.0, iterations: 3, ..parameters() },
        );
        let used: BTreeSet<_> = fit.assignments().flatten().map(|&topic| usize::from(topic)).collect();
        assert!(used.into_iter().eq(0..topics), "{topics}");
    }
}

#[test]
fn lopsided_corpora_and_extreme_priors_give_proper_mixes() {
    let corpora = [vec![vec![0; 3000]], vec![(0..3000).collect()], vec![vec![], vec![7], vec![]]];
    let priors = [(1e-6, 1e-6), (1e6, 1e-6), (1e-6, 1e6), (1e6, 1e6)];
    for (documents, (alpha, beta)) in corpora.iter().flat_map(|corpus| priors.map(|priors| (corpus, priors)))
    {
        for topics in [3, 300] {
            let fit =
                fitted(documents, Parameters { topics, alpha, beta, iterations: 5, threads: 2, seed: 1 });
            for mix in [fit.document_mix(0), fit.into_model().fold_in(&[(0, 2.0), (7, 1.0)])] {
                assert!((mix.iter().sum::<f32>() - 1.0).abs() < 1e-4, "{alpha} {beta} {topics}");
            }
        }
    }
}
