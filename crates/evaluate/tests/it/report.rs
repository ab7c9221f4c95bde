//! The HTML page.

use newsvane_evaluate::{Paper, Plan, Protocol};

use crate::made_up::{articles, builder, labelled_wire, visits};
use crate::{experiment, plan};

#[test]
fn the_drift_paper_has_its_claims_curves_and_case_study_with_titles_kept_as_text() {
    let mut articles = articles(96);
    articles
        .iter_mut()
        .filter_map(|article| article.title.as_mut())
        .for_each(|title| title.push_str(" <script>"));
    let log = builder(articles, &visits(0..96, 1)).finish();
    let mut plan = Plan { variations: Paper::Drift.variations(), ..plan(Paper::Drift.protocol(), &[]) };
    plan.settings.set("lda.iterations", "10").unwrap();
    let page = experiment(&log, &plan).run(|| ()).report("<b>log</b>").html().to_string();
    for expected in
        ["Neighbours help", "without votes", "Decay helps", "Recall at 10 by lda.topics", "topics drifted"]
    {
        assert!(page.contains(expected), "{expected}");
    }
    assert!(page.contains("&#60;script&#62;") && page.contains("<polyline"));
    for unwanted in ["<script", "<b>", "NaN", "src=", "href=", "url("] {
        assert!(!page.contains(unwanted), "{unwanted}");
    }
}

#[test]
fn the_tracking_paper_has_its_list_sizes_and_months() {
    let log = labelled_wire(900);
    let report = experiment(&log, &plan(Protocol::Tracking, &[])).run(|| ()).report("wire");
    let headings: Vec<_> = report.sections.iter().map(|section| &section.heading).collect();
    assert_eq!(headings, ["Ranking", "The paper’s claims", "By list size", "Month by month"]);
    assert_eq!(report.sections[2].tables[0].columns, ["100", "300", "400"]);
    assert_eq!(report.sections[3].tables[0].columns, ["2027-01", "2027-02"]);
}
