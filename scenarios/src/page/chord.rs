//! Parsing of key combinations.

use crate::did_you_mean;

/// Keys that are held together, as WebDriver's code points: <https://www.w3.org/TR/webdriver2/#keyboard-actions>
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chord(pub Vec<char>);

const KEYS: [(&str, char); 18] = [
    ("Backspace", '\u{e003}'),
    ("Tab", '\u{e004}'),
    ("Enter", '\u{e006}'),
    ("Shift", '\u{e008}'),
    ("Control", '\u{e009}'),
    ("Alt", '\u{e00a}'),
    ("Escape", '\u{e00c}'),
    ("Space", '\u{e00d}'),
    ("PageUp", '\u{e00e}'),
    ("PageDown", '\u{e00f}'),
    ("End", '\u{e010}'),
    ("Home", '\u{e011}'),
    ("ArrowLeft", '\u{e012}'),
    ("ArrowUp", '\u{e013}'),
    ("ArrowRight", '\u{e014}'),
    ("ArrowDown", '\u{e015}'),
    ("Delete", '\u{e017}'),
    ("Meta", '\u{e03d}'),
];

impl Chord {
    /// Parses a key or a combination, such as `a`, `Enter` or `Control+Enter`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let parse_key = |name: &str| match name.parse::<char>() {
            Ok(character) => Ok(character),
            Err(_) => {
                let name = if name.eq_ignore_ascii_case("ctrl") { "Control" } else { name };
                let known = KEYS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
                known.map(|(_, code)| *code).ok_or_else(|| {
                    let names = KEYS.map(|(known, _)| known);
                    let help = did_you_mean(name, names).unwrap_or_else(|| format!("use {}", names.join(", ")));
                    format!("unknown key `{name}`: {help}")
                })
            }
        };
        match text.strip_suffix("++") {
            Some(modifiers) => modifiers.split('+').chain(["+"]).map(parse_key).collect::<Result<_, _>>().map(Self),
            None if text == "+" => Ok(Self(vec!['+'])),
            None => text.split('+').map(parse_key).collect::<Result<_, _>>().map(Self),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_plus_sign_as_key() {
        assert_eq!(Chord::parse("+"), Ok(Chord(vec!['+'])));
        assert_eq!(Chord::parse("Control++"), Ok(Chord(vec!['\u{e009}', '+'])));
        assert!(Chord::parse("Control+").is_err());
    }
}
