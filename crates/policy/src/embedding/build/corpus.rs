//! The texts that the embedding is tuned on.

/// The vocabulary of phone interfaces, on which [`build_embedding`](crate::build_embedding) tunes the word vectors.
#[derive(Default)]
pub struct Corpus {
    /// Controls, and the ways to ask for them.
    pub meanings: Vec<Meaning>,
    /// Instructions with `{}` in place of a label, such as `tap {}`.
    pub frames: Vec<String>,
    /// Other texts whose words must be in the vocabulary.
    pub other_texts: Vec<String>,
}

/// One control, in any number of languages.
pub struct Meaning {
    /// Meanings with the same number appear together, and so must be told apart.
    pub screen: usize,
    /// What apps print on it.
    pub labels: Vec<String>,
    /// What users say when they want it.
    pub requests: Vec<String>,
}
