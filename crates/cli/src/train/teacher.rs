//! Who proposes the reasoning that `nano` learns.

use std::path::Path;

use anyhow::{Result, ensure};
use tapwright_agent::{Decision, Fault, Policy, Rationale, Reply, Turn};
use tapwright_served::{Served, Settings};

use crate::player::{EpisodePolicy, Player};
use crate::served;

pub fn load(name: &Path, settings: &Settings) -> Result<Player> {
    let Some(endpoint) = served::endpoint(name)? else { return Player::load(name) };
    let address = name.to_string_lossy();
    let has_secret = address.split('#').next().is_some_and(|url| url.contains(['@', '?']));
    ensure!(
        !has_secret,
        "the address is kept in the run's folder, so it may hold no password or query; use OPENAI_API_KEY"
    );
    let mut settings = settings.clone();
    // The candidates of a step should differ.
    settings.temperature.get_or_insert(1.0);
    Ok(Player::Served(Served::new(endpoint, settings)?.into()))
}

/// `nano` reasons in a closed form, so a served teacher is asked to sum its own reasoning up in that.
pub struct Teacher<'a>(pub EpisodePolicy<'a>);

impl Policy for Teacher<'_> {
    fn picture_side(&self) -> Option<u32> {
        self.0.picture_side()
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        let EpisodePolicy::Served(teacher) = self.0 else { return self.0.act(turns).await };
        let mut asked: Vec<Turn> = turns.iter().map(|&turn| turn.clone()).collect();
        asked
            .iter_mut()
            .for_each(|turn| turn.instruction = format!("{}\n\n{}", turn.instruction, Rationale::request()));
        let decisions = teacher.act(&asked.iter().collect::<Vec<_>>()).await?;
        let closed = |(Decision { reply, action, .. }, turn): (Decision, &&Turn)| {
            let dump = &turn.observation.dump;
            match Reply::parse(&reply, dump.screen())
                .ok()
                .and_then(|it| Rationale::find(&it.thought, &turn.instruction))
            {
                Some(rationale) => Decision::reasoned(rationale, action, dump),
                None => Decision::new("", action, dump),
            }
        };
        Ok(decisions.into_iter().zip(turns).map(closed).collect())
    }
}
