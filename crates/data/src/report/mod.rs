//! Reports as self-contained HTML pages without scripts. `maud` escapes all text.

mod evaluation;
mod sample_episode;

pub use evaluation::{EvaluationPage, Failure};
use maud::{DOCTYPE, Markup, PreEscaped, html};
pub use sample_episode::SampleEpisode;

/// A whole page. `style` goes over what all reports share.
pub fn document(title: &str, style: &'static str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("style.css"))) (PreEscaped(style)) }
            }
            body { main { (body) } }
        }
    };
    page.into_string()
}

/// A model's text has no limit of its own.
fn shortened(text: &str) -> String {
    const MOST_CHARACTERS: usize = 600;
    text.char_indices().nth(MOST_CHARACTERS).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
