//! A policy that the caller implements.

use std::fmt;
use std::sync::Arc;

use tapwright_agent::{Decision, Fault, Policy, Turn};
use tapwright_data::Provenance;

use crate::error::{IMAGE_SIDES, UsageError, check_range};
use crate::gym::View;
use crate::provenance;

type Reply = dyn Fn(&Turn) -> Result<String, Fault> + Send + Sync;

/// A function that answers each turn with a model's reply, as text.
#[derive(Clone)]
pub struct CustomPolicy {
    view: View,
    image_side: Option<u32>,
    reply: Arc<Reply>,
}

impl fmt::Debug for CustomPolicy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("CustomPolicy").field("view", &self.view).finish_non_exhaustive()
    }
}

impl CustomPolicy {
    /// The replies are read as `view` asks for them. Turns have screenshots unless its prompt is text only, and
    /// `image_side` replaces the prompt's size for those.
    pub fn new(
        view: View,
        image_side: Option<u32>,
        reply: impl Fn(&Turn) -> Result<String, Fault> + Send + Sync + 'static,
    ) -> Result<Self, UsageError> {
        check_range("image_side", image_side, IMAGE_SIDES)?;
        let image_side = view.prompt.image_side().map(|side| image_side.unwrap_or(side));
        Ok(Self { view, image_side, reply: Arc::new(reply) })
    }

    /// Nothing is known of the function itself, so its `name` stands for it.
    pub(crate) fn provenance(&self, name: String) -> Provenance {
        let View { prompt, format } = &self.view;
        provenance::of([
            ("policy", "custom".into()),
            ("name", name.into()),
            ("--profile", prompt.profile.name().into()),
            ("--coordinates", prompt.coordinates().to_string().into()),
            ("--system-prompt", prompt.system.as_deref().map(provenance::hash_of_text).into()),
            ("--max-pixels", prompt.max_pixels.into()),
            ("format", format.map(|it| it.name()).into()),
            ("image side", self.image_side.into()),
        ])
    }
}

impl Policy for CustomPolicy {
    fn image_side(&self) -> Option<u32> {
        self.image_side
    }

    fn screenshots(&self) -> usize {
        self.view.prompt.profile.screenshots()
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        let decide = |turn: &&Turn| {
            let decision = self.view.decision(&(self.reply)(turn)?, &turn.observation);
            decision.map_err(|error| Fault::Policy(error.to_string()))
        };
        turns.iter().map(decide).collect()
    }
}
