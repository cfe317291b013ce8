//! Durations, chords, variables, templates, redaction, and the panel's Markdown.

use serde_json::json;
use understudy_artifacts::Redactor;
use understudy_driver::expand_variables;
use understudy_panel::markdown::{Stream, render};
use understudy_scenarios::page::Chord;
use understudy_scenarios::{Duration, Nonce, Scenario, Step, Variables, escape};

use crate::{check_error_message, read_sample, run_fuzzer};

fn fuzz_text(name: &str, count: usize, samples: &[&str], target: impl Fn(&str) -> bool + Send + 'static) {
    let samples = samples.iter().map(ToString::to_string).collect();
    run_fuzzer(name, count, samples, move |input| target(&String::from_utf8_lossy(input)));
}

/// Splits `text` into at most 64 chunks, whose size is derived from its length.
fn split_into_chunks(text: &str) -> Vec<String> {
    let characters: Vec<_> = text.chars().collect();
    characters.chunks(1 + text.len() % 7 + text.len() / 64).map(String::from_iter).collect()
}

#[test]
fn fuzz_duration() {
    fuzz_text("duration", 2000, &["80ms", "1.5s", "2m", "1440m", "0.001 ms", "86399999.999ms"], |text| {
        check_error_message(text.parse::<Duration>())
            .inspect(|time| assert_eq!(time.to_string().parse(), Ok(*time)))
            .is_some()
    });
}

#[test]
fn fuzz_chord() {
    fuzz_text("chord", 1000, &["a", "Enter", "Control+Shift+ArrowUp", "ctrl+a", "+"], |text| {
        let Some(Chord(keys)) = check_error_message(Chord::parse(text)) else { return false };
        if let [key] = keys[..] {
            assert_eq!(Chord::parse(&format!("Alt+{text}")), Ok(Chord(vec!['\u{e00a}', key])));
        }
        true
    });
}

#[test]
fn fuzz_variables() {
    fuzz_text(
        "variables",
        2000,
        &["http://127.0.0.1:${PORT}/?agent=${AGENT_URL}", "$${a} $PORT ${env:PATH}"],
        |text| {
            assert_eq!(expand_variables(&text.replace("${", "$${"), |_| None).as_deref(), Ok(text));
            expand_variables(text, |name| Some(name.to_owned())).is_ok()
        },
    );
}

#[test]
fn fuzz_template() {
    let samples =
        ["Step {{line#}} of {{#}} in {{SCRATCH}}", "{{{{a}} {{{b}}} {{ c }}", "{{20 bytes of é}}{{2 lines of #}}"];
    fuzz_text("template", 1000, &samples, |text| {
        let steps = |steps| serde_json::from_value::<Vec<Step>>(steps).unwrap();
        let filled = |text: &str| {
            let steps = steps(json!([{ "repeat": { "times": 1, "steps": [{ "say": text }] } }]));
            Scenario { steps, ..Scenario::default() }.instantiate(&Variables::default())
        };
        assert_eq!(filled(&escape(text)).unwrap().steps, steps(json!([{ "say": text }])));
        let nonce = Nonce::random().unwrap();
        let marker = nonce.format_marker("needle");
        assert!(nonce.find_markers(&format!("{text} {marker}{text}")).any(|found| found == marker));
        check_error_message(filled(text)).is_some()
    });
}

#[test]
fn fuzz_redaction() {
    const SECRET: &str = "hunter2/Zq x+9é";
    let redactor = Redactor::without_environment([SECRET.to_owned()]);
    let samples = [
        "Authorization: Bearer abcdefghijklmnop\nCookie: a=b; c=\"d\"",
        "https://me:pass@host.invalid/?token=abcdef123&x=1 --api-key 'one two' hunter2/Zq…",
        r#"{"mcpServers":[{"env":[{"name":"A","value":"b"}],"args":["--token","c"]}],"password":1234}"#,
        r#"["hunter2","/Zq x"] 4821first9137 sk-aaaaaaaaaaaaaaaaaaaaaaaa hunter2%2FZq+x%2B9%C3%A9"#,
    ];
    fuzz_text("redaction", 300, &samples, move |text| {
        let (before, after) = text.split_at(text.floor_char_boundary(text.len() / 2));
        let planted = format!("{before}{SECRET}{after}");
        let whole = redactor.redact_text(&planted);
        let cut = redactor.redact_chunks(&split_into_chunks(&planted));
        assert_eq!(cut.len(), split_into_chunks(&planted).len());
        let mut value = json!({ &planted: [planted, serde_json::from_str::<serde_json::Value>(text).ok()] });
        assert!(redactor.redact_json(&mut value));
        for clean in [whole, cut.concat(), value.to_string()] {
            assert!(!clean.contains(SECRET), "{clean}");
        }
        true
    });
}

#[test]
fn fuzz_markdown() {
    const TAGS: &str =
        "p a em strong del code pre blockquote ul ol li h1 h2 h3 h4 h5 h6 hr br input table thead tbody tr th td";
    let pages = ["README.md", "docs/peer.md", "docs/agent-steps.md"].map(read_sample).concat();
    let mut samples: Vec<_> = pages.split("\n#").filter(|section| section.len() < 800).collect();
    let dense = [
        "- [x] a\n\n  > b\n1. c\n\n<div>\n\n![d](e) <f@g.h> [i]\n\n    j\nk\n---\n",
        "a\n| b |\n|-|\n# c\n```\nd\n```\n\n[e]: f\n\n***\n",
    ];
    samples.extend(dense.repeat(8));
    fuzz_text("markdown", 200, &samples, |text| {
        let whole = render(text);
        for tag in whole.split('<').skip(1) {
            let name = tag.trim_start_matches('/').split([' ', '>']).next().unwrap();
            assert!(TAGS.split(' ').any(|known| known == name), "<{tag}");
        }
        let mut stream = Stream::default();
        let mut settled = String::new();
        let mut open = String::new();
        for piece in split_into_chunks(text) {
            stream.push(&piece);
            let change = stream.take_change();
            if change.restart {
                settled.clear();
            }
            settled += &change.settled;
            open = change.open;
        }
        assert_eq!(settled + &open, whole);
        true
    });
}
