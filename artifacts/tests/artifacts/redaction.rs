//! Secrets are redacted in every file, and other text is unchanged.

use std::sync::mpsc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use sha2::{Digest, Sha256};
use understudy_artifacts::*;

use crate::run::*;

const CONFIGURED_SECRET: &str = "zq/wv \"é\"&kx+7";

fn create_redactor() -> Redactor {
    Redactor::without_environment([CONFIGURED_SECRET.to_owned(), "first".to_owned()])
}

/// Built at run time, so that secret scanners do not flag this file.
fn create_key(prefix: &str) -> String {
    format!("{prefix}{}", "Zq7Wv".repeat(8))
}

#[test]
fn redacts_secrets_by_format_and_context() {
    let cases = [
        ("http://h/lab?token=abc&reset", "http://h/lab?token=[redacted]&reset"),
        ("ws://h/?a=1&X-Amz-Signature=abc#x", "ws://h/?a=1&X-Amz-Signature=[redacted]#x"),
        ("/login?next=%2Flab%3Ftoken%3Dabc", "/login?next=%2Flab%3Ftoken%3D[redacted]"),
        ("postgres://me:p@ss@db/x", "postgres://me:[redacted]@db/x"),
        ("Authorization: Basic dTpw\nHost: h", "Authorization: [redacted]\nHost: h"),
        ("Set-Cookie: a=1; b=\"2\"; Path=/", "Set-Cookie: [redacted]"),
        ("sent Bearer abcdefgh12345678 twice", "sent Bearer [redacted] twice"),
        ("DB_PASSWORD=hunter22 npm start", "DB_PASSWORD=[redacted] npm start"),
        (r#"{\"apiKey\":\"a b\",\"n\":1}"#, r#"{\"apiKey\":\"[redacted]\",\"n\":1}"#),
        ("serve --api-key hunter22 -v", "serve --api-key [redacted] -v"),
        ("a -----BEGIN EC PRIVATE KEY-----\nabc\n-----END EC PRIVATE KEY----- b", "a [redacted] b"),
        ("?token=1234abcdef0123456789abcdef015678", "?token=[redacted]"),
    ];
    for (text, expected) in cases {
        assert_eq!(create_redactor().redact_text(text), expected);
        assert_eq!(create_redactor().redact_text(expected), expected);
    }
    for prefix in ["sk-ant-", "ghp_", "github_pat_", "xoxb-", "AIza", "npm_"] {
        assert_eq!(create_redactor().redact_text(&format!("use {}.", create_key(prefix))), "use [redacted].");
    }
}

#[test]
fn redacts_a_configured_secret_in_each_encoding() {
    let encodings = [
        CONFIGURED_SECRET,
        r#"zq\/wv \"\u00E9\"&kx+7"#,
        r#"zq/wv \\\"é\\\"&kx+7"#,
        "zq%2Fwv%20%22%C3%A9%22%26kx%2B7",
        "zq%2fwv+%22%c3%a9%22%26kx%2b7",
        "zq&#x2F;wv &quot;é&#34;&amp;kx+7",
        "enEvd3YgIsOpIiZreCs3",
    ];
    for encoding in encodings {
        assert_eq!(create_redactor().redact_text(&format!("<{encoding}>")), "<[redacted]>", "{encoding}");
    }
}

#[test]
fn redacts_a_secret_that_a_quoted_step_splits_or_truncates() {
    let redactor = Redactor::without_environment(["opénsesamé".to_owned()]);
    let key = create_key("ghp_");
    let step = format!(r#"["a","","b opé","n","sesamé"," c {}","{} d","opé","ns…"#, &key[..9], &key[9..]);
    assert_eq!(redactor.redact_text(&step), r#"["a","","b [redacted]"," c [redacted] d","[redacted]…"#);
    assert_eq!(redactor.redact_text("a stop…"), "a stop…");
}

#[test]
fn preserves_markers_and_ordinary_text() {
    for text in [
        "4821first9137 and token: 4821second129137, ?key=4821first9137",
        "SyntaxError: Unexpected token '<' in task-runner-with-a-very-long-name",
        "stopReason: max_tokens, inputTokens: 1234567 at http://127.0.0.1:8080/a?page=2",
    ] {
        assert_eq!(create_redactor().redact_text(text), text);
    }
    let mut frame = json!({
        "authMethods": [{ "id": "api-key", "name": "API key" }],
        "usage": { "totalTokens": 12 },
        "properties": { "password": { "type": "string" } },
        "token": "4821first9137",
    });
    assert!(!create_redactor().redact_json(&mut frame));
    assert!(!["PWD", "OLDPWD", "SSH_AUTH_SOCK", "TOKENIZERS_PARALLELISM"].into_iter().any(is_secret_name));
}

#[test]
fn redacts_all_environment_values_and_headers_of_an_mcp_server() {
    let create_servers = |secret: &str| {
        json!({ "mcpServers": [
            { "name": "db", "args": ["--token", secret, "-v"], "env": [{ "name": "PLAIN", "value": secret }] },
            { "name": "web", "url": "http://h/", "headers": { "X-Tenant": secret } },
        ], "env": [{ "name": "MY_TOKEN", "value": secret }, { "name": "TERM", "value": "dumb" }] })
    };
    let mut frame = create_servers("x");
    assert!(create_redactor().redact_json(&mut frame));
    assert_eq!(frame, create_servers(REDACTED));
}

#[test]
fn redacts_assignments_and_command_line_credentials() {
    for template in [
        "DB_PASSWORD=VALUE npm start",
        "apiKey: string = \"VALUE\"",
        "token := \"VALUE\"",
        "'api_key' => 'VALUE'",
        "curl -s -u me:VALUE http://h/",
        "API_KEY_PROD=VALUE",
        "API_KEY\x1b[0m=\x1b[1;32mVALUE\x1b[0m",
    ] {
        for secret in ["Zq7WvZq7Wv", "Zq7&Wv;Zq(7Wv"] {
            assert_eq!(
                create_redactor().redact_text(&template.replace("VALUE", secret)),
                template.replace("VALUE", REDACTED)
            );
        }
    }
    assert_eq!(
        create_redactor().redact_text(&format!("https://{}@h/r.git", create_key(""))),
        "https://[redacted]@h/r.git"
    );
}

#[test]
fn redacts_passwords_that_resemble_code() {
    for (text, expected) in [
        ("password: \"correct.horse.battery\"", "password: \"[redacted]\""),
        ("DB_PASSWORD=correct.horse; make", "DB_PASSWORD=[redacted]; make"),
        ("password: Hunter(22", "password: [redacted]"),
        ("password=Summer&123;", "password=[redacted];"),
        ("Password=ab;c(d9;Database=orders", "Password=[redacted];Database=orders"),
    ] {
        assert_eq!(Redactor::default().redact_text(text), expected);
    }
}

#[test]
fn redacts_a_key_after_an_escape_sequence() {
    for prefix in ["\x1b[32m", "key\x1b[32m", r"\u001b[32m"] {
        let text = format!("{prefix}{} end", create_key("ghp_"));
        let expected = format!("{prefix}{REDACTED} end");
        assert_eq!(create_redactor().redact_text(&text), expected);
        assert_eq!(create_redactor().redact_chunks(&[&text[..3], &text[3..]]).concat(), expected);
    }
}

#[test]
fn preserves_code_prose_and_common_values() {
    let redactor = Redactor::without_environment(["test", "true", "dark"].map(String::from));
    for text in [
        "understudy run 'tests/a.yaml'",
        "dark mode is true",
        &format!("A token: {}", "abcdefghij".repeat(20)),
        "const token = lexer.next();",
        "let token = tokens[index]; self.api_key = api_key",
        "connect(token=access_token, password=settings.password)",
        "interface Login { password: string; token?: string }",
        "const cookie = request.headers.cookie; let authorization: string;",
        "const apiKey = process.env.API_KEY;",
        "token = await fetchToken(user)",
        "export API_KEY=$API_KEY TOKEN=\"${TOKEN}\"",
        "The header is -----BEGIN PRIVATE KEY-----\nand the footer is -----END PRIVATE KEY----- as usual.",
        "It starts with -----BEGIN PRIVATE KEY----- and then has Base64.",
    ] {
        assert_eq!(redactor.redact_text(text), text);
    }
    assert_eq!(redactor.count_redacted_values(), 0);
}

#[test]
fn clones_share_the_count_of_distinct_redacted_values() {
    let redactor = create_redactor();
    let clone = redactor.clone().with_secrets_from("http://h/");
    let key = create_key("ghp_");
    clone.redact_text(&key);
    clone.redact_chunks(&["a ", &key[..9], &key[9..30], &key[30..], " b"]);
    assert_eq!(redactor.count_redacted_values(), 1);
    clone.redact_json(&mut json!({ "password": "x", "token": REDACTED }));
    assert_eq!(redactor.count_redacted_values(), 2);
}

#[test]
fn redacts_fragments_of_a_detected_value() {
    let redactor = Redactor::default();
    redactor
        .redact_text("DB_PASSWORD=Zq7Wv8Kx3Jm5Rt2Y and password: \"required\" and SECRET_KEY=/home/user/key2024.pem");
    assert_eq!(redactor.redact_text("ends with 8kx3jm5r."), "ends with [redacted].");
    let ordinary_text = "a required file in /home/user/key2024.pem";
    assert_eq!(redactor.redact_text(ordinary_text), ordinary_text);
    assert_eq!(redactor.count_redacted_values(), 3);
}

#[test]
fn preserves_words_that_a_configured_value_contains() {
    let redactor = Redactor::without_environment(["development-secret".to_owned(), "scenarios".to_owned()]);
    assert_eq!(redactor.redact_text("run scenarios/development.yaml"), "run scenarios/development.yaml");
    assert_eq!(redactor.redact_text("scenarios, pment-secret"), "[redacted], [redacted]");
}

#[test]
fn redacts_keys_from_the_rule_set_except_inside_encoded_data() {
    let hexadecimal: String = (0..64_u32).filter_map(|index| char::from_digit(index * 7 % 16, 16)).collect();
    for key in [format!("dop_v1_{hexadecimal}"), format!("shpat_{}", &hexadecimal[..32])] {
        assert_eq!(Redactor::default().redact_text(&format!("use {key} now")), "use [redacted] now");
    }
    let image = format!("{0}/SK{1}/{0}", create_key("Q"), &hexadecimal[..32]);
    assert_eq!(Redactor::default().redact_text(&image), image);
}

#[test]
fn redacts_a_private_key_without_a_footer_and_keeps_the_text_after_it() {
    let text = format!(
        "1: -----BEGIN RSA PRIVATE KEY-----\n2: {}\n3: {}\nThe rest is cut off.",
        create_key("A"),
        create_key("B")
    );
    assert_eq!(Redactor::default().redact_text(&text), "1: [redacted]\nThe rest is cut off.");
}

#[test]
fn redacts_keys_split_across_interleaved_streams() {
    let key = create_key("ghp_");
    let mut events = Vec::new();
    for piece in [&key[..2], &key[2..7], &key[7..]] {
        let updates = [
            json!({ "sessionUpdate": "tool_call_update", "toolCallId": "a", "_meta": { "terminal_output": { "data": piece } } }),
            json!({ "sessionUpdate": "agent_thought_chunk", "content": { "text": piece }, "_meta": { "phase": 1 } }),
            json!({ "sessionUpdate": "agent_message_chunk", "content": { "text": " and " } }),
        ];
        events.extend(updates.map(|update| create_frame_event(json!({ "params": { "update": update } }))));
    }
    let run = TestRun::start_observed(create_run_start(&["page.clean"]), &[], ());
    run.emit_attempt("page.clean", 1, events, Verdict::Pass);
    let record = run.finish();
    let frames = record.read_text("peer.jsonl");
    let redacted_lines: Vec<_> = frames.lines().map(|line| line.contains(r#":"[redacted]""#)).collect();
    assert_eq!(redacted_lines, [true, true, false].repeat(3), "{frames}");
    assert!(record.read_text("record.md").contains("Redacted 1 secret value."));
}

#[test]
fn batches_lines_of_app_output() {
    let line_count = 100_000;
    let run = TestRun::start_observed(create_run_start(&["page.clean"]), &[], ());
    let lines = (0..line_count).map(|_| EventKind::AppOutput { text: "y".into() });
    run.emit_attempt("page.clean", 1, lines, Verdict::Pass);
    let record = run.finish();
    assert!(record.read_text("app.log") == "y\n".repeat(line_count));
    // Memory use is proportional to the number of events.
    assert!(record.evidence.read_events().unwrap().len() < line_count / 100);
}

#[test]
fn lists_the_parts_of_a_setting_that_may_be_secret() {
    for value in [
        "production",
        "true",
        "8080",
        "/home/user",
        "/usr/local/bin:/usr/bin",
        "127.0.0.1",
        "localhost:5432",
        "https://api.example.com:8443/v1/completions?stream=true",
    ] {
        assert_eq!(list_possible_secrets(value), [""; 0], "{value}");
    }
    for (value, expected) in [
        ("Zq7Wv8Kx3Jm5", "Zq7Wv8Kx3Jm5"),
        ("swordfish", "swordfish"),
        ("postgres://orders:hunter2@localhost/orders", "hunter2"),
        ("https://hooks.example.com/services/Zq7Wv8Kx3Jm5", "Zq7Wv8Kx3Jm5"),
    ] {
        assert_eq!(list_possible_secrets(value), [expected]);
    }
}

#[test]
fn evicts_the_oldest_detected_values_and_keeps_the_configured() {
    let (configured, oldest, newest) = ("Cf4Gh6Jk8Lm2Np", "Zq7Wv8Kx3Jm5Rt2Y", "Bd9Xs1Ty5Ue3Ho7A");
    let redactor = Redactor::without_environment([configured.to_owned()]);
    let detect_value = |value: &str| redactor.redact_json(&mut json!({ "token": value }));
    detect_value(oldest);
    detect_value(&format!("{configured}0"));
    for batch in 0..50_u64 {
        let hash_index = |index: u64| format!("{:016x}", (batch * 1000 + index).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        detect_value(&(1..700).map(hash_index).collect::<String>());
    }
    detect_value(newest);
    let text = format!("{} {oldest} {newest}", &configured[2..]);
    assert_eq!(redactor.redact_text(&text), format!("[redacted] {oldest} [redacted]"));
    detect_value(oldest);
    assert_eq!(redactor.redact_text(oldest), REDACTED);
}

#[test]
fn redacts_a_value_that_was_written_before_it_was_identified() {
    let secret = "Zq7Wv8Kx3Jm5Rt2Y";
    let unchanged_frame = create_frame_event(r#"{ "id" : 1.50 }"#);
    for ending in [Ending::Complete, Ending::Interrupted] {
        let run = TestRun::start(create_run_start(&["page.clean", "a", "b"]));
        let events = [
            EventKind::AppOutput { text: format!("using {secret} now") },
            create_chunk_event(&secret[..6]),
            create_chunk_event(&secret[6..11]),
            create_chunk_event(&secret[11..]),
            unchanged_frame.clone(),
            create_frame_event(json!({ "long": format!("{secret} {}", "-".repeat(5000)) })),
            create_page_error(secret),
            create_part_event("part", Verdict::Fail),
            EventKind::Screenshot(create_screenshot("page", &[])),
        ];
        run.emit_attempt("a", 1, events, Verdict::Pass);
        run.emit_attempt("b", 1, [EventKind::Note { text: format!("token={secret}") }], Verdict::Pass);
        let record = run.finish_with(ending);

        for name in ["events.jsonl", "peer.jsonl", "app.log", "record.json", "record.md", "report.html", "junit.xml"] {
            let text = record.read_text(name);
            assert!(!["Zq7Wv8", "Kx3Jm", "5Rt2Y"].iter().any(|piece| text.contains(piece)), "{name}: {text}");
        }
        assert_eq!(record.read_text("app.log"), "using [redacted] now\n");
        let parse_line = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap();
        let frames: Vec<_> = record.read_text("peer.jsonl").lines().map(parse_line).collect();
        assert_eq!(frames.len(), 5);
        assert_eq!(frames[1]["frame"]["params"]["update"]["content"]["text"], REDACTED);
        assert!(frames[4]["frame"]["long"].as_str().unwrap().ends_with("-… [921 more bytes not kept]"));
        assert!(record.evidence.read_events().unwrap().iter().any(|event| event.kind == unchanged_frame));
        assert!(record.read_text("record.md").contains("Redacted 1 secret value."));
        assert_eq!(record.screenshots[0].file, "screenshots/a-page.png");
        let digest = Sha256::digest(record.read_text("app.log"));
        assert_eq!(record.files["app.log"], digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn redacts_secrets_for_any_chunk_sizes(sizes in prop::collection::vec(1..9_usize, 1..9)) {
        let (key, filler) = (create_key("ghp_"), "then more. ".repeat(20));
        let text = format!("one {CONFIGURED_SECRET} two {key} {filler}Authorization: Basic zqzq wvwv\nthree");
        let (mut rest, mut sizes) = (text.chars().peekable(), sizes.iter().cycle());
        let pieces = std::iter::from_fn(|| rest.peek().is_some().then(|| rest.by_ref().take(*sizes.next().unwrap()).collect()));
        let pieces: Vec<String> = pieces.collect();
        let redacted = create_redactor().redact_chunks(&pieces);
        prop_assert_eq!(redacted.len(), pieces.len());
        prop_assert_eq!(redacted.concat().replace(REDACTED, ""), format!("one  two  {filler}Authorization: \nthree"));
    }
}

struct EventCollector(mpsc::Sender<String>);

impl Observer for EventCollector {
    fn on_event(&mut self, event: &Event) {
        self.0.send(serde_json::to_string(event).unwrap()).unwrap();
    }
}

#[test]
fn redacts_secrets_in_files_file_names_and_observed_events() {
    let secret = "fixturesesame";
    let mut start = create_run_start(&["page.clean"]);
    (start.setup.label, start.setup.command, start.plan[0].title) = (secret.into(), secret.into(), secret.into());
    start.setup.app_url = "http://h/?token=fixtureinurl".into();
    start.policy.known.insert("page.clean".into(), secret.into());
    let (sender, receiver) = mpsc::channel();
    let run = TestRun::start_observed(start, &[secret], EventCollector(sender));
    let mismatch = Some(Mismatch { sent: secret.into(), expected: secret.into(), actual: secret.into() });
    let create_output = |text: &str| EventKind::AppOutput { text: text.into() };
    let events = [
        EventKind::EnvironmentDetected(DetectedEnvironment { client: Some(secret.into()), ..Default::default() }),
        EventKind::Step { line: 1, role: StepRole::Action, text: secret.into() },
        create_chunk_event("it is fixture"),
        create_frame_event(json!({ "method": "between" })),
        create_chunk_event("sesame"),
        create_frame_event(r#"{"a":"fixture\u0073esame"}"#),
        create_frame_event(format!("not JSON {secret}")),
        // Truncation before redaction would leak the secret's prefix.
        create_frame_event(json!({ "long": format!("{}{secret}", "-".repeat(4088)) })),
        create_page_error(secret),
        create_output("fixture\x1b[1msesame"),
        create_output("log in with fixtureinurl"),
        create_output("-----BEGIN PRIVATE KEY-----"),
        create_output("fixturekeyline"),
        create_output("-----END PRIVATE KEY----- and on"),
        EventKind::Note { text: secret.into() },
        EventKind::Screenshot(create_screenshot(secret, &[])),
        EventKind::Parity {
            group: secret.into(),
            name: secret.into(),
            support: Support::Gap,
            screenshot: Some(create_screenshot(secret, &[])),
        },
        EventKind::PartFinished {
            name: "x".into(),
            advice: false,
            result: CheckResult { mismatch, ..create_result(Verdict::Fail, secret) },
        },
    ];
    run.emit_attempt("page.clean", 1, events, Verdict::Pass);
    let record = run.finish();

    let names = record.files.keys().map(String::as_str).chain(["record.json"]);
    let files =
        names.map(|name| format!("{name} {}", String::from_utf8_lossy(&record.evidence.read_file(name).unwrap())));
    for text in files.chain(receiver).chain([record.evidence.directory.display().to_string()]) {
        assert!(!text.contains("fixture") && !text.contains("esame"), "{text}");
    }
    let frames = record.read_text("peer.jsonl");
    let order = ["it is [redacted]", "between", "not JSON"].map(|text| frames.find(text).unwrap());
    assert!(order.is_sorted());
    assert!(record.read_text("app.log").ends_with(" and on\n"));
}
