//! All that the network reads of a turn. A trainer stores this for each step.

use std::hash::{DefaultHasher, Hash, Hasher};

use half::f16;
use half::slice::HalfFloatSliceExt;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::layout::RELATIONS;
use crate::nano::sizes::Sizes;

#[derive(Clone, Serialize, Deserialize)]
pub struct PromptFeatures {
    /// `[global features]`
    #[serde(rename = "situation")]
    pub global: F16Vec,
    /// `[word_count, word features]`
    pub words: F16Vec,
    /// `[items, item features]`: the elements, then the apps, then the rest.
    pub items: F16Vec,
    /// `[items, WORD_SCORES, word_count]`
    pub by_word: F16Vec,
    /// For each item.
    pub neighbours: Vec<[Option<u16>; RELATIONS]>,
    /// For each element.
    #[serde(rename = "roles")]
    pub affordances: Vec<Affordances>,
    pub word_count: usize,
    pub app_count: usize,
    /// That of the network, whose other sizes are the lengths of the rows above.
    #[serde(default = "first_symbol_count")]
    pub symbol_count: usize,
    #[serde(rename = "has_picture")]
    pub has_image: bool,
    /// Equal for equal features, so that the network encodes those once.
    pub fingerprint: u64,
}

fn first_symbol_count() -> usize {
    Sizes::FIRST.symbols
}

/// What an answer may do with an element.
#[derive(Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Affordances {
    pub takes_touch: bool,
    pub has_text: bool,
    /// Steps that the first release stored lack it.
    #[serde(default)]
    pub has_value: bool,
    pub scrolls: bool,
}

impl PromptFeatures {
    pub fn item_count(&self) -> usize {
        self.neighbours.len()
    }

    /// The number of input tokens: the global one, the words and the items.
    pub fn len(&self) -> usize {
        1 + self.word_count + self.item_count()
    }

    pub(super) fn with_fingerprint(self) -> Self {
        let mut hasher = DefaultHasher::new();
        for numbers in [&self.global, &self.words, &self.items, &self.by_word] {
            numbers.0.reinterpret_cast().hash(&mut hasher);
        }
        (&self.neighbours, &self.affordances, self.app_count, self.has_image).hash(&mut hasher);
        Self { fingerprint: hasher.finish(), ..self }
    }
}

/// Numbers at half precision, since stored steps are most of a trainer's memory.
#[derive(Clone)]
pub struct F16Vec(Vec<f16>);

impl F16Vec {
    pub fn new(values: &[f32]) -> Self {
        let mut rounded = vec![f16::ZERO; values.len()];
        rounded.convert_from_f32_slice(values);
        Self(rounded)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn to_vec(&self) -> Vec<f32> {
        self.0.to_f32_vec()
    }

    pub fn append_to(&self, values: &mut Vec<f32>) {
        let start = values.len();
        values.resize(start + self.0.len(), 0.0);
        self.0.convert_to_f32_slice(&mut values[start..]);
    }
}

impl Serialize for F16Vec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.iter().map(|half| half.to_le_bytes()).collect::<Vec<_>>().as_flattened())
    }
}

impl<'de> Deserialize<'de> for F16Vec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = serde_bytes::ByteBuf::deserialize(deserializer)?;
        Ok(Self(bytes.as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes)).collect()))
    }
}
