//! An evaluation's `report.html`: its figures, and its failures by the kind of their cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use maud::{Markup, html};
use rayon::prelude::*;
use tapwright_agent::{CauseKind, Episode};

use super::{SampleEpisode, document, shortened};
use crate::{FailureCounts, Metrics, Provenance};

const TITLE: &str = "Tapwright evaluation report";
/// For each kind of cause.
const MOST_PICTURED: usize = 4;
const MOST_LISTED: usize = 100;
/// Of all pictured failures together.
const MOST_PICTURED_BYTES: usize = 8 << 20;
const MOST_ROWS: usize = 300;
const MOST_CHANGES: usize = 10;

/// What the page shows. Its size has a bound, however many episodes there are.
pub struct EvaluationPage<'a> {
    /// Of all episodes.
    pub overall: &'a Metrics,
    /// What the rows of the table are, such as `template`, and the figures of each.
    pub rows: (&'a str, &'a BTreeMap<String, Metrics>),
    /// How they went wrong.
    pub counts: &'a FailureCounts,
    /// What the figures must not be read without.
    pub warnings: Vec<String>,
    /// The evaluation's settings.
    pub provenance: &'a Provenance,
    /// Every episode that failed.
    pub failures: Vec<Failure<'a>>,
}

/// An episode that failed.
pub struct Failure<'a> {
    /// The name of its file, which lies beside the page.
    pub file: String,
    /// The name of its task's template.
    pub template: &'a str,
    /// What it is grouped under.
    pub kind: CauseKind,
    /// In words, where it is known.
    pub cause: Option<&'a str>,
}

/// The failures of one kind. The first of them are `pictured`, unless their files cannot be read.
struct Group<'a> {
    kind: CauseKind,
    failures: Vec<&'a Failure<'a>>,
    pictured: BTreeMap<usize, Markup>,
}

impl EvaluationPage<'_> {
    /// Whether a file that begins with `start` is such a page.
    pub fn is_one(start: &[u8]) -> bool {
        String::from_utf8_lossy(start).contains(&format!("<title>{TITLE}</title>"))
    }

    /// `read` gives the episode of a [`Failure::file`]. It is only called for the few that are pictured.
    pub fn html(&self, read: impl Fn(&str) -> Option<Episode> + Sync) -> String {
        let groups = self.groups(read);
        let body = html! {
            h1 { "Evaluation report" }
            p { b { (self.overall.summary()) } br; (self.counts.summary()) }
            @for warning in &self.warnings { p { (shortened(warning)) } }
            @if groups.is_empty() { p { "No episode failed." } } @else {
                table {
                    tr { th { "Cause" } th { "Failures" } th { "Share of failures" } }
                    @for (at, Group { kind, failures, .. }) in groups.iter().enumerate() {
                        tr {
                            th scope="row" { a href={ "#cause-" (at) } { (kind.title()) } }
                            td { (failures.len()) }
                            td { (share(failures.len() as f64 / self.failures.len() as f64)) }
                        }
                    }
                }
            }
            (self.table())
            details {
                summary { "Settings" }
                table {
                    @for (name, value) in self.provenance {
                        tr { th scope="row" { (name) } td { (shortened(value.as_str().unwrap_or(&value.to_string()))) } }
                    }
                }
            }
            @for (at, group) in groups.iter().enumerate() {
                h2 id={ "cause-" (at) } { (group.kind.title()) " (" (group.failures.len()) ")" }
                (group.html())
            }
        };
        document(TITLE, include_str!("evaluation.css"), &body)
    }

    /// The largest first.
    fn groups(&self, read: impl Fn(&str) -> Option<Episode> + Sync) -> Vec<Group<'_>> {
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        self.failures.iter().for_each(|failure| by_kind.entry(failure.kind).or_default().push(failure));
        let mut groups = Vec::from_iter(by_kind.into_iter().map(|(kind, mut failures)| {
            // One of each template comes first, so that the pictures differ.
            let mut seen = HashSet::new();
            failures.sort_by_cached_key(|failure| !seen.insert(failure.template));
            Group { kind, failures, pictured: BTreeMap::new() }
        }));
        groups.sort_by_key(|group| Reverse(group.failures.len()));

        // Round by round, so that every kind has its share of the room.
        let mut room = MOST_PICTURED_BYTES;
        for at in 0..MOST_PICTURED {
            let picture = |group: &Group| group.failures.get(at).and_then(|it| Some(pictured(it, &read(&it.file)?)));
            let round: Vec<_> = groups.par_iter().map(picture).collect();
            for (group, markup) in groups.iter_mut().zip(round) {
                if let Some(markup) = markup.filter(|it| it.0.len() <= room) {
                    room -= markup.0.len();
                    group.pictured.insert(at, markup);
                }
            }
        }
        groups
    }

    fn table(&self) -> Markup {
        let (unit, mut rows) = (self.rows.0, Vec::from_iter(self.rows.1));
        rows.sort_by(|a, b| a.1.success_rate.total_cmp(&b.1.success_rate));
        html! {
            details {
                summary { "Success by " (unit) ", the lowest first" }
                table {
                    tr { th { "Name" } th { "Episodes" } th { "Steps" } th { "Success" } }
                    @for (name, Metrics { episodes, mean_steps, success_rate, .. }) in rows.iter().take(MOST_ROWS) {
                        tr {
                            th scope="row" { (name) }
                            td { (episodes) }
                            td { (format!("{mean_steps:.1}")) }
                            td { (share(*success_rate)) }
                        }
                    }
                }
                (left_out(rows.len().saturating_sub(MOST_ROWS)))
            }
        }
    }
}

