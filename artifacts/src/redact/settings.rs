//! Classifies a setting whose name does not say whether its value is secret.

use std::net::IpAddr;

use super::{MIN_INFERRED_LENGTH, words};

/// Returns the parts of the setting `value` that may be secret: all of it, or the credentials and generated
/// components of a URL. A short or common value, a file path and an IP address have none.
pub fn list_possible_secrets(value: &str) -> Vec<&str> {
    let value = value.trim();
    let is_scheme = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.:".contains(&byte));
    let Some((_, after_scheme)) = value.split_once("://").filter(|(scheme, _)| is_scheme(scheme)) else {
        let is_ordinary =
            value.len() < MIN_INFERRED_LENGTH || words::is_file_path(value) || is_common_or_address(value);
        return if is_ordinary { Vec::new() } else { vec![value] };
    };
    let (authority, rest) = after_scheme.split_once(['/', '?', '#']).unwrap_or((after_scheme, ""));
    let user_information = authority.rsplit_once('@').map_or("", |(user_information, _)| user_information);
    let (user, password) = user_information.split_once(':').unwrap_or((user_information, ""));
    let is_generated =
        |part: &&str| part.len() >= MIN_INFERRED_LENGTH && (!words::has_only_words(part) || words::is_passphrase(part));
    let generated_parts = rest.split(['/', '?', '#', '&', '=']).chain([user]).filter(is_generated);
    generated_parts.chain(Some(password).filter(|password| !password.is_empty())).collect()
}

/// Returns whether `value`, without an optional `:PORT`, is an IP address or a common value such as `localhost`.
fn is_common_or_address(value: &str) -> bool {
    let host = value.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(value, |(host, _)| host);
    words::is_common_value(host) || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}
