//! Where the server is, and how to log in. Nothing here can print a password.

use std::env;

use percent_encoding::percent_decode_str;
use redis::{Client, ClientTlsConfig, IntoConnectionInfo, RedisConnectionInfo, RedisError, TlsCertificates};
use url::Url;

use crate::error::Error;

/// For those who would rather keep it off the command line.
pub const PASSWORD_VARIABLE: &str = "TAPWRIGHT_QUEUE_PASSWORD";
const FORM: &str = "write the queue as redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss://… for TLS";

/// The contents of PEM files, for TLS.
#[derive(Default)]
#[non_exhaustive]
pub struct Certificates {
    /// Who signed the server's certificate, in place of the system's authorities.
    pub authority: Option<Vec<u8>>,
    /// This side's certificate and its key, for a server that asks for one.
    pub own: Option<(Vec<u8>, Vec<u8>)>,
}

#[derive(Debug, PartialEq)]
struct Address {
    /// Without the login.
    url: String,
    user: Option<String>,
    password: Option<String>,
    database: i64,
}

/// A client that has not connected yet, and its address without the login.
pub fn client(address: &str, certificates: Certificates) -> Result<(Client, String), Error> {
    let Address { url, user, password, database } = parse(address).ok_or_else(|| Error(FORM.to_owned()))?;
    let unusable = |error: RedisError| Error(format!("cannot use the queue {url}: {error}"));
    let mut login = RedisConnectionInfo::default().set_db(database);
    if let Some(user) = user {
        login = login.set_username(user);
    }
    if let Some(password) = password.or_else(|| env::var(PASSWORD_VARIABLE).ok().filter(|it| !it.is_empty())) {
        login = login.set_password(password);
    }
    let server = url.as_str().into_connection_info().map_err(unusable)?.set_redis_settings(login);
    // It fails only if a provider is set already, which will do as well.
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
    let client = match certificates {
        Certificates { authority: None, own: None } => Client::open(server),
        _ if !url.starts_with("rediss") => {
            return Err(Error("certificates are for TLS; write the queue as rediss://…".to_owned()));
        }
        Certificates { authority, own } => {
            let client_tls = own.map(|(client_cert, client_key)| ClientTlsConfig { client_cert, client_key });
            Client::build_with_tls(server, TlsCertificates { client_tls, root_cert: authority })
        }
    };
    Ok((client.map_err(unusable)?, url))
}

/// `None` if `address` is malformed.
pub fn without_login(address: &str) -> Option<String> {
    parse(address).map(|address| address.url)
}

/// The login is cut off first. Generated passwords have `/`, `#` and `@` in them, by which a URL's parser would take
/// a part of one for the host, and messages would then show it.
fn parse(text: &str) -> Option<Address> {
    let (scheme, rest) = text.trim().split_once("://").unwrap_or(("redis", text.trim()));
    let scheme = match scheme.to_lowercase().as_str() {
        "redis" | "valkey" => "redis",
        "rediss" | "valkeys" => "rediss",
        _ => return None,
    };
    let (login, place) = rest.rsplit_once('@').unwrap_or(("", rest));
    // As redis-cli reads it, a login without a colon is a password.
    let (user, password) = login.split_once(':').unwrap_or(("", login));
    let [user, password] =
        [user, password].map(|it| (!it.is_empty()).then(|| percent_decode_str(it).decode_utf8_lossy().into_owned()));
    let url = Url::parse(&format!("{scheme}://{place}")).ok().filter(|it| it.query().or(it.fragment()).is_none())?;
    let database = match url.path().trim_matches('/') {
        "" => 0,
        number => number.parse::<u16>().ok()?.into(),
    };
    url.host().map(|_| Address { url: url.to_string(), user, password, database })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_login_is_split_from_the_host_however_it_is_typed() {
        for (typed, url, user, password, database) in [
            ("redis://box", "redis://box", None, None, 0),
            (" box:7000/2\n", "redis://box:7000/2", None, None, 2),
            ("VALKEYS://[::1]:7000/", "rediss://[::1]:7000/", None, None, 0),
            ("redis://:a/b#c@d?e:f@box", "redis://box", None, Some("a/b#c@d?e:f"), 0),
            ("redis://ana:a%40b%@box/1", "redis://box/1", Some("ana"), Some("a@b%"), 1),
            ("redis://secret@box", "redis://box", None, Some("secret"), 0),
        ] {
            let [user, password] = [user, password].map(|it: Option<&str>| it.map(str::to_owned));
            assert_eq!(parse(typed), Some(Address { url: url.to_owned(), user, password, database }), "{typed}");
        }
        for typed in ["", "http://box", "redis://", "redis://box?password=x", "redis://:secret", "redis://box/name"] {
            assert_eq!(parse(typed), None, "{typed}");
        }
    }
}
