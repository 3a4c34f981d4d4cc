//! One HTTP request and its response.

use std::error::Error as StdError;
use std::io::{self, Read};
use std::iter::successors;
use std::time::{Duration, SystemTime};

use reqwest::blocking::Client;
use reqwest::header::{AUTHORIZATION, HeaderMap, LOCATION, RETRY_AFTER};
use reqwest::redirect;
use serde_json::Value;

use super::address::Address;
use super::failure::Failure;
use super::secrets::Secrets;
use crate::{Error, wire};

/// Far more than the longest reply, and than the longest list of models.
const MOST_BYTES: u64 = 8 << 20;
const TIME_TO_CONNECT: Duration = Duration::from_secs(10);

pub struct Connection {
    pub address: Address,
    pub secrets: Secrets,
    client: Client,
}

impl Connection {
    pub fn new(address: Address, key: &str) -> Result<Self, Error> {
        let secrets = Secrets::new(address.whole(), key)?;
        // A redirect would take the key and the screens to a place that the user never named.
        let mut builder = Client::builder().redirect(redirect::Policy::none()).connect_timeout(TIME_TO_CONNECT);
        if address.is_on_this_machine() {
            builder = builder.no_proxy();
        }
        if address.whole().scheme() == "http" {
            // Plain HTTP must work on a machine without root certificates too.
            builder = builder.tls_certs_only([]);
        }
        match builder.user_agent(concat!("tapwright/", env!("CARGO_PKG_VERSION"))).build() {
            Ok(client) => Ok(Self { address, secrets, client }),
            Err(error) => Err(Error::Server { server: address.to_string(), cause: secrets.quote(&root_cause(&error)) }),
        }
    }

    /// Posts `body` to `route`, or without a body gets it.
    pub fn exchange(&self, route: &str, body: Option<&Value>, time_limit: Duration) -> Result<Value, Failure> {
        let url = self.address.of(route);
        let mut request = match body {
            Some(body) => self.client.post(url).json(body),
            None => self.client.get(url),
        };
        if let Some(authorization) = &self.secrets.authorization {
            request = request.header(AUTHORIZATION, authorization);
        }
        let mut response = request.timeout(time_limit).send().map_err(|error| self.broken(&error, time_limit))?;
        let mut bytes = Vec::new();
        let read = response.by_ref().take(MOST_BYTES + 1).read_to_end(&mut bytes);
        let (status, headers) = (response.status(), response.headers());
        let said = || self.secrets.quote(&wire::error_message(&bytes));
        if status.is_redirection() {
            let target = headers.get(LOCATION).and_then(|it| it.to_str().ok()).and_then(|it| it.split('?').next());
            return Err(Failure::Redirected(self.secrets.quote(target.unwrap_or("another place"))));
        }
        if !status.is_success() {
            return Err(Failure::Refused { status: status.as_u16(), said: said(), wait: retry_after(headers) });
        }
        read.map_err(|error| self.broken_body(&error, time_limit))?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(Failure::Unexpected(format!("more than {} MB", MOST_BYTES >> 20)));
        }
        let json: Value = serde_json::from_slice(&bytes).map_err(|error| match error.is_eof() {
            true => Failure::Dropped("the response broke off".to_owned()),
            false => Failure::Unexpected(said()),
        })?;
        // Gateways that have already sent status 200 put the real one in the body.
        match json["error"]["code"].as_u64().filter(|code| (400..600).contains(code)) {
            Some(status) => Err(Failure::Refused { status: status as u16, said: said(), wait: None }),
            None => Ok(json),
        }
    }

    fn broken(&self, error: &reqwest::Error, time_limit: Duration) -> Failure {
        let cause = self.secrets.quote(&root_cause(error));
        match (error.is_connect(), error.is_timeout()) {
            (true, _) => Failure::Unreachable(cause),
            (false, true) => Failure::TimedOut(time_limit),
            (false, false) => Failure::Dropped(cause),
        }
    }

    fn broken_body(&self, error: &io::Error, time_limit: Duration) -> Failure {
        match error.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(error) => self.broken(error, time_limit),
            None => Failure::Dropped(self.secrets.quote(&error.to_string())),
        }
    }
}

/// The outer errors only name the URL and the layers on the way.
fn root_cause(error: &dyn StdError) -> String {
    successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}

/// The header holds seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok(),
    }
}
