//! A quick look at whether an endpoint will work.

use std::time::Duration;

use serde_json::json;
use tapwright_agent::{Message, Role};

use super::Endpoint;
use super::failure::Failure;
use crate::Error;
use crate::wire::{self, Request};

const TIME_LIMIT: Duration = Duration::from_secs(10);

impl Endpoint {
    /// Whether the server can be reached, takes the key and has the model. Nothing is tried twice.
    ///
    /// It reads the list of models and asks for a reply of one token, since some servers show the list to anyone and
    /// others have none.
    pub fn check(&self) -> Result<(), Error> {
        let is_listed = self.check_list()?;
        let request = Request::new(&[Message::new(Role::User, None, "Hello")], vec![("max_tokens", json!(1))]);
        let body = request.body(self.model(), &request.parameters);
        let connection = &self.shared.connection;
        let failure = match connection.exchange("chat/completions", Some(&body), TIME_LIMIT) {
            Ok(response) if wire::completion(&response).is_some() => return Ok(()),
            Ok(response) => Failure::Unexpected(connection.secrets.quote(&response.to_string())),
            Err(failure) => failure,
        };
        // A busy server is no mistake, nor is a model that dislikes so short a reply.
        let is_busy = matches!(failure, Failure::TimedOut(_));
        let dislikes_limit = failure.status() == Some(400) && failure.to_string().contains("max_tokens");
        if is_listed && is_busy || dislikes_limit { Ok(()) } else { Err(self.error(failure.with_advice())) }
    }

    /// Whether the server has a list of models. One that lacks this model is an error.
    fn check_list(&self) -> Result<bool, Error> {
        let connection = &self.shared.connection;
        let response = match connection.exchange("models", None, TIME_LIMIT) {
            Ok(response) => response,
            Err(failure) if matches!(failure.status(), Some(404 | 405 | 501)) => return Ok(false),
            Err(failure) => return Err(self.error(failure.with_advice())),
        };
        let Some(names) = wire::model_names(&response) else { return Ok(false) };
        if names.iter().any(|name| self.is_listed_as(name)) {
            return Ok(true);
        }
        Err(self.error(match connection.secrets.quote(&names.join(", ")) {
            listed if listed.is_empty() => "the server lists no model; load one".to_owned(),
            listed => format!("the server has no model `{}`; after the # write one of: {listed}", self.model()),
        }))
    }
}
