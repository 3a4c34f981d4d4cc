//! One model on one server.
//!
//! `address` reads the URL, `exchange` makes one request, `failure` says what a bad outcome means, `retry` tries again
//! where that may help, `context` shortens prompts that do not fit, and `secrets` keeps the key out of all that they
//! report.

mod address;
mod check;
mod context;
mod exchange;
mod failure;
mod retry;
mod secrets;

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{env, fmt};

use self::address::Address;
use self::exchange::Connection;
use crate::Error;

type Listener = dyn Fn(&str) + Send + Sync;

/// One model on an OpenAI-compatible server. Clones share their connections.
///
/// It prints as `URL#MODEL` without credentials or query, which makes it fit to name the model in logs and files.
#[derive(Clone)]
pub struct Endpoint {
    shared: Arc<Shared>,
    listener: Arc<Listener>,
    /// The first back-off, which doubles from try to try.
    pub(crate) first_wait: Duration,
}

struct Shared {
    model: String,
    connection: Connection,
    /// Whether the server has ever responded. Until then, a refused connection more likely means a wrong URL.
    has_responded: AtomicBool,
    /// The parameters that this model turned out not to take.
    unsupported: Mutex<BTreeSet<&'static str>>,
    /// What the listener is to hear only once, and has heard.
    told: Mutex<BTreeSet<String>>,
}

impl Endpoint {
    /// The environment variable that holds the API key.
    pub const KEY_VARIABLE: &str = secrets::KEY_VARIABLE;

    /// Whether the URL of `URL#MODEL` has a login or a query. Either may hold a key, so it must not be stored or sent on.
    pub fn has_secret(text: &str) -> bool {
        text.split('#').next().is_some_and(|url| url.contains(['@', '?']))
    }

    /// Reads `URL#MODEL`, and takes the key from `OPENAI_API_KEY` if that is set. The server is not asked yet.
    ///
    /// The URL may end before `/v1`, after it, or after `/chat/completions`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::with_key(text, &env::var_os(Self::KEY_VARIABLE).unwrap_or_default().to_string_lossy())
    }

    /// With `key` in place of the variable's. An empty one is none.
    pub fn with_key(text: &str, key: &str) -> Result<Self, Error> {
        let (url, model) = text.rsplit_once('#').unwrap_or((text, ""));
        if model.trim().is_empty() {
            return Err(Error::Address("the model's name is missing"));
        }
        let shared = Shared {
            model: model.trim().to_owned(),
            connection: Connection::new(Address::parse(url)?, key.trim())?,
            has_responded: AtomicBool::new(false),
            unsupported: Mutex::default(),
            told: Mutex::default(),
        };
        Ok(Self { shared: Arc::new(shared), listener: Arc::new(|_| ()), first_wait: Duration::from_millis(500) })
    }

    /// The server's URL without credentials or query. All forms of one URL give the same.
    pub fn server(&self) -> String {
        self.shared.connection.address.to_string()
    }

    /// The model's name on the server.
    pub fn model(&self) -> &str {
        &self.shared.model
    }

    /// Calls `listener` with one line for the user before each further try: what went wrong, and how long the wait is.
    #[must_use]
    pub fn on_retry(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// Whether a server's list means this model by `name`. Ollama adds its default tag, and Gemini its collection.
    fn is_listed_as(&self, name: &str) -> bool {
        [name, name.trim_end_matches(":latest"), name.trim_start_matches("models/")].contains(&self.model())
    }

    fn tell_once(&self, what: String) {
        let line = format!("{self}: {what}");
        if self.shared.told.lock().unwrap_or_else(PoisonError::into_inner).insert(what) {
            (self.listener)(&line);
        }
    }

    fn error(&self, cause: impl fmt::Display) -> Error {
        Error::Server { server: self.server(), cause: cause.to_string() }
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.shared.connection.address, self.model())
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Endpoint({self})")
    }
}
