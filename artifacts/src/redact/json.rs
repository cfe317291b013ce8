//! Redaction of JSON values, where a member's name can make its value secret.

use serde_json::Value;

use super::{REDACTED, Redactor, is_secret_name, words};

/// What the ancestors of a JSON value imply about it.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Default,
    McpServer,
    /// Directly under a secret's name. An object here, such as the schema of a password field, is not secret.
    SecretValue,
    /// Every value is secret, whatever its name.
    SecretMap,
}

impl Scope {
    fn enter_member(self, key: &str) -> Self {
        match (self, key) {
            (Self::SecretMap, "name") => Self::Default,
            (Self::SecretMap, _)
            | (Self::McpServer, "env" | "headers")
            | (_, "cookies" | "credentials" | "secrets") => Self::SecretMap,
            _ if is_secret_name(key) => Self::SecretValue,
            (Self::McpServer, _) | (_, "mcpServers") => Self::McpServer,
            _ => Self::Default,
        }
    }
}

/// Redacts `value` in place, and returns whether it changed.
pub(super) fn redact_value(redactor: &Redactor, value: &mut Value) -> bool {
    redact_in_scope(redactor, value, Scope::Default)
}

fn redact_in_scope(redactor: &Redactor, value: &mut Value, scope: Scope) -> bool {
    match value {
        Value::String(text)
            if text.is_empty() || text == REDACTED || words::is_marker(text) && scope != Scope::Default =>
        {
            false
        }
        Value::String(text) if matches!(scope, Scope::SecretValue | Scope::SecretMap) => {
            // A value such as a database URL is not indexed as a whole, but the password in it is.
            redactor.find_secrets(text);
            redactor.lock_known_values().add_detected(text);
            redactor.mark_redacted(text);
            *text = REDACTED.to_owned();
            true
        }
        Value::String(text) => {
            let redacted = redactor.redact_text(text);
            std::mem::replace(text, redacted) != *text
        }
        Value::Number(number) => {
            let digits = number.to_string();
            let is_secret = scope == Scope::SecretValue
                || redactor.lock_known_values().list_configured().any(|configured| configured == digits);
            if is_secret {
                redactor.mark_redacted(&digits);
                *value = REDACTED.into();
            }
            is_secret
        }
        Value::Array(items) => {
            let mut is_changed = false;
            let mut follows_secret_option = false;
            for item in items {
                let item_scope = if follows_secret_option { Scope::SecretValue } else { scope };
                follows_secret_option = item.as_str().is_some_and(|text| text.starts_with('-') && is_secret_name(text));
                is_changed |= redact_in_scope(redactor, item, item_scope);
            }
            is_changed
        }
        Value::Object(members) => {
            let has_secret_name = members.get("name").and_then(Value::as_str).is_some_and(is_secret_name);
            let mut is_changed = false;
            for (key, mut member) in std::mem::take(members) {
                let member_scope =
                    if has_secret_name && key == "value" { Scope::SecretValue } else { scope.enter_member(&key) };
                let redacted_key = redactor.redact_text(&key);
                is_changed |= redact_in_scope(redactor, &mut member, member_scope) | (redacted_key != key);
                members.insert(redacted_key, member);
            }
            is_changed
        }
        Value::Null | Value::Bool(_) => false,
    }
}
