use std::sync::Arc;

use compact_str::CompactString;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{Bag, Counts, SharedMap, Term, Vector};

/// The share of documents that must come or go before the weights are worth renewing.
const DRIFT: f32 = 0.25;
/// In the vote on how a term is written, a public document outweighs this many private ones.
const PUBLIC_VOTE: u32 = 1 << 14;

/// The terms of a changing set of documents: how rare each is, and how to show it.
///
/// Frequencies follow every change, but weights move only in [`Vocabulary::renew_weights`]. Between
/// two renewals a document always gets the same vector. A clone costs next to nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Vocabulary {
    terms: SharedMap<Term, Usage>,
    weights: Arc<HashMap<Term, f32>>,
    documents: u32,
    documents_when_weighed: u32,
    changes_since_weighed: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Usage {
    documents: u32,
    form: CompactString,
    /// The lead of `form` in a running majority vote among the term's forms.
    form_lead: u32,
}

impl Vocabulary {
    /// Takes in a document.
    pub fn add(&mut self, bag: &Bag) {
        self.add_with_vote(bag, PUBLIC_VOTE);
    }

    /// Takes in a document that not everybody may see. Its way of writing a term yields to any public one's.
    pub fn add_private(&mut self, bag: &Bag) {
        self.add_with_vote(bag, 1);
    }

    fn add_with_vote(&mut self, bag: &Bag, vote: u32) {
        for word in &bag.words {
            match self.terms.get_mut(&word.term) {
                Some(usage) => usage.count(&word.form, vote),
                None => {
                    let usage = Usage { documents: 1, form: word.form.clone(), form_lead: vote };
                    self.terms.insert(word.term, usage);
                }
            }
        }
        if !bag.words.is_empty() {
            self.documents += 1;
            self.changes_since_weighed += 1;
        }
    }

    /// Lets go of a document that was added.
    pub fn remove(&mut self, counts: &Counts) {
        for (term, _) in counts.iter() {
            match self.terms.get_mut(&term) {
                Some(usage) if usage.documents > 1 => usage.documents -= 1,
                _ => drop(self.terms.remove(&term)),
            }
        }
        if !counts.is_empty() {
            self.documents = self.documents.saturating_sub(1);
            self.changes_since_weighed += 1;
        }
    }

    /// Whether enough has changed for [`Vocabulary::renew_weights`] to matter.
    pub fn has_drifted(&self) -> bool {
        self.changes_since_weighed as f32 > DRIFT * self.documents_when_weighed as f32
    }

    /// Brings every weight up to date, which outdates the vectors made so far.
    pub fn renew_weights(&mut self) {
        // Most terms are in one document. They weigh what a new term does, so they need no entry.
        let repeated = self.terms.iter().filter(|(_, usage)| usage.documents > 1);
        let weights =
            repeated.map(|(&term, usage)| (term, inverse_frequency(usage.documents, self.documents)));
        self.weights = Arc::new(weights.collect());
        self.documents_when_weighed = self.documents;
        self.changes_since_weighed = 0;
    }

    /// The TF-IDF vector of a document, cut to its `most` heaviest terms.
    pub fn vector(&self, counts: &Counts, most: usize) -> Vector {
        let weigh = |(term, count): (Term, f32)| (term, (1.0 + count.ln()) * self.weight(term));
        Vector::of_heaviest(counts.iter().map(weigh).collect(), most)
    }

    /// A term's inverse document frequency.
    pub fn weight(&self, term: Term) -> f32 {
        self.weights.get(&term).copied().unwrap_or_else(|| self.weight_of_new_terms())
    }

    /// The usual way to write a term, if any document still has it.
    pub fn form(&self, term: Term) -> Option<&str> {
        self.terms.get(&term).map(|usage| usage.form.as_str())
    }

    fn weight_of_new_terms(&self) -> f32 {
        inverse_frequency(1, self.documents_when_weighed.max(1))
    }
}

impl Usage {
    fn count(&mut self, form: &str, vote: u32) {
        self.documents += 1;
        if self.form == form {
            self.form_lead = self.form_lead.saturating_add(vote);
        } else if self.form_lead > vote {
            self.form_lead = vote.max(self.form_lead - vote);
        } else {
            (self.form, self.form_lead) = (form.into(), vote);
        }
    }
}

/// Smoothed, so that in a small collection a term that every document has still counts a little.
fn inverse_frequency(with_term: u32, documents: u32) -> f32 {
    ((documents as f32 + 1.0) / (with_term as f32 + 0.5)).ln()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Analyzer;

    fn add(vocabulary: &mut Vocabulary, text: &str) -> Counts {
        let mut bag = Bag::default();
        bag.add(&Analyzer::new(None), text, 1.0);
        vocabulary.add(&bag);
        bag.counts()
    }

    #[test]
    fn weights_are_log_count_times_inverse_frequency() {
        let mut vocabulary = Vocabulary::default();
        let counts = add(&mut vocabulary, "oil oil tax");
        add(&mut vocabulary, "tax law");
        vocabulary.renew_weights();
        let vector = vocabulary.vector(&counts, 9);
        let expected = (1.0 + 2f32.ln()) * (3.0f32 / 1.5).ln() / (3.0f32 / 2.5).ln();
        assert!((vector.weight(Term::of("oil")) / vector.weight(Term::of("tax")) - expected).abs() < 1e-4);
    }

    #[test]
    fn a_vector_holds_still_until_the_weights_are_renewed() {
        let mut vocabulary = Vocabulary::default();
        let counts = add(&mut vocabulary, "oil tax");
        vocabulary.renew_weights();
        let before = vocabulary.vector(&counts, 9);
        add(&mut vocabulary, "tax law");
        assert!(vocabulary.has_drifted());
        assert_eq!(vocabulary.vector(&counts, 9), before);
        vocabulary.renew_weights();
        assert_ne!(vocabulary.vector(&counts, 9), before);
    }

    #[test]
    fn a_private_form_is_not_shown_for_a_public_word() {
        let (mut vocabulary, mut private) = (Vocabulary::default(), Bag::default());
        private.add(&Analyzer::new(None), "RATING", 1.0);
        (0..3).for_each(|_| vocabulary.add_private(&private));
        assert_eq!(vocabulary.form(Term::of("rate")), Some("RATING"));
        add(&mut vocabulary, "rates");
        (0..3).for_each(|_| vocabulary.add_private(&private));
        assert_eq!(vocabulary.form(Term::of("rate")), Some("rates"));
    }

    #[test]
    fn a_term_is_shown_in_its_commonest_form_and_goes_with_its_last_document() {
        let mut vocabulary = Vocabulary::default();
        let all = ["RATING", "rates", "rates"].map(|text| add(&mut vocabulary, text));
        assert_eq!(vocabulary.form(Term::of("rate")), Some("rates"));
        all.iter().for_each(|counts| vocabulary.remove(counts));
        assert_eq!(vocabulary.form(Term::of("rate")), None);
    }
}
