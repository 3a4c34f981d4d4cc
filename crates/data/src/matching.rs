//! Scores single steps against a demonstration, by the rules with which MobileRL measured AndroidControl.

use std::collections::BTreeMap;

use serde::Serialize;
use tapwright_agent::{Action, Decision, Step};
use tapwright_screen::{Rect, Size};

use crate::evaluation::interval;

/// Where a touch has no element, another within this share of the screen's width is the same.
const NEAR: f64 = 0.05;

/// How an action compares with the demonstrated one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepOutcome {
    /// The demonstrated action's.
    kind: &'static str,
    is_right_kind: bool,
    is_right: bool,
    is_strictly_right: bool,
}

/// The figures of some steps. Rates are from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StepMetrics {
    /// How many there were.
    pub steps: usize,
    /// The same kind of action, and: the demonstrated point inside the predicted box, the same direction, the same
    /// app, or a text whose words have an F1 above 0.5. A predicted point must lie in the demonstrated box.
    pub step_accuracy: f64,
    /// Wilson's 95% interval for that. It takes the steps of one episode as independent, and so is a little narrow.
    pub confidence_interval: [f64; 2],
    /// The same kind of action, whatever else it has.
    pub type_accuracy: f64,
    /// As `step_accuracy`, but a touch must also land in the demonstrated box. A box as large as the screen holds
    /// every point, and passes only the other.
    pub strict_accuracy: f64,
}

/// As JSON, this is the output of `tapwright eval --data DIR --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StepEvaluation {
    /// Of all steps.
    #[serde(flatten)]
    pub overall: StepMetrics,
    /// How many the steps came from.
    pub episodes: usize,
    /// The share of them in which every step is right.
    pub episode_accuracy: f64,
    /// By the kind of the demonstrated action.
    pub actions: BTreeMap<&'static str, StepMetrics>,
}

impl StepOutcome {
    /// `predicted`, on the screen of `shown`.
    pub fn of(predicted: &Action, shown: &Step) -> Self {
        Self::of_decision(&Decision::new("", predicted.clone(), &shown.observation.dump), shown)
    }

    /// The same for a decision, whose touch lands on its [`Decision::point`].
    pub fn of_decision(Decision { action: predicted, point, .. }: &Decision, shown: &Step) -> Self {
        let (right, screen) = (&shown.decision.action, shown.observation.dump.screen());
        let (is_right, lands) = match (predicted, right) {
            (Action::Tap { element }, Action::Tap { element: target })
            | (Action::LongPress { element }, Action::LongPress { element: target })
            | (Action::DoubleTap { element }, Action::DoubleTap { element: target }) => {
                let lands = hits(point.unwrap_or(element.centre()), *target, screen);
                let touched = shown.point.or(shown.decision.point).unwrap_or(target.centre());
                (if is_point(*element) { lands } else { element.holds(touched) }, lands)
            }
            (Action::Type { text }, Action::Type { text: wanted }) => (f1(text, wanted) > 0.5, true),
            (Action::Launch { app }, Action::Launch { app: wanted }) => (words(app) == words(wanted), true),
            _ => (kind(predicted) == kind(right) && predicted.direction() == right.direction(), true),
        };
        let is_right_kind = kind(predicted) == kind(right);
        Self { kind: kind(right), is_right_kind, is_right, is_strictly_right: is_right && lands }
    }

    /// Whether it counts for [`StepMetrics::step_accuracy`].
    pub fn is_right(&self) -> bool {
        self.is_right
    }

    /// Whether it counts for [`StepMetrics::strict_accuracy`].
    pub fn is_strictly_right(&self) -> bool {
        self.is_strictly_right
    }

    /// Why it is not right, if it is not.
    pub fn cause(&self) -> Option<&'static str> {
        (!self.is_right).then_some(match self.kind {
            _ if !self.is_right_kind => "another kind of action",
            "Type" => "another text",
            "Launch" => "another app",
            "Swipe" => "another direction",
            _ => "another place",
        })
    }
}

