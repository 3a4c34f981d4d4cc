//! A connection that is made again when it breaks.

use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use redis::{Connection, ErrorKind, RedisError, RedisResult};

use super::Queue;
use super::address::PASSWORD_VARIABLE;
use crate::Error;

/// For connecting, and for each read and write. A server that is silent for so long counts as gone.
const PATIENCE: Duration = Duration::from_secs(10);
const BETWEEN_TRIES: Duration = Duration::from_millis(200);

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
        self.call(work).map_err(|error| self.explain(&error))
    }

    /// `None`, after a pause, for a failure that may pass. The server may have done the work all the same.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Connection) -> RedisResult<T>) -> Result<Option<T>, Error> {
        let (result, queue) = (self.call(work), &self.queue);
        if result.is_ok() && queue.is_down.swap(false, Relaxed) {
            queue.say(format_args!("the queue {queue} is back"));
        }
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(error) if is_lasting(&error) => return Err(self.explain(&error)),
            // The dispatcher makes its stream anew for each run, and after the server has lost it.
            Err(error) if matches!(code_of(&error).as_deref(), Some("NOGROUP" | "UNBLOCKED")) => {}
            Err(error) if !queue.is_down.swap(true, Relaxed) => {
                queue.say(format_args!("warning: {}; trying again until it works", self.explain(&error)));
            }
            Err(_) => {}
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

    fn explain(&self, error: &RedisError) -> Error {
        let text = error.to_string();
        let advice = if is_about_the_login(error) {
            format!("; give its password in the address, or in {PASSWORD_VARIABLE}")
        } else if text.contains("UnknownIssuer") {
            "; give the certificate of its authority with --queue-ca".to_owned()
        } else if text.contains("CertificateRequired") {
            "; give this side's certificate with --queue-cert and --queue-key".to_owned()
        } else if error.is_timeout() || text.contains("reset by peer") {
            "; if it never answers, see whether it needs redis:// or, for TLS, rediss://".to_owned()
        } else if text.contains("unknown command") || text.contains("syntax error") {
            "; it must be Redis 6.2 or later, or Valkey".to_owned()
        } else {
            String::new()
        };
        Error::Queue(format!("the queue {} does not work: {}{advice}", self.queue, crate::error::excerpt(&text)))
    }
}

/// The first word of the server's refusal, also of one inside a transaction.
fn code_of(error: &RedisError) -> Option<String> {
    let first = || Some(error.clone().into_server_errors()?.first()?.1.code().to_owned());
    first().or_else(|| error.code().map(str::to_owned))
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
