//! The marker grammar.

use understudy_scenarios::{MAX_MARKER_LEN, Nonce, has_marker_shape, parse_marker_name, strip_nonces};

#[test]
fn parses_name_of_generated_marker() {
    let nonce = Nonce::random().unwrap();
    for (placeholder, expected) in [("first", "first"), ("My-word", "myword"), ("step12345", "step12345")] {
        assert_eq!(parse_marker_name(&nonce.format_marker(placeholder)), Some(expected));
    }
}

#[test]
fn rejects_text_that_is_not_exactly_one_marker() {
    for text in ["", "48219137", "482first9137", "54821first9137", "4821first913", "4821First9137", "4821first9137."] {
        assert!(!has_marker_shape(text), "{text}");
    }
}

#[test]
fn rejects_marker_longer_than_max_length() {
    let build_marker = |total_len: usize| format!("4821{}9137", "a".repeat(total_len - 8));
    assert!(has_marker_shape(&build_marker(MAX_MARKER_LEN)));
    assert!(!has_marker_shape(&build_marker(MAX_MARKER_LEN + 1)));
}

#[test]
fn strips_nonces_and_keeps_other_digits() {
    assert_eq!(strip_nonces("\"4821first9137\", 1000step25678 at 1440x900"), "\"first\", step2 at 1440x900");
}