impl Group<'_> {
    fn html(&self) -> Markup {
        let rest = Vec::from_iter(self.failures.iter().enumerate().filter(|(at, _)| !self.pictured.contains_key(at)));
        html! {
            @for markup in self.pictured.values() { (markup) }
            @if !rest.is_empty() {
                details {
                    summary { (rest.len()) " more" }
                    table {
                        tr { th { "Episode" } th { "Cause" } }
                        @for (_, failure) in rest.iter().take(MOST_LISTED) {
                            tr { th scope="row" { (failure.file) } td { (shortened(failure.cause.unwrap_or_default())) } }
                        }
                    }
                    (left_out(rest.len().saturating_sub(MOST_LISTED)))
                }
            }
        }
    }
}

fn pictured(failure: &Failure, episode: &Episode) -> Markup {
    html! {
        section.failure {
            h3 { (shortened(&episode.instruction)) }
            p.muted { (failure.file) ", " (episode.steps.len()) @if episode.steps.len() == 1 { " step" } @else { " steps" } }
            @if let Some(cause) = failure.cause { p { b { "Cause: " } (shortened(cause)) } }
            @if !episode.changes.is_empty() {
                p { b { "Changes:" } }
                ul { @for change in episode.changes.iter().take(MOST_CHANGES) { li { (shortened(change)) } } }
                (left_out(episode.changes.len().saturating_sub(MOST_CHANGES)))
            }
            (SampleEpisode::new(episode).steps())
        }
    }
}

fn share(share: f64) -> Markup {
    let percent = format!("{:.1}%", 100.0 * share);
    html! { meter value=(format!("{share:.3}")) aria-label=(percent) {} " " (percent) }
}

fn left_out(count: usize) -> Markup {
    html! { @if count > 0 { p.muted { (count) " more are not shown." } } }
}

#[cfg(test)]
mod tests {
    use tapwright_agent::{Action, Decision, Observation, Screenshot, Step};
    use tapwright_screen::{Dump, Size};

    use super::*;
    use crate::Evaluation;

    #[test]
    fn text_is_escaped_and_the_size_is_bounded() {
        let text = "<script>".repeat(1000);
        // Noise, which PNG cannot shrink.
        let noise =
            std::iter::successors(Some(1_u32), |it| Some(it.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
        let pixels = noise.map(|it| (it >> 24) as u8).take(3 * 180 * 400).collect();
        let dump = Dump::parse(r#"<hierarchy><node bounds="[0,0][180,400]"/></hierarchy>"#).unwrap();
        let screen = Observation::new(dump, Screenshot::from_rgb(Size { width: 180, height: 400 }, pixels));
        let step = Step::new(screen.clone(), Decision::new(&text, Action::Back, &screen.dump));
        let mut episode = Episode::new(&text, vec![step; 50], screen);
        episode.changes = vec![text.clone(); 50];

        let overall = Evaluation::of(&[]).overall;
        let failure =
            |at| Failure { file: format!("<script>{at}"), template: "a", kind: CauseKind::Loop, cause: Some(&text) };
        let page = EvaluationPage {
            overall: &overall,
            rows: ("template", &(0..5000).map(|at| (format!("<script>{at}"), overall.clone())).collect()),
            counts: &FailureCounts::default(),
            warnings: vec![text.clone()],
            provenance: &Provenance::from_iter([("<script>".to_owned(), text.as_str().into())]),
            failures: (0..5000).map(failure).collect(),
        };
        let html = page.html(|_| Some(episode.clone()));
        assert!(
            !html.contains("<script") && html.contains("Step 50") && EvaluationPage::is_one(&html.as_bytes()[..500])
        );
        assert!((MOST_PICTURED_BYTES / 4..MOST_PICTURED_BYTES + (1 << 20)).contains(&html.len()), "{}", html.len());
    }
}
