//! Which described app a user's words are about.

use tapwright_agent::Language;

use super::reading::understand;
use crate::described::library::{BUILT_IN, DescribedApp};
use crate::tasks::Template;
use crate::tasks::quotations::quotations;
use crate::tasks::words::words;

/// The template that `text` asks for, and its language. `None` if it names no described app, and is no task of the
/// user's `own` apps either.
pub fn find_task(text: &str, seed: u64, own: &[&'static DescribedApp]) -> Option<Result<(Template, Language), String>> {
    let quoted = quotations(text);
    let mut said = words(text);
    said.retain(|word| quoted.iter().all(|quotation| !quotation.inner.contains(&word.range.start)));
    let is_said = |name: &str| {
        let name = words(name);
        !name.is_empty() && said.windows(name.len()).any(|run| run.iter().zip(&name).all(|(a, b)| a.text == b.text))
    };
    let is_named =
        |app: &&DescribedApp| Language::ALL.into_iter().flat_map(|it| app.spec.name.all(it)).any(|it| is_said(it));
    let mut named = Vec::from_iter(own.iter().copied().filter(is_named));
    if named.is_empty() {
        named.extend(BUILT_IN.iter().filter(|app| app.names().any(is_said)).map(|app| app.app()));
    }
    let read = |&app: &&'static DescribedApp| {
        let understood = understand(app, text, seed)?;
        Ok((app.template(understood.kind).expect("it has that kind"), understood.language))
    };
    let results = Vec::from_iter(if named.is_empty() { own } else { &named }.iter().map(read));
    match Vec::from_iter(results.iter().flatten())[..] {
        [] => results.into_iter().next().filter(|_| !named.is_empty()),
        [&only] => Some(Ok(only)),
        [(one, _), (other, _), ..] => Some(Err(format!("it may be {} or {}; name the app", one.name(), other.name()))),
    }
}