impl StepEvaluation {
    /// Adds up the outcomes of each episode.
    pub fn of(episodes: &[Vec<StepOutcome>]) -> Self {
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        episodes.iter().flatten().for_each(|outcome| by_kind.entry(outcome.kind).or_default().push(*outcome));
        let scored = || episodes.iter().filter(|steps| !steps.is_empty());
        let flawless = scored().filter(|steps| steps.iter().all(|step| step.is_right)).count();
        Self {
            overall: StepMetrics::of(&episodes.concat()),
            episodes: scored().count(),
            episode_accuracy: flawless as f64 / scored().count().max(1) as f64,
            actions: by_kind.into_iter().map(|(kind, outcomes)| (kind, StepMetrics::of(&outcomes))).collect(),
        }
    }
}

impl StepMetrics {
    fn of(outcomes: &[StepOutcome]) -> Self {
        let count = |holds: fn(&StepOutcome) -> bool| outcomes.iter().filter(|it| holds(it)).count();
        let share = |count: usize| count as f64 / outcomes.len().max(1) as f64;
        Self {
            steps: outcomes.len(),
            step_accuracy: share(count(|it| it.is_right)),
            confidence_interval: interval(count(|it| it.is_right), outcomes.len()),
            type_accuracy: share(count(|it| it.is_right_kind)),
            strict_accuracy: share(count(|it| it.is_strictly_right)),
        }
    }
}

/// Both forms of a swipe are one kind.
pub fn kind(action: &Action) -> &'static str {
    match action {
        Action::Tap { .. } => "Tap",
        Action::LongPress { .. } => "Long Press",
        Action::DoubleTap { .. } => "Double Tap",
        Action::Type { .. } => "Type",
        Action::Swipe { .. } | Action::SwipeBetween { .. } => "Swipe",
        Action::Launch { .. } => "Launch",
        Action::Back => "Back",
        Action::Home => "Home",
        Action::Enter => "Enter",
        Action::Wait => "Wait",
        Action::Finish { .. } => "Finish",
        Action::TakeOver { .. } => "Take Over",
        Action::Note { .. } => "Note",
        _ => "Unreadable",
    }
}

fn is_point(area: Rect) -> bool {
    area.area() <= 1
}

fn hits((x, y): (i32, i32), target: Rect, screen: Size) -> bool {
    let (target_x, target_y) = target.centre();
    let distance = f64::from(x.abs_diff(target_x)).hypot(y.abs_diff(target_y).into());
    if is_point(target) { distance <= NEAR * f64::from(screen.width) } else { target.holds((x, y)) }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_lowercase).collect()
}

fn f1(predicted: &str, wanted: &str) -> f64 {
    let (predicted, wanted) = (words(predicted), words(wanted));
    let mut unmatched = BTreeMap::<&str, usize>::new();
    wanted.iter().for_each(|word| *unmatched.entry(word).or_default() += 1);
    let takes_one =
        |word: &&String| unmatched.get_mut(word.as_str()).filter(|left| **left > 0).map(|it| *it -= 1).is_some();
    match (predicted.iter().filter(takes_one).count(), predicted.len() + wanted.len()) {
        (_, 0) => 1.0,
        (common, all) => 2.0 * common as f64 / all as f64,
    }
}

#[cfg(test)]
mod tests {
    use tapwright_agent::{Direction, Distance, Observation};
    use tapwright_screen::Dump;

    use super::*;

