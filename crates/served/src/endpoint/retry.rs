//! Asking until there is a reply, or no hope of one.

use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use tapwright_agent::Completion;

use super::Endpoint;
use super::context::Usage;
use super::failure::Failure;
use crate::Error;
use crate::wire::{self, Parameters, Request};

const MOST_RETRIES: usize = 8;
/// Each has cost the whole time limit.
const MOST_TIME_OUTS: usize = 3;
const LONGEST_BACK_OFF: Duration = Duration::from_secs(30);
const MOST_WAITING: Duration = Duration::from_secs(300);

const TOKEN_LIMITS: [&str; 2] = ["max_tokens", "max_completion_tokens"];

pub struct Reply {
    pub completion: Completion,
    pub usage: Usage,
}

pub struct NoReply {
    pub error: Error,
    /// Whether a shorter prompt might get one.
    pub is_too_long: bool,
}

impl Endpoint {
    /// The model's reply. `time_limit` is for each try.
    pub(super) fn reply(&self, request: &Request, time_limit: Duration) -> Result<Reply, NoReply> {
        let mut back_off = ExponentialBuilder::new()
            .with_min_delay(self.first_wait)
            .with_max_delay(LONGEST_BACK_OFF)
            .with_max_times(MOST_RETRIES)
            .with_jitter()
            .build();
        let (mut tries, mut time_outs, mut waited) = (0, 0, Duration::ZERO);
        loop {
            let failure = match self.try_once(request, time_limit) {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let give_up = |preface: &str| {
                let error = self.error(format!("{preface}{}", failure.with_advice()));
                Err(NoReply { error, is_too_long: failure.is_too_long() })
            };
            tries += 1;
            time_outs += usize::from(matches!(failure, Failure::TimedOut(_)));
            let is_absent = matches!(failure, Failure::Unreachable(_)) && !self.shared.has_responded.load(Relaxed);
            if !failure.is_transient() || is_absent {
                return give_up("");
            }
            let asked = if let Failure::Refused { wait: Some(wait), .. } = failure { wait } else { Duration::ZERO };
            let Some(wait) = back_off.next().filter(|_| time_outs < MOST_TIME_OUTS).map(|it| it.max(asked)) else {
                return give_up(&format!("after {tries} tries, "));
            };
            waited = waited.saturating_add(wait);
            if waited > MOST_WAITING {
                return give_up(&format!("another {} s is too long to wait after ", wait.as_secs()));
            }
            (self.listener)(&format!("{self}: {failure}; trying again in {:.1} s", wait.as_secs_f32()));
            std::thread::sleep(wait);
        }
    }

    /// A server's words, short and without secrets.
    pub(crate) fn quote(&self, text: &str) -> String {
        self.shared.connection.secrets.quote(text)
    }

    /// One try, not counting the requests that only show which parameters the model does not take.
    fn try_once(&self, request: &Request, time_limit: Duration) -> Result<Reply, Failure> {
        let (connection, mut sends_limit) = (&self.shared.connection, true);
        loop {
            let mut parameters = self.supported(&request.parameters);
            parameters.retain(|(name, _)| sends_limit || !TOKEN_LIMITS.contains(name));
            let outcome =
                connection.exchange("chat/completions", Some(&request.body(self.model(), &parameters)), time_limit);
            if !matches!(outcome, Err(Failure::Unreachable(_))) {
                self.shared.has_responded.store(true, Relaxed);
            }
            let failure = match outcome {
                Ok(response) => {
                    let said = || self.quote(&response.to_string());
                    // Gateways that have sent their status already report a failure behind them in the body.
                    let strange = || match response.get("error") {
                        Some(_) => Failure::Refused { status: 502, said: said(), wait: None },
                        None => Failure::Unexpected(said()),
                    };
                    let completion = wire::completion(&response).ok_or_else(strange)?;
                    return Ok(Reply { completion, usage: Usage::of(&response) });
                }
                Err(failure) => failure,
            };
            // vLLM and SGLang count the limit against the context. Without one, a reply may fill what is left of it.
            if failure.is_too_long() && parameters.iter().any(|(name, _)| TOKEN_LIMITS.contains(name)) {
                sends_limit = false;
                continue;
            }
            // The loop ends, because a parameter is named only if it was sent, and is then never sent again.
            let Some(name) = failure.unsupported(parameters.iter().map(|(name, _)| *name)) else { return Err(failure) };
            if self.shared.unsupported.lock().unwrap_or_else(PoisonError::into_inner).insert(name) {
                let instead =
                    if name == "max_tokens" { "trying `max_completion_tokens`" } else { "going on without it" };
                (self.listener)(&format!("{self}: the model does not take `{name}`; {instead}"));
            }
        }
    }

    fn supported(&self, wanted: &Parameters) -> Parameters {
        let unsupported = self.shared.unsupported.lock().unwrap_or_else(PoisonError::into_inner);
        let rename =
            |name| if name == "max_tokens" && unsupported.contains(name) { "max_completion_tokens" } else { name };
        let renamed = wanted.iter().map(|(name, value)| (rename(*name), value.clone()));
        renamed.filter(|(name, _)| !unsupported.contains(name)).collect()
    }
}
