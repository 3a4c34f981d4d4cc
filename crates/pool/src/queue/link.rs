//! A connection that is made again when it breaks.

use std::thread;
use std::time::{Duration, Instant};

use redis::{Connection, ErrorKind, RedisError, RedisResult, ServerError};

use super::address::PASSWORD_VARIABLE;
use super::{Queue, lock};
use crate::Error;
use crate::error::excerpt;

/// For connecting, and for each read and write. A server that is silent for so long counts as gone.
const PATIENCE: Duration = Duration::from_secs(10);
const BETWEEN_TRIES: Duration = Duration::from_millis(200);
/// A full server answers reads, and refuses writes. So one is back only when nothing has failed for this long.
const CALM: Duration = Duration::from_secs(2);

pub struct Link {
    pub queue: Queue,
    connection: Option<Connection>,
}

impl Link {
    pub fn new(queue: &Queue) -> Self {
        Self { queue: queue.clone(), connection: None }
    }

    /// Any failure is an error.
    pub fn now<T>(&mut self, work: impl FnOnce(&mut Connection) -> RedisResult<T>) -> Result<T, Error> {
        self.call(work).map_err(|error| {
            let is_garbled = error.is_timeout() || error.to_string().contains("reset by peer");
            let advice = if is_garbled { "; see whether it needs redis:// or, for TLS, rediss://" } else { "" };
            Error::Queue(self.explain(&error) + advice)
        })
    }

    /// `None`, after a pause, for a failure that may pass. The server may have done the work all the same.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Connection) -> RedisResult<T>) -> Result<Option<T>, Error> {
        let (result, queue) = (self.call(work), &self.queue);
        match result {
            Ok(value) => {
                if lock(&queue.last_failure).take_if(|failed| failed.elapsed() > CALM).is_some() {
                    queue.say(format_args!("the queue {queue} is back"));
                }
                return Ok(Some(value));
            }
            Err(error) if is_lasting(&error) => return Err(Error::Queue(self.explain(&error))),
            Err(error) if is_routine(&error) => {}
            Err(error) => {
                if lock(&queue.last_failure).replace(Instant::now()).is_none() {
                    queue.say(format_args!("warning: {}; trying again until it works", self.explain(&error)));
                }
            }
        }
        thread::sleep(BETWEEN_TRIES);
        Ok(None)
    }

    fn call<T>(&mut self, work: impl FnOnce(&mut Connection) -> RedisResult<T>) -> RedisResult<T> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => {
                let connection = self.queue.client.get_connection_with_timeout(PATIENCE)?;
                connection.set_read_timeout(Some(PATIENCE))?;
                connection.set_write_timeout(Some(PATIENCE))?;
                connection
            }
        };
        // After an error, a late reply could be taken for that of the next command.
        let value = work(&mut connection)?;
        self.connection = Some(connection);
        Ok(value)
    }

    fn explain(&self, error: &RedisError) -> String {
        let text = match first_refusal(error) {
            Some(refusal) => format!("{} {}", refusal.code(), refusal.details().unwrap_or_default()),
            None if error.is_timeout() => format!("no answer in {} s", PATIENCE.as_secs()),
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
        let advice = advice.or(is_about_the_login(error).then_some(&login)).unwrap_or_default();
        format!("the queue {} does not work: {}{advice}", self.queue, excerpt(&text))
    }
}

/// The server's own words, also from inside a transaction.
fn first_refusal(error: &RedisError) -> Option<ServerError> {
    Some(error.clone().into_server_errors()?.first()?.1.clone())
}

fn code_of(error: &RedisError) -> Option<String> {
    first_refusal(error).map(|refusal| refusal.code().to_owned()).or_else(|| error.code().map(str::to_owned))
}

/// The dispatcher makes its stream anew for each run, and a signal ends a wait for a reply.
fn is_routine(error: &RedisError) -> bool {
    matches!(code_of(error).as_deref(), Some("NOGROUP" | "UNBLOCKED"))
        || error.to_string().contains("Interrupted system call")
}

fn is_about_the_login(error: &RedisError) -> bool {
    // The refusal to choose a database loses its code on the way.
    error.kind() == ErrorKind::AuthenticationFailed
        || matches!(code_of(error).as_deref(), Some("NOAUTH" | "WRONGPASS"))
        || error.detail().is_some_and(|detail| detail.contains("Authentication required"))
}

/// All else may pass: a broken connection, or a server that is loading, full or failing over.
fn is_lasting(error: &RedisError) -> bool {
    let is_refusal = matches!(code_of(error).as_deref(), Some("ERR" | "NOPERM" | "WRONGTYPE" | "CROSSSLOT" | "MOVED"));
    is_about_the_login(error) || (is_refusal && !error.to_string().contains("max number of clients"))
}
