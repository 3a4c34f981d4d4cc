//! A server's URL, in the forms in which people write it.

use std::fmt;
use std::net::IpAddr;

use reqwest::Url;

use crate::Error;

/// The URL under which `chat/completions` and `models` lie. It prints without credentials or query.
pub struct Address(Url);

impl Address {
    pub fn parse(text: &str) -> Result<Self, Error> {
        if !["http://", "https://"].iter().any(|scheme| text.trim().to_lowercase().starts_with(scheme)) {
            return Err(Error::Address("the URL must start with http:// or https://"));
        }
        let url = Url::parse(text).ok().filter(|url| url.fragment().is_none());
        let mut url = url.ok_or(Error::Address("the URL is malformed"))?;
        let path = url.path().trim_end_matches('/');
        let is_version = |part: &str| matches!(part.as_bytes(), [b'v', b'0'..=b'9', ..]);
        let base = match path.strip_suffix("/chat/completions") {
            Some(base) => base.to_owned(),
            None if path.split('/').any(is_version) => path.to_owned(),
            None => format!("{path}/v1"),
        };
        url.set_path(&base);
        Ok(Self(url))
    }

    /// With its credentials and query.
    pub fn whole(&self) -> &Url {
        &self.0
    }

    /// The URL of `route`. It keeps the query, but the credentials go in a header.
    pub fn of(&self, route: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{route}", self.path()));
        // These fail only for a URL without a host.
        let _ = (url.set_username(""), url.set_password(None));
        url
    }

    pub fn is_on_this_machine(&self) -> bool {
        let host = self.0.host_str().unwrap_or_default().trim_matches(['[', ']', '.']);
        match host.parse::<IpAddr>().map(|ip| ip.to_canonical()) {
            // Servers print 0.0.0.0 as their address, and people copy it.
            Ok(ip) => ip.is_loopback() || ip.is_unspecified(),
            Err(_) => host.rsplit('.').next() == Some("localhost"),
        }
    }

    fn path(&self) -> &str {
        self.0.path().trim_end_matches('/')
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.origin().ascii_serialization(), self.path())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_form_leads_to_the_chat_route() {
        for (written, route) in [
            ("http://a.test:8000", "http://a.test:8000/v1/chat/completions"),
            ("http://a.test/v1/", "http://a.test/v1/chat/completions"),
            ("https://a.test/v1/chat/completions/", "https://a.test/v1/chat/completions"),
            ("https://a.test/chat/completions", "https://a.test/chat/completions"),
            ("https://a.test/api", "https://a.test/api/v1/chat/completions"),
            ("https://a.test/api/paas/v4", "https://a.test/api/paas/v4/chat/completions"),
            ("https://u:p@a.test/v1beta/openai/?k=1", "https://a.test/v1beta/openai/chat/completions?k=1"),
        ] {
            assert_eq!(Address::parse(written).unwrap().of("chat/completions").as_str(), route);
        }
    }

    #[test]
    fn this_machine_is_told_from_others() {
        let is_here = |host| Address::parse(&format!("http://{host}:1")).unwrap().is_on_this_machine();
        assert!(["localhost", "LOCALHOST.", "a.localhost", "127.0.0.2", "[::1]", "0.0.0.0"].into_iter().all(is_here));
        assert!(!["localhost.test", "notlocalhost", "192.0.2.1"].into_iter().any(is_here));
    }
}
