//! Requests that carry a secret: only to a safe address, within a time limit, never through a redirect.

use std::collections::HashMap;
use std::fmt;

use fluent_uri::Uri;
use fluent_uri::component::Host as UriHost;
use serde_json::Value;
use vibecompass_format::project::remote::without_login;
use vibecompass_format::text;

use crate::host::{Fetch, HostError};
use crate::{Error, ErrorKind, Host, Result};

const MAX_REPLY_BYTES: u32 = 64 << 20;
/// A shorter secret could be any word of a reply.
const SHORTEST_HIDDEN: usize = 8;

/// An HTTPS or loopback address, in its standard spelling and with no final slash.
#[derive(Clone, PartialEq)]
pub struct BaseUrl(String);

impl BaseUrl {
    pub fn parse(typed: &str) -> Result<Self> {
        let refuse = |cause: &str| {
            let shown = without_login(typed.split(['?', '#']).next().unwrap_or_default());
            Error::input(format!("the address {shown} {cause}"))
        };
        let uri = Uri::parse(typed.trim()).map_err(|_| refuse("is not a URL"))?.normalize();
        let authority = uri.authority().filter(|authority| !authority.host().is_empty());
        let authority = authority.ok_or_else(|| refuse("is not a URL"))?;
        if authority.has_userinfo() || uri.has_query() || uri.has_fragment() {
            return Err(refuse("may not hold a login, a query or a fragment"));
        }
        let is_loopback = match authority.host_parsed() {
            UriHost::Ipv4(address) => address.is_loopback(),
            UriHost::Ipv6(address) => address.is_loopback(),
            _ => authority.host() == "localhost",
        };
        match uri.scheme().as_str() {
            "https" => {}
            "http" if is_loopback => {}
            _ => {
                return Err(refuse(
                    "is neither HTTPS nor on this machine, so no secret goes there",
                ));
            }
        }
        Ok(Self(uri.as_str().trim_end_matches('/').to_owned()))
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A key or a token. It has no `Display`, so that no message can show it.
#[derive(Clone, PartialEq)]
pub struct Secret(String);

impl Secret {
    /// `source` says where it was found.
    pub fn new(value: &str, source: &str) -> Result<Self> {
        let value = vibecompass_format::js::trim(value);
        if value.is_empty() || !value.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::input(format!("{source} must be one word of ASCII characters")));
        }
        Ok(Self(value.to_owned()))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    fn hide_in(&self, text: String) -> String {
        let is_shown = self.0.len() >= SHORTEST_HIDDEN && text.contains(&self.0);
        if is_shown { text.replace(&self.0, "[hidden]") } else { text }
    }
}

pub struct Call<'a> {
    pub method: &'static str,
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    /// The one among the headers, to hide if the server repeats it.
    pub secret: &'a Secret,
    pub time_limit_ms: u32,
}

pub struct Reply {
    pub status: u16,
    headers: HashMap<String, String>,
    pub text: String,
}

impl Call<'_> {
    /// Fails only if no whole reply came.
    pub async fn send(&self, host: &Host, body: Vec<u8>) -> std::result::Result<Reply, HostError> {
        let request = Fetch {
            method: self.method,
            url: self.url.clone(),
            headers: self.headers.clone(),
            time_limit_ms: self.time_limit_ms,
            limit: MAX_REPLY_BYTES,
        };
        let hide = |text| self.secret.hide_in(text);
        let (head, body) = host
            .fetch(request, body)
            .await
            .map_err(|cause| HostError { message: hide(cause.message), ..cause })?;
        let text = hide(String::from_utf8_lossy_owned(body));
        Ok(Reply { status: head.status, headers: head.headers, text })
    }

    pub fn failure(&self, cause: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Network, format!("{} {} failed: {cause}", self.method, self.url))
    }
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    fn is_redirect(&self) -> bool {
        (300..400).contains(&self.status)
    }

    /// By its lowercase name.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.trim())
    }

    /// Null unless the body is a JSON object.
    pub fn json(&self) -> Value {
        let parsed = serde_json::from_str(text::without_bom(&self.text));
        parsed.ok().filter(Value::is_object).unwrap_or_default()
    }

    /// `Retry-After`, which is seconds or a date.
    pub fn retry_after_ms(&self, now_ms: i64) -> Option<u32> {
        let value = self.header("retry-after")?;
        let until = || {
            let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(value).ok()?;
            Some((date.as_millisecond() - now_ms) as f64)
        };
        let ms = value.parse::<f64>().ok().map(|seconds| seconds * 1000.0).or_else(until)?;
        (ms >= 0.0).then_some(ms as u32)
    }

    /// What is wrong with it, for a reply whose JSON does not say.
    pub fn describe(&self) -> String {
        let body = text::collapsed(&text::cut(&self.text, 300));
        let what = match () {
            () if self.is_redirect() => "a redirect, which is not followed".to_owned(),
            () if body.is_empty() => "an empty body".to_owned(),
            () if body.starts_with('<') => "a web page instead of JSON".to_owned(),
            () => format!("an unexpected body: {body}"),
        };
        format!("status {} with {what}", self.status)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_goes_over_https_or_loopback_only() {
        for (typed, standard) in [
            (" HTTPS://Example.COM:443/Api// ", "https://example.com/Api"),
            ("http://127.0.0.2:8080/", "http://127.0.0.2:8080"),
            ("http://[::1]:1", "http://[::1]:1"),
            ("http://LOCALHOST:80", "http://localhost"),
        ] {
            assert_eq!(BaseUrl::parse(typed).unwrap().0, standard);
        }
        for typed in [
            "http://example.com",
            "http://localhost.example.com",
            "http://127.0.0.1.example.com",
            "http://localhost\\@example.com",
            "https://me:hunter2@example.com",
            "https://example.com/?key=hunter2",
            "file:///a",
            "example.com",
        ] {
            assert!(
                BaseUrl::parse(typed).is_err_and(|error| !error.message.contains("hunter2")),
                "{typed}"
            );
        }
    }
}
