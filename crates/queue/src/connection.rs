//! The handle to a server, and connections to it that reconnect when they break.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use redis::{Client, Connection, ErrorKind, RedisError, RedisResult, ServerError};
use tapwright_agent::no_effect::excerpt;

use crate::address::{self, Certificates, PASSWORD_VARIABLE};
use crate::error::Error;
use crate::sync::lock;

/// For connecting, and for each read and write. A server that is silent for so long counts as gone.
const TIMEOUT: Duration = Duration::from_secs(10);
const RETRY_DELAY: Duration = Duration::from_millis(200);
/// A full server answers reads, and refuses writes. So one is back only when nothing has failed for this long.
const RECOVERY_TIME: Duration = Duration::from_secs(2);

/// One database of one server. It prints as its address, without the user and the password.
#[derive(Clone)]
pub struct Queue {
    client: Client,
    address: String,
    log: Arc<dyn Fn(&str) + Send + Sync>,
    /// Set during an outage. All connections share it, so that an outage is logged once.
    last_failure: Arc<Mutex<Option<Instant>>>,
}

impl Queue {
    /// Logs in once, so that a wrong address or password is an error now. Later outages are waited out.
    ///
    /// `log` gets a line for each outage, and for each worker that joins or leaves.
    pub fn connect(
        address: &str,
        certificates: Certificates,
        log: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let (client, address) = address::client(address, certificates)?;
        let queue = Self { client, address, log: Arc::new(log), last_failure: Arc::default() };
        ManagedConnection::new(&queue).call(|server| redis::cmd("PING").exec(server))?;
        Ok(queue)
    }

    /// How a queue at `address` would print; `None` if the address is malformed.
    pub fn without_login(address: &str) -> Option<String> {
        address::without_login(address)
    }

    pub(crate) fn is_down(&self) -> bool {
        lock(&self.last_failure).is_some()
    }

    pub(crate) fn log(&self, line: impl fmt::Display) {
        (self.log)(&line.to_string());
    }
}

impl fmt::Display for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.address)
    }
}

/// Connects on first use, and again after any error.
pub struct ManagedConnection {
    pub queue: Queue,
    connection: Option<Connection>,
}

impl ManagedConnection {
    pub fn new(queue: &Queue) -> Self {
        Self { queue: queue.clone(), connection: None }
    }

    /// Runs `command` once. Any failure is an error.
    pub fn call<T>(&mut self, command: impl FnOnce(&mut Connection) -> RedisResult<T>) -> Result<T, Error> {
        self.execute(command).map_err(|error| {
            let is_garbled = error.is_timeout() || error.to_string().contains("reset by peer");
            let advice = if is_garbled { "; see whether it needs redis:// or, for TLS, rediss://" } else { "" };
            Error(self.explain(&error) + advice)
        })
    }

    /// Runs `command` once. A transient failure gives `None` after a pause, though the server may have run the command.
    pub fn try_call<T>(&mut self, command: impl FnOnce(&mut Connection) -> RedisResult<T>) -> Result<Option<T>, Error> {
        let (result, queue) = (self.execute(command), &self.queue);
        match result {
            Ok(value) => {
                if lock(&queue.last_failure).take_if(|failed| failed.elapsed() > RECOVERY_TIME).is_some() {
                    queue.log(format_args!("the queue {queue} is back"));
                }
                return Ok(Some(value));
            }
            Err(error) if is_permanent(&error) => return Err(Error(self.explain(&error))),
            Err(error) if is_routine(&error) => {}
            Err(error) => {
                if lock(&queue.last_failure).replace(Instant::now()).is_none() {
                    queue.log(format_args!("warning: {}; trying again until it works", self.explain(&error)));
                }
            }
        }
        thread::sleep(RETRY_DELAY);
        Ok(None)
    }

    fn execute<T>(&mut self, command: impl FnOnce(&mut Connection) -> RedisResult<T>) -> RedisResult<T> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => {
                let connection = self.queue.client.get_connection_with_timeout(TIMEOUT)?;
                connection.set_read_timeout(Some(TIMEOUT))?;
                connection.set_write_timeout(Some(TIMEOUT))?;
                connection
            }
        };
        // After an error, a late reply could be taken for that of the next command.
        let value = command(&mut connection)?;
        self.connection = Some(connection);
        Ok(value)
    }

    fn explain(&self, error: &RedisError) -> String {
        let text = match server_error(error) {
            Some(refusal) => format!("{} {}", refusal.code(), refusal.details().unwrap_or_default()),
            None if error.is_timeout() => format!("no answer in {} s", TIMEOUT.as_secs()),
            None => error.to_string(),
        };
        let login = format!("; check the user, and the password in the address or in {PASSWORD_VARIABLE}");
        let advice = [
            ("UnknownIssuer", "; give the certificate of its authority with --queue-ca"),
            ("CertificateRequired", "; give this side's certificate with --queue-cert and --queue-key"),
            ("NOPERM", "; the user needs all commands on the keys ~tapwright:*"),
            ("OOM", "; raise its maxmemory, to hold the weights and a few answers for each worker"),
            ("unknown command", "; it must be Redis 6.2 or later, or Valkey"),
            ("syntax error", "; it must be Redis 6.2 or later, or Valkey"),
        ];
        let advice = advice.into_iter().find(|(sign, _)| text.contains(sign)).map(|(_, advice)| advice);
        let advice = advice.or(is_auth_error(error).then_some(&login)).unwrap_or_default();
        format!("the queue {} does not work: {}{advice}", self.queue, excerpt(&text))
    }
}

/// The server's own words, also from inside a transaction.
fn server_error(error: &RedisError) -> Option<ServerError> {
    Some(error.clone().into_server_errors()?.first()?.1.clone())
}

fn code_of(error: &RedisError) -> Option<String> {
    server_error(error).map(|refusal| refusal.code().to_owned()).or_else(|| error.code().map(str::to_owned))
}

/// The dispatcher makes its stream anew for each run, and a signal ends a wait for a reply.
fn is_routine(error: &RedisError) -> bool {
    matches!(code_of(error).as_deref(), Some("NOGROUP" | "UNBLOCKED"))
        || error.to_string().contains("Interrupted system call")
}

fn is_auth_error(error: &RedisError) -> bool {
    // The refusal to choose a database loses its code on the way.
    error.kind() == ErrorKind::AuthenticationFailed
        || matches!(code_of(error).as_deref(), Some("NOAUTH" | "WRONGPASS"))
        || error.detail().is_some_and(|detail| detail.contains("Authentication required"))
}

/// All else is transient: a broken connection, or a server that is loading, full or failing over.
fn is_permanent(error: &RedisError) -> bool {
    let is_refusal = matches!(code_of(error).as_deref(), Some("ERR" | "NOPERM" | "WRONGTYPE" | "CROSSSLOT" | "MOVED"));
    is_auth_error(error) || (is_refusal && !error.to_string().contains("max number of clients"))
}
