//! Requests to the hub, and which of their failures are tried again.

use std::error::Error as StdError;
use std::io;
use std::iter::successors;
use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::header::LINK;

use super::settings::Settings;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const MAX_RETRIES: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the hub refuses")]
    Refused,
    #[error("{0}")]
    Transient(String),
    #[error("{0}")]
    Lasting(String),
    #[error(transparent)]
    Disk(#[from] io::Error),
}

impl Failure {
    /// The outer errors only name the URL, which may be signed, and the layers on the way.
    pub fn transient(error: &dyn StdError) -> Self {
        Self::Transient(successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string())
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        Self::transient(&error.without_url())
    }
}

pub struct Api {
    pub endpoint: String,
    token: Option<String>,
    client: Client,
}

impl Api {
    pub fn new(settings: &Settings) -> Result<Self, Failure> {
        let client = Client::builder()
            .user_agent(concat!("tapwright/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(settings.read_timeout)
            .build()?;
        Ok(Self { endpoint: settings.endpoint.clone(), token: settings.token.clone(), client })
    }

    /// Only the hub gets the token: reqwest drops it when a redirect leads to another host, such as the hub's CDN.
    pub fn get(&self, url: &str) -> RequestBuilder {
        let is_the_hubs = url.strip_prefix(&self.endpoint).is_some_and(|path| path.starts_with('/'));
        match &self.token {
            Some(token) if is_the_hubs => self.client.get(url).bearer_auth(token),
            _ => self.client.get(url),
        }
    }
}

/// The response, if it is a success.
pub fn send(request: RequestBuilder) -> Result<Response, Failure> {
    let response = request.send()?;
    let status = response.status();
    match status.as_u16() {
        200..300 => Ok(response),
        401 | 403 | 404 => Err(Failure::Refused),
        408 | 429 | 500.. => Err(Failure::Transient(format!("HTTP {status}"))),
        _ => Err(Failure::Lasting(format!("HTTP {status}"))),
    }
}

pub fn retry<T>(attempt: impl FnMut() -> Result<T, Failure>) -> Result<T, Failure> {
    let backoff = ExponentialBuilder::new().with_min_delay(FIRST_BACKOFF).with_max_times(MAX_RETRIES);
    attempt.retry(backoff).when(|failure| matches!(failure, Failure::Transient(_))).call()
}

/// Where a long listing goes on.
pub fn next_page(response: &Response) -> Option<String> {
    let mut links = response.headers().get(LINK)?.to_str().ok()?.split(',');
    let (url, _) = links.find(|link| link.contains("rel=\"next\""))?.trim().strip_prefix('<')?.split_once('>')?;
    Some(url.to_owned())
}
