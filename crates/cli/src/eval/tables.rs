//! What `eval` prints.

use tapwright_agent::Ending;
use tapwright_data::{Metrics, StepEvaluation, StepMetrics};
use tapwright_engine::{EvalReport, OfflineReport};

const BAR_WIDTH: usize = 20;

pub fn of_episodes(report: &EvalReport) -> String {
    let (overall, (unit, rows)) = (&report.evaluation.overall, report.rows());
    let width = rows.keys().map(|name| name.chars().count()).chain([unit.len()]).max().unwrap_or(0);
    let mut lines = vec![format!("{unit:<width$}  episodes  steps  success")];
    lines.extend(rows.iter().map(|(name, Metrics { episodes, mean_steps, success_rate, .. })| {
        let bar = bar(*success_rate);
        format!("{name:<width$}  {episodes:>8}  {mean_steps:>5.1}  {:>6.1}%  {bar}", 100.0 * success_rate)
    }));
    lines.push(format!("\n{}", overall.summary()));
    if report.results.iter().any(|it| it.partial_score.is_some()) {
        lines.push(format!("Mean score {:.3}, with partial credit", overall.mean_score));
    }
    lines.push(report.failures.summary());
    let ending = |(ending, count): (&Ending, &usize)| match ending {
        Ending::Finished => format!("{count} finished"),
        Ending::GaveUp => format!("{count} gave up"),
        Ending::Loop => format!("{count} in a loop"),
        Ending::StepLimit => format!("{count} at the step limit"),
        Ending::Unreadable => format!("{count} on unreadable replies"),
    };
    lines.push(format!("Ended: {}", Vec::from_iter(report.endings.iter().map(ending)).join(", ")));
    lines.extend(report.warnings());
    lines.join("\n")
}

pub fn of_steps(report: &OfflineReport) -> String {
    let OfflineReport { evaluation, damaged, left_out, false_finishes, gave_up, unreadable, .. } = report;
    let StepEvaluation { overall, episodes, episode_accuracy, actions, .. } = evaluation;
    let mut lines = vec![format!("{:<10}  {:>6}  {:>6}  {:>6}", "action", "steps", "kind", "right")];
    lines.extend(actions.iter().map(|(name, StepMetrics { steps, step_accuracy, type_accuracy, .. })| {
        let (kind, right) = (100.0 * type_accuracy, 100.0 * step_accuracy);
        format!("{name:<10}  {steps:>6}  {kind:>5.1}%  {right:>5.1}%  {}", bar(*step_accuracy))
    }));
    let StepMetrics { steps, step_accuracy, confidence_interval: [low, high], type_accuracy, strict_accuracy, .. } =
        *overall;
    let [right, low, high, kind, strict, flawless] =
        [step_accuracy, low, high, type_accuracy, strict_accuracy, *episode_accuracy].map(|share| 100.0 * share);
    lines.push(format!(
        "\nRight in {right:.1}% of {steps} steps (95% interval {low:.1} to {high:.1}); {kind:.1}% of the right kind; \
         {strict:.1}% where touches must land on their element"
    ));
    lines.push(format!("Every step right in {flawless:.1}% of {episodes} episodes"));
    lines.push(format!("False finishes {false_finishes}, giving up {gave_up}"));
    lines.extend(report.calibration_error.map(|error| format!("Calibration error {error:.3}")));
    lines.extend(unreadable.warning());
    if damaged + left_out > 0 {
        lines.push(format!(
            "Not counted: {damaged} damaged episode(s), and {left_out} that failed or have no such step"
        ));
    }
    lines.join("\n")
}

fn bar(share: f64) -> String {
    let filled = (share * BAR_WIDTH as f64).round() as usize;
    "█".repeat(filled) + &"·".repeat(BAR_WIDTH - filled)
}
