//! Substitution of `{{…}}` placeholders in strings.

use std::fmt::Write;

use indexmap::IndexMap;

use crate::marker::MAX_NAME_LEN;
use crate::{Diagnostic, Nonce, Variables, did_you_mean};

/// The maximum total size of the strings in one instance.
const MAX_TEXT_BYTES: usize = 64 << 20;
const MAX_PLACEHOLDER_LEN: usize = 1024;

/// Variables whose values are known only once a session is bound.
pub(crate) const SESSION_VARIABLES: [&str; 2] = ["CWD", "SESSION"];

/// Escapes `{{` in `text`, so that template substitution returns the original text.
pub fn escape(text: &str) -> String {
    text.replace("{{", "{{{{")
}

/// Returns the placeholder for a session variable that is not bound yet. The nonce distinguishes it from an escaped
/// `{{CWD}}`.
pub(crate) fn format_session_placeholder(name: &str, nonce: &Nonce) -> String {
    format!("{{{{{name}:{nonce}}}}}")
}

/// A step's lexical scope: the iteration of the innermost `repeat`, and the enclosing fragment's arguments.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope<'a> {
    pub iteration: Option<usize>,
    pub arguments: Option<&'a IndexMap<String, String>>,
}

/// Renders the templates of one instance.
pub(crate) struct TemplateRenderer<'a> {
    pub nonce: &'a Nonce,
    pub variables: &'a Variables,
    pub byte_count: usize,
}

impl TemplateRenderer<'_> {
    pub fn render(&mut self, text: &str, scope: Scope<'_>) -> Result<String, Diagnostic> {
        let mut output = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once("{{") {
            output += before;
            let placeholder = after[..after.floor_char_boundary(MAX_PLACEHOLDER_LEN)].split_once("}}");
            rest = if let Some(after) = after.strip_prefix("{{") {
                output += "{{";
                after
            } else if let Some((placeholder, _)) = placeholder
                && let Some(value) = self.resolve_placeholder(placeholder, scope)?
            {
                self.count_bytes(value.len())?;
                output += &value;
                &after[placeholder.len() + 2..]
            } else {
                output.push('{');
                &rest[before.len() + 1..]
            };
        }
        Ok(output + rest)
    }

    /// Adds `bytes` to the total, and fails if that exceeds [`MAX_TEXT_BYTES`].
    pub fn count_bytes(&mut self, bytes: usize) -> Result<(), Diagnostic> {
        self.byte_count = self.byte_count.saturating_add(bytes);
        if self.byte_count > MAX_TEXT_BYTES { Err(text_limit_error()) } else { Ok(()) }
    }

    /// Returns the value of `placeholder`, or `None` if the braces are literal text.
    fn resolve_placeholder(&self, placeholder: &str, scope: Scope<'_>) -> Result<Option<String>, Diagnostic> {
        if let Some(argument) = scope.arguments.and_then(|arguments| arguments.get(placeholder)) {
            return Ok(Some(argument.clone()));
        }
        let is_name = placeholder.len() <= MAX_NAME_LEN
            && placeholder.starts_with(|c: char| c.is_ascii_alphabetic() || c == '#')
            && placeholder.chars().all(|c| c.is_ascii_alphanumeric() || "_-#".contains(c));
        if !is_name {
            return generate_filler(placeholder);
        }
        let name = match scope.iteration {
            Some(iteration) => placeholder.replace('#', &iteration.to_string()),
            None if placeholder.contains('#') => {
                return Err(Diagnostic::new(format!(
                    "`{{{{{placeholder}}}}}` uses the iteration number outside `repeat`"
                )));
            }
            None => placeholder.to_owned(),
        };
        Ok(match placeholder {
            "#" => Some(name),
            _ if placeholder.starts_with('#') => None,
            _ if name.contains(|c: char| c.is_ascii_lowercase()) => Some(self.nonce.format_marker(&name)),
            _ if SESSION_VARIABLES.contains(&placeholder) => Some(format_session_placeholder(placeholder, self.nonce)),
            "SCRATCH" => Some(self.variables.scratch.clone()),
            "LISTENER" => Some(self.variables.listener.clone()),
            _ => {
                let help = did_you_mean(placeholder, ["SCRATCH", "LISTENER", "CWD", "SESSION"])
                    .unwrap_or_else(|| "write a marker in lower case, and literal braces as `{{{{`".to_owned());
                return Err(Diagnostic::new(format!("unknown variable `{placeholder}`")).help(help));
            }
        })
    }
}

fn text_limit_error() -> Diagnostic {
    Diagnostic::new(format!("the scenario expands to more than {} MiB of text", MAX_TEXT_BYTES >> 20))
}

/// Expands a placeholder such as `64KiB of text` or `200 lines of text`.
fn generate_filler(placeholder: &str) -> Result<Option<String>, Diagnostic> {
    let Some((amount, text)) = placeholder.split_once(" of ").filter(|(_, text)| !text.is_empty()) else {
        return Ok(None);
    };
    let (count, unit) = amount.split_at(amount.bytes().take_while(u8::is_ascii_digit).count());
    let Ok(count) = count.parse::<usize>() else { return Ok(None) };
    let bytes = match unit.trim() {
        "bytes" => count,
        "KiB" => count.saturating_mul(1 << 10),
        "MiB" => count.saturating_mul(1 << 20),
        "lines" => count_line_bytes(count, text),
        _ => return Ok(None),
    };
    if bytes > MAX_TEXT_BYTES {
        return Err(text_limit_error());
    }
    let mut output = String::with_capacity(bytes);
    if unit.trim() == "lines" {
        for line in 1..=count {
            _ = writeln!(output, "{}", text.replace('#', &line.to_string()));
        }
        output.pop();
    } else {
        output = text.repeat(bytes.div_ceil(text.len()));
        output.truncate(output.floor_char_boundary(bytes));
    }
    Ok(Some(output))
}

/// Returns the size in bytes of `count` lines of `text`, with each `#` replaced by the line number.
fn count_line_bytes(count: usize, text: &str) -> usize {
    // The lines from 10 on have a second digit, those from 100 on a third, and so on.
    let extra_digits = (1..=count.max(1).ilog10()).map(|power| count - 10_usize.pow(power) + 1);
    let extra_digits = extra_digits.fold(0, usize::saturating_add).saturating_mul(text.matches('#').count());
    count.saturating_mul(text.len() + 1).saturating_add(extra_digits)
}
