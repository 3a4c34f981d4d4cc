//! What a policy answers. As JSON, this is the output of `tapwright act --json` and of the page's worker.

mod json;

use tapwright_screen::{Dump, Element, Flag, Rect};

use crate::{Action, Fault, Phone, Rationale, Reply, no_effect};

/// The chosen action, and the ones that came close.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The reasoning and the action in MobileRL's reply format, with boxes in 0-999. From a language model it is the
    /// model's own text, in the form and the [`Coordinates`](crate::Coordinates) that it was asked in.
    pub reply: String,
    /// The action, with boxes in pixels.
    pub action: Action,
    /// Whether Enter follows a `Type` in the same step, which is how UI-TARS submits a text.
    pub presses_enter: bool,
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
#[derive(Clone, Debug, PartialEq)]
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
    /// Below this probability, a policy is [unsure](Self::is_unsure) of its action.
    pub const SURE: f32 = 0.5;

    /// Whether the policy has probabilities, and thinks its best choice more likely wrong than right.
    pub fn is_unsure(&self) -> bool {
        !self.choices.is_empty() && self.log_probability < Self::SURE.ln()
    }

    /// The decision to do `action` on `screen`, for the reason `thought`, which may be empty.
    pub fn new(thought: impl Into<String>, action: Action, screen: &Dump) -> Self {
        let target = Target::of(&action, screen);
        Self::aimed(thought.into(), action, target, screen)
    }

    fn aimed(thought: String, action: Action, Target { point, label, .. }: Target, screen: &Dump) -> Self {
        let written = action.clone().map_areas(|area| area.to_relative(screen.screen()));
        Self {
            reply: Reply { thought, action: written }.to_string(),
            point,
            label,
            action,
            presses_enter: false,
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

    /// Like [`Decision::new`], but holds a touch back if it names a covered element, since it would press whatever
    /// lies on top.
    pub(crate) fn unless_covered(action: Action, screen: &Dump) -> Self {
        let mut target = Target::of(&action, screen);
        let covered = std::mem::take(&mut target.covered);
        let decision = Self::aimed(String::new(), action, target, screen);
        if covered.is_empty() || decision.action.touched().is_none() {
            return decision;
        }
        let label = covered.into_iter().rfind(|text| !text.is_empty());
        Self { point: None, label, no_effect: Some(no_effect::COVERED.to_owned()), ..decision }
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

    /// All that a phone is to do: the [input](Self::input), and Enter if that follows.
    pub fn inputs(&self) -> impl Iterator<Item = Action> + use<> {
        [self.input()].into_iter().chain(self.presses_enter.then_some(Action::Enter))
    }

    /// Gives `phone` the [inputs](Self::inputs).
    pub async fn perform(&self, phone: &mut impl Phone) -> Result<(), Fault> {
        for input in self.inputs() {
            phone.act(&input).await?;
        }
        Ok(())
    }
}

impl Choice {
    /// `action` on `screen`, as one of several.
    pub fn new(action: Action, probability: f32, screen: &Dump) -> Self {
        let call = action.clone().map_areas(|area| area.to_relative(screen.screen())).to_string();
        let Target { point, label, .. } = Target::of(&action, screen);
        Self { call, point, label, action, probability }
    }
}

/// What an action is aimed at.
#[derive(Default)]
struct Target {
    /// A swipe has one only where it must not start at its element's centre.
    point: Option<(i32, i32)>,
    /// Of the innermost element with just this box that a touch can reach, or else of the control that it does reach.
    label: Option<String>,
    /// The texts of the elements with just this box, if all of them are covered.
    covered: Vec<String>,
}

impl Target {
    fn of(action: &Action, screen: &Dump) -> Self {
        let Some(&area) = action.area() else { return Self::default() };
        let mut hit_test = screen.hit_test();
        let touch_point = hit_test.touch_point(area);
        let point = match action {
            Action::Swipe { .. } => Some(hit_test.swipe_point(area)).filter(|&it| it != area.centre()),
            _ => action.touched().and(Some(touch_point)),
        };
        let named = hit_test.elements().iter().filter(|it| it.bounds == area);
        if let Some(reachable) = named.clone().rfind(|it| !it.flags.has(Flag::Covered)) {
            return Self { point, label: label(reachable), covered: Vec::new() };
        }
        let covered = named.map(|it| it.text.clone()).collect();
        let on_top = hit_test.element_at(touch_point).filter(|it| it.flags.has(Flag::Clickable));
        Self { point, label: on_top.and_then(label), covered }
    }
}

/// Its text; failing that its resource name, or its class.
fn label(Element { text, name, class, .. }: &Element) -> Option<String> {
    [text, name, class].into_iter().find(|words| !words.is_empty()).cloned()
}
