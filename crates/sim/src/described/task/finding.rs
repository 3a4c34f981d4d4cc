//! Which described app a user's words are about.

use std::cmp::Reverse;

use tapwright_agent::Language;

use super::reading::{Cause, Refusal, understand};
use crate::described::library::{BUILT_IN, DescribedApp};
use crate::tasks::Template;
use crate::tasks::quotations::quotations;
use crate::tasks::words::words;

/// Those of the user's `own` apps that `text` names outside quotes, or else the built-in ones.
pub fn named_apps(text: &str, own: &[&'static DescribedApp]) -> Vec<&'static DescribedApp> {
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
    named
}

/// The template of one of `apps` that `text` asks for, and its language. `None` if there are no apps.
pub fn find_task(
    text: &str,
    seed: u64,
    apps: &[&'static DescribedApp],
) -> Option<Result<(Template, Language), Refusal>> {
    let (mut found, mut refusals) = (Vec::new(), Vec::new());
    for &app in apps {
        match understand(app, text, seed) {
            Ok(understood) => {
                found.push((app.template(understood.kind).expect("it has that kind"), understood.language))
            }
            Err(refusal) => refusals.push(refusal),
        }
    }
    let refusal = refusals.into_iter().min_by_key(|it| Reverse(it.cause));
    match found[..] {
        [(one, _), (other, _), ..] => Some(Err(Refusal::either(one, other))),
        [only] if refusal.as_ref().is_none_or(|it| it.cause != Cause::NoSingleTask) => Some(Ok(only)),
        _ => refusal.map(Err),
    }
}
