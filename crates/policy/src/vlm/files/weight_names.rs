//! The names of an architecture's tensors, as far as the shared code needs to know them.

pub struct WeightNames {
    /// The prefix of the language model's `layers`, `embed_tokens` and `norm`.
    pub language_model: &'static str,
    /// The prefixes that `transformers` has renamed, as `(legacy, current)`. A file or an adapter may use either.
    pub renamed: &'static [(&'static str, &'static str)],
}

impl WeightNames {
    /// A stored tensor's name as `transformers` has it today, without the prefix that PEFT adds.
    pub fn current(&self, name: &str) -> String {
        let name = name.strip_prefix("base_model.model.").unwrap_or(name);
        replace_prefix(name, self.renamed.iter().copied())
    }

    /// The name that a layer had before it was renamed.
    pub fn legacy(&self, name: &str) -> String {
        replace_prefix(name, self.renamed.iter().map(|&(legacy, current)| (current, legacy)))
    }
}

fn replace_prefix<'a>(name: &str, mut prefixes: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    prefixes.find_map(|(from, to)| Some(format!("{to}{}", name.strip_prefix(from)?))).unwrap_or_else(|| name.to_owned())
}
