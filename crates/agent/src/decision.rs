//! What a policy answers. As JSON, this is the output of `tapwright act --json` and of the page's worker.

mod json;

use serde::{Deserialize, Serialize};
use tapwright_screen::{Dump, Element, Flag, Rect};

use crate::{Action, Rationale, Reply, no_effect};

/// The chosen action, and the ones that came close.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "json::DecisionJson", from = "json::DecisionJson")]
#[non_exhaustive]
pub struct Decision {
    /// The reasoning and the action in MobileRL's reply format, with boxes in 0-999. From a language model it is the
    /// model's own text, in the [`Coordinates`](crate::Coordinates) that it was asked in.
    pub reply: String,
    /// The action, with boxes in pixels.
    pub action: Action,
    /// Where a touch lands: a pixel that reaches its element, which the box's centre may not. In JSON it is
    /// `action.point`.
    pub point: Option<(i32, i32)>,
    /// The label of the element that the action touches.
    pub label: Option<String>,
    /// The reasoning in the closed form that small policies learn, where the policy gives one.
    pub rationale: Option<Rationale>,
    /// The natural logarithm of the action's probability; 0 for a policy without probabilities.
    pub log_probability: f32,
    /// The likeliest actions, best first; empty for a policy without probabilities.
    pub choices: Vec<Choice>,
    /// Set where the policy wants the user's consent first, as before a payment: what to ask.
    pub question: Option<String>,
    /// What the user should know about it, such as what its prompt left out.
    pub warnings: Vec<String>,
    /// Why the action did nothing, or why a touch is held back. A prompt tells the model.
    pub no_effect: Option<String>,
}

/// One action that the policy considered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "json::ChoiceJson", from = "json::ChoiceJson")]
#[non_exhaustive]
pub struct Choice {
    /// The action as the reply would write it.
    pub call: String,
    /// The action, with boxes in pixels.
    pub action: Action,
    /// See [`Decision::point`].
    pub point: Option<(i32, i32)>,
    /// The label of the element that the action touches.
    pub label: Option<String>,
    /// From 0 to 1, summed over the rationales that lead to this action.
    pub probability: f32,
}

impl Decision {
    /// The decision to do `action` on `screen`, for the reason `thought`, which may be empty.
    pub fn new(thought: impl Into<String>, action: Action, screen: &Dump) -> Self {
        let written = action.clone().map_areas(|area| area.to_relative(screen.screen()));
        Self {
            reply: Reply { thought: thought.into(), action: written }.to_string(),
            point: point(&action, screen),
            label: label(&action, screen),
            action,
            rationale: None,
            log_probability: 0.0,
            choices: Vec::new(),
            question: None,
            warnings: Vec::new(),
            no_effect: None,
        }
    }

    /// The decision to do `action` on `screen`, for a reason in the closed form.
    pub fn reasoned(rationale: Rationale, action: Action, screen: &Dump) -> Self {
        let decision = Self::new(rationale.to_string(), action, screen);
        Self { rationale: Some(rationale), ..decision }
    }

    /// Holds a touch back if it names a covered element, since it would press whatever lies on top.
    pub(crate) fn unless_covered(self, screen: &Dump) -> Self {
        let Some(&area) = self.action.touched() else { return self };
        let named = Vec::from_iter(screen.elements().into_iter().filter(|it| it.bounds == area));
        if named.is_empty() || named.iter().any(|it| !it.flags.has(Flag::Covered)) {
            return self;
        }
        let label = named.into_iter().map(|it| it.text).rfind(|text| !text.is_empty());
        Self { point: None, label, no_effect: Some(no_effect::COVERED.to_owned()), ..self }
    }

    /// What a phone is to do: the action, with a touch's box narrowed to its point where that is not the centre. A
    /// touch that is held back is only a note.
    pub fn input(&self) -> Action {
        if let (Some(_), None, Some(why)) = (self.action.touched(), self.point, &self.no_effect) {
            return Action::Note { message: why.clone() };
        }
        self.action.clone().map_areas(|area| match self.point {
            Some(point @ (x, y)) if area.holds(point) && point != area.centre() => Rect::new(x, y, x, y),
            _ => area,
        })
    }
}

impl Choice {
    /// `action` on `screen`, as one of several.
    pub fn new(action: Action, probability: f32, screen: &Dump) -> Self {
        let call = action.clone().map_areas(|area| area.to_relative(screen.screen())).to_string();
        Self { call, point: point(&action, screen), label: label(&action, screen), action, probability }
    }
}

/// A swipe has one only where it must not start at its element's centre.
fn point(action: &Action, screen: &Dump) -> Option<(i32, i32)> {
    match *action {
        Action::Swipe { element: Some(area), .. } => Some(screen.swipe_point(area)).filter(|&it| it != area.centre()),
        _ => action.touched().map(|&area| screen.touch_point(area)),
    }
}

/// The touched element's text; failing that its resource name, or its class.
fn label(action: &Action, screen: &Dump) -> Option<String> {
    let Element { text, name, class, .. } = touched(*action.area()?, screen)?;
    [text, name, class].into_iter().find(|words| !words.is_empty())
}

/// The innermost element with just this box that a touch can reach, or else the control that the touch does reach.
fn touched(area: Rect, screen: &Dump) -> Option<Element> {
    let exact = screen.elements().into_iter().rfind(|it| it.bounds == area && !it.flags.has(Flag::Covered));
    exact.or_else(|| screen.element_at(screen.touch_point(area)).filter(|it| it.flags.has(Flag::Clickable)))
}
