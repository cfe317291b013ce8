//! Decides which clients may connect to a listener.

use std::io;

use url::{Host, Url};

/// The web origins that may connect in addition to loopback ones: origins, whole URLs, or `*` for any.
///
/// A client that is not a browser sends no `Origin` header, and is accepted.
#[derive(Clone, Debug, Default)]
pub struct Origins(pub Vec<String>);

impl Origins {
    fn allows(&self, origin: &str) -> bool {
        let url = Url::parse(origin).ok();
        let is_loopback = match url.as_ref().and_then(Url::host) {
            Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        };
        let has_same_origin = |allowed: &str| {
            Url::parse(allowed).is_ok_and(|allowed| url.as_ref().is_some_and(|url| url.origin() == allowed.origin()))
        };
        is_loopback || self.0.iter().any(|allowed| allowed == "*" || allowed == origin || has_same_origin(allowed))
    }
}

pub(crate) struct AccessPolicy {
    pub origins: Origins,
    /// The required first segment of the URL's path.
    pub token: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum AccessError {
    #[error("this origin is not allowed")]
    ForbiddenOrigin,
    #[error("the URL's path does not start with the token")]
    InvalidToken,
}

impl AccessPolicy {
    /// Returns 128 random bits in hexadecimal.
    pub fn generate_token() -> io::Result<String> {
        let generate_bits = || getrandom::u64().map_err(|error| io::Error::other(error.to_string()));
        Ok(format!("{:016x}{:016x}", generate_bits()?, generate_bits()?))
    }

    /// Checks an HTTP request's `Origin` header and path.
    pub(super) fn check_request(&self, origin: Option<&str>, path: &str) -> Result<(), AccessError> {
        if origin.is_some_and(|origin| !self.origins.allows(origin)) {
            return Err(AccessError::ForbiddenOrigin);
        }
        if self.token.as_deref().is_some_and(|token| path.split('/').nth(1) != Some(token)) {
            return Err(AccessError::InvalidToken);
        }
        Ok(())
    }
}
