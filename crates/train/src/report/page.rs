//! The layout of the report.

use maud::{Markup, html};
use tapwright_data::report::{SampleEpisode, document};

use super::chart::{Series, chart};
use super::curriculum;
use crate::metrics::{Event, IterationMetrics, Record};
use crate::stage::Stage;

pub fn page(records: &[Record], episodes: &[SampleEpisode], settings: &str) -> String {
    let body = html! {
        h1 { "Training report" }
        (overview(records))
        details { summary { "Settings" } pre { (settings) } }
        (sft_section(records))
        (rl_section(records))
        (curriculum::table(records))
        @if !episodes.is_empty() {
            h2 { "Sample episodes" }
            p { "From the latest validation. A frame marks where each action touches." }
            @for episode in episodes { (episode.html()) }
        }
    };
    document("Tapwright training report", include_str!("style.css"), &body)
}

fn overview(records: &[Record]) -> Markup {
    let mut started = 0.0;
    let row = |records: &[Record]| {
        let last = &records[records.len() - 1];
        let minutes = (last.seconds - std::mem::replace(&mut started, last.seconds)) / 60.0;
        let validation = records.iter().rev().find_map(|record| match record.event {
            Event::Validation { success, mean_steps, episodes, .. } => Some((100.0 * success, mean_steps, episodes)),
            _ => None,
        });
        html! { tr {
            th scope="row" { (title(last.stage)) }
            td { (if matches!(last.event, Event::Finished) { "finished" } else { "not finished" }) }
            td { (format!("{minutes:.1}")) }
            @match validation {
                Some((success, steps, episodes)) => { td { (format!("{success:.1}% of {episodes}")) } td { (format!("{steps:.1}")) } }
                None => { td { "–" } td { "–" } }
            }
        } }
    };
    html! { table {
        tr { th { "Stage" } th { "State" } th { "Minutes" } th { "Success on validation seeds" } th { "Steps" } }
        @for row in records.chunk_by(|a, b| a.stage == b.stage).map(row) { (row) }
    } }
}

fn title(stage: Stage) -> &'static str {
    ["Reasoning-free SFT", "Reasoning SFT", "AdaGRPO"][stage as usize]
}

fn sft_section(records: &[Record]) -> Markup {
    let loss_chart = |stage: Stage| {
        // Each round counts its updates from 0.
        let (mut before, mut now, mut training, mut held_out) = (0, 0, Vec::new(), Vec::new());
        for record in records.iter().filter(|record| record.stage == stage) {
            match record.event {
                Event::Examples { .. } => before = now,
                Event::Updates { update, action_loss, .. } => {
                    now = before + update;
                    training.push((now as f64, action_loss));
                }
                Event::HeldOut { update, action_loss, .. } => held_out.push(((before + update) as f64, action_loss)),
                _ => {}
            }
        }
        let series = [Series { name: "training", points: training }, Series { name: "held out", points: held_out }];
        chart(&format!("{}: action loss", title(stage)), "update", &series)
    };
    let rounds = records.iter().filter(|record| matches!(record.event, Event::Candidates { .. }));
    html! { @if records.iter().any(|record| record.stage != Stage::Rl) {
        h2 { "Supervised stages" }
        div.charts { (loss_chart(Stage::Sft)) (loss_chart(Stage::Reason)) }
        @for summary in rounds.filter_map(|record| record.event.summary()) { p { "Reasoning, " (summary) "." } }
    } }
}

fn rl_section(records: &[Record]) -> Markup {
    let events = || records.iter().filter(|record| record.stage == Stage::Rl).map(|record| &record.event);
    let iterations: Vec<&IterationMetrics> =
        events().filter_map(|event| if let Event::Iteration(it) = event { Some(it) } else { None }).collect();
    let series = |name, value: &dyn Fn(&IterationMetrics) -> Option<f64>| Series {
        name,
        points: iterations.iter().filter_map(|it| Some((it.iteration as f64, value(it)?))).collect(),
    };
    let count_series = |name, count: fn(&IterationMetrics) -> usize| series(name, &|it| Some(count(it) as f64));
    let validation_series = |value: fn(f64, f64) -> f64| {
        let point = |event: &Event| match *event {
            Event::Validation { iteration, success, mean_steps, .. } => {
                Some((iteration as f64, value(success, mean_steps)))
            }
            _ => None,
        };
        Series { name: "validation", points: events().filter_map(point).collect() }
    };
    let total = |count: fn(&IterationMetrics) -> usize| iterations.iter().map(|it| count(it)).sum::<usize>();
    let charts = [
        (
            "Success, %",
            vec![series("rollouts", &|it| Some(100.0 * it.success)), validation_series(|success, _| 100.0 * success)],
        ),
        (
            "Episode length, steps",
            vec![series("rollouts", &|it| Some(it.mean_steps)), validation_series(|_, steps| steps)],
        ),
        ("Entropy, nats a token", vec![series("", &|it| Some(it.entropy))]),
        ("KL from the reference", vec![series("", &|it| it.kl)]),
        ("Replay buffer", vec![count_series("held", |it| it.buffer), count_series("replayed", |it| it.replayed)]),
        (
            "Batch",
            vec![
                count_series("positive", |it| it.positives),
                count_series("negative", |it| it.negatives),
                count_series("pruned", |it| it.pruned),
            ],
        ),
    ];
    html! { @if !iterations.is_empty() {
        h2 { (title(Stage::Rl)) }
        div.charts { @for (title, series) in &charts { (chart(title, "iteration", series)) } }
        table {
            @for (what, count) in [
                ("Episodes played", total(|it| it.episodes)),
                ("Groups with equal rewards, left out", total(|it| it.zero_variance_groups)),
                ("Batches without a positive, skipped", total(|it| it.no_positive.into())),
                ("Updates with a loss that was not finite, skipped", total(|it| it.skipped_updates)),
                ("Episodes cut short by a phone's fault", total(|it| it.faults)),
                ("Times that the task pool ran empty", events().filter(|it| matches!(it, Event::PoolEmpty { .. })).count()),
            ] { tr { th scope="row" { (what) } td { (count) } } }
        }
    } }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tapwright_agent::{Action, Decision, Episode, Observation, Step};
    use tapwright_screen::Dump;

    use super::*;

    #[test]
    fn a_task_a_reply_and_the_settings_stay_text() {
        let text = r#""></pre><script>alert(1)</script>"#;
        let screen = Observation::new(
            Dump::parse(r#"<hierarchy><node text="a" bounds="[0,0][9,9]"/></hierarchy>"#).unwrap(),
            None,
        );
        let mut step = Step::new(screen.clone(), Decision::new("", Action::Back, &screen.dump));
        step.decision.reply = text.to_owned();
        let tasks = json!({text: {"success": 1.0, "state": "active", "weight": 1.0}});
        let epoch = json!({"stage": "rl", "seconds": 1.0, "event": "epoch", "epoch": 1, "tasks": tasks});
        let page = page(
            &[serde_json::from_value(epoch).unwrap()],
            &[SampleEpisode::new(&Episode::new(text, vec![step], screen))],
            text,
        );
        assert!(!page.contains("<script"));
        assert_eq!(page.matches("&lt;script&gt;alert(1)").count(), 4);
    }
}