    fn outcome(predicted: Action, shown: Action, point: Option<(i32, i32)>) -> StepOutcome {
        let dump = Dump::parse(r#"<hierarchy><node text="A" bounds="[0,0][1000,2000]"/></hierarchy>"#).unwrap();
        let mut step = Step::new(Observation::new(dump.clone(), None), Decision::new("", shown, &dump));
        step.point = point;
        StepOutcome::of(&predicted, &step)
    }

    fn tap([left, top, right, bottom]: [i32; 4]) -> Action {
        Action::Tap { element: Rect::new(left, top, right, bottom) }
    }

    #[test]
    fn a_box_must_hold_the_true_point_and_a_point_must_be_in_the_true_box() {
        let (row, spot) = ([0, 100, 1000, 200], [900, 150, 900, 150]);
        for (predicted, shown, expected) in [
            (row, row, (true, true)),
            ([850, 120, 950, 180], row, (true, true)),
            ([0, 100, 300, 200], row, (false, false)),
            ([0, 0, 1000, 2000], row, (true, false)),
            ([20, 150, 20, 150], row, (true, true)),
            ([20, 250, 20, 250], row, (false, false)),
            ([870, 190, 870, 190], spot, (true, true)),
            ([870, 191, 870, 191], spot, (false, false)),
        ] {
            let outcome = outcome(tap(predicted), tap(shown), Some((900, 150)));
            assert_eq!((outcome.is_right, outcome.is_strictly_right), expected, "{predicted:?} on {shown:?}");
        }
    }

    #[test]
    fn a_touch_lands_on_its_decisions_point() {
        let dump = Dump::parse(r#"<hierarchy><node text="A" bounds="[0,0][1000,2000]"/></hierarchy>"#).unwrap();
        let shown = Step::new(Observation::new(dump.clone(), None), Decision::new("", tap([0, 0, 300, 100]), &dump));
        let mut predicted = Decision::new("", tap([0, 0, 1000, 100]), &dump);
        assert!(!StepOutcome::of_decision(&predicted, &shown).is_strictly_right());
        predicted.point = Some((200, 50));
        assert!(StepOutcome::of_decision(&predicted, &shown).is_strictly_right());
    }

    #[test]
    fn other_actions_match_by_direction_app_and_words() {
        let typed = |text: &str| Action::Type { text: text.into() };
        let launch = |app: &str| Action::Launch { app: app.into() };
        let swipe = |direction| Action::Swipe { direction, distance: Distance::Long, element: None };
        let upwards = Action::SwipeBetween { start: Rect::new(5, 900, 5, 900), end: Rect::new(50, 100, 50, 100) };
        for (predicted, shown, is_right) in [
            (typed("Red  SHOES"), typed("red shoes size 9"), true),
            // 2 × 1 / (2 + 2) is not above 0.5.
            (typed("red boots"), typed("red shoes"), false),
            (typed("a a a"), typed("a b"), false),
            (typed(""), typed(" "), true),
            (launch("google maps "), launch("Google Maps"), true),
            (launch("Maps"), launch("Google Maps"), false),
            (upwards.clone(), swipe(Direction::Up), true),
            (upwards, swipe(Direction::Down), false),
            (Action::Back, Action::Home, false),
            (Action::LongPress { element: Rect::new(0, 0, 9, 9) }, tap([0, 0, 9, 9]), false),
            (Action::Finish { message: Some("Done".into()) }, Action::Finish { message: None }, true),
        ] {
            assert_eq!(outcome(predicted.clone(), shown.clone(), None).is_right, is_right, "{predicted:?} {shown:?}");
        }
    }

    #[test]
    fn figures_are_by_step_by_kind_and_by_episode() {
        let (right, wrong_kind) =
            (outcome(Action::Back, Action::Back, None), outcome(Action::Home, Action::Back, None));
        let missed = outcome(tap([0, 0, 9, 9]), tap([50, 50, 90, 90]), None);
        let scores = StepEvaluation::of(&[vec![right], vec![right, wrong_kind, missed], vec![]]);
        assert_eq!((scores.overall.steps, scores.overall.step_accuracy, scores.overall.type_accuracy), (4, 0.5, 0.75));
        assert_eq!((scores.episodes, scores.episode_accuracy, scores.actions["Back"].steps), (2, 0.5, 3));
    }
}
