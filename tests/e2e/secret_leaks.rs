//! Secrets at random offsets and chunk boundaries, in fields of the page, and next to ordinary text.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{CommandOutput, Project, ROOT, UNDERSTUDY};
use crate::test_app;

const SEED: u64 = 15;
const FRAGMENT_LENGTH: usize = 8;
/// Contexts that make the value at `VALUE` a secret.
const TEMPLATES: [&str; 10] = [
    "ghp_VALUE",
    "sk-ant-api03-VALUE",
    "DEPLOY_TOKEN=VALUE",
    "API_KEY_PROD=VALUE",
    "\x1b[1mDB_PASSWORD\x1b[0m=\x1b[32mVALUE\x1b[0m",
    "apiKey: string = \"VALUE\"",
    "token := \"VALUE\"",
    "'api_key' => 'VALUE'",
    "curl -u deploy:VALUE https://example.invalid",
    "https://VALUE@example.invalid/repository.git",
];

/// Generates texts that contain secrets, and records the secrets.
struct SecretGenerator {
    rng: Rng,
    secrets: Vec<String>,
}

impl SecretGenerator {
    fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), secrets: Vec::new() }
    }

    fn generate_secret(&mut self) -> String {
        let secret: String = (0..36).map(|_| self.rng.alphanumeric()).collect();
        self.secrets.push(secret.clone());
        secret
    }

    /// Returns `template` with a new secret, after a random amount of prose.
    fn generate_line(&mut self, template: &str) -> String {
        let prose = "the orchard report says so ".repeat(3);
        let prefix = &prose[self.rng.usize(..prose.len())..];
        format!("{prefix}{}", template.replace("VALUE", &self.generate_secret()))
    }

    /// Returns one paragraph for each template, in random order.
    fn generate_text(&mut self) -> String {
        let mut templates = TEMPLATES;
        self.rng.shuffle(&mut templates);
        templates.map(|template| self.generate_line(template) + "\n\n").concat()
    }

    fn generate_chunks(&mut self) -> Vec<String> {
        let text = self.generate_text();
        let mut remainder = text.as_str();
        let mut chunks = Vec::new();
        while !remainder.is_empty() {
            let (chunk, rest) = remainder.split_at(self.rng.usize(1..40).min(remainder.len()));
            chunks.push(chunk.to_owned());
            remainder = rest;
        }
        chunks
    }

    /// Asserts that neither `output` nor any file in `paths` contains a fragment of a secret, in either case.
    #[track_caller]
    fn assert_no_leak(&self, output: &str, paths: &[PathBuf]) {
        let files = paths.iter().map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap()));
        for (name, text) in files.chain([("the terminal".to_owned(), output.to_owned())]) {
            for line in text.to_lowercase().lines() {
                for secret in self.secrets.iter().map(|secret| secret.to_lowercase()) {
                    let mut fragments = (FRAGMENT_LENGTH..=secret.len()).map(|end| &secret[end - FRAGMENT_LENGTH..end]);
                    let leak = fragments.find(|fragment| line.contains(fragment));
                    assert_eq!(leak, None, "in {name}: {line}");
                }
            }
        }
    }
}

fn list_files(directory: &Path) -> Vec<PathBuf> {
    fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect()
}

fn run_live(project: &Project, agent_steps: Value) -> CommandOutput {
    project.write("agent.yaml", json!({ "steps": agent_steps }).to_string());
    project.run(&format!("run live.turn --agent \"'{UNDERSTUDY}' peer agent.yaml\""))
}

#[test]
fn a_live_run_passes_and_leaks_no_fragment() {
    let mut generator = SecretGenerator::new(SEED);
    let project = Project::for_panel("", "timeout: 30s");
    project.write("startup.log", generator.generate_text());
    project.write("understudy.yaml", project.read("understudy.yaml").replace("start: ", "start: cat startup.log; "));
    let title = format!("Run API_KEY={} make", generator.generate_secret());
    let steps = json!([
        { "think": { "chunks": generator.generate_chunks() } },
        { "tool": { "id": "env", "title": title, "status": "completed", "content": generator.generate_text() } },
        { "say": { "chunks": generator.generate_chunks() } },
    ]);
    let result = run_live(&project, steps).expect(0, &["secret values."]);
    assert_eq!(result.read_verdicts()["live.turn/text"], "pass");
    assert_eq!(result.read_verdicts()["live.turn/tools"], "pass");
    generator.assert_no_leak(&result.output, &list_files(&result.get_record_directory()));
}

#[test]
fn failure_reasons_that_truncate_the_conversation_leak_no_fragment() {
    let mut generator = SecretGenerator::new(SEED);
    let mut steps = vec![json!({ "send": "Go" })];
    for (index, template) in [TEMPLATES[0], TEMPLATES[2]].into_iter().enumerate() {
        // The reason quotes the 50 characters before the last marker, which excludes the secret's prefix.
        let padding = "and so on ".repeat(3)[generator.rng.usize(..10)..].to_owned();
        let text = format!("{} {padding}{{{{last{index}}}}}\n\n", generator.generate_line(template));
        let part_steps = json!([{ "say": text }, { "see": format!("{{{{last{index}}}}}") }, { "see": "absent words" }]);
        steps.push(json!({ "part": { "name": format!("case-{index}"), "steps": part_steps } }));
    }
    let project = Project::for_panel("", "timeout: 5s");
    project.write("truncated.yaml", json!({ "steps": steps }).to_string());
    let result = project.run("run truncated.yaml").expect(1, &["the conversation ends with \"[redacted]"]);
    generator.assert_no_leak(&result.output, &list_files(&result.get_record_directory()));
}

#[test]
fn an_import_leaks_no_fragment() {
    for seed in SEED..SEED + 4 {
        let mut generator = SecretGenerator::new(seed);
        let prompt = json!({ "sessionId": "s", "prompt": [{ "type": "text", "text": generator.generate_text() }] });
        let mut updates = vec![json!({
            "sessionUpdate": "tool_call", "toolCallId": "env", "title": generator.generate_line(TEMPLATES[2]),
            "status": "completed", "rawOutput": { "stdout": generator.generate_text() },
        })];
        for kind in ["agent_thought_chunk", "agent_message_chunk"] {
            let to_update = |text| json!({ "sessionUpdate": kind, "content": { "type": "text", "text": text } });
            updates.extend(generator.generate_chunks().into_iter().map(to_update));
        }
        let mut frames = vec![json!({ "jsonrpc": "2.0", "id": 1, "method": "session/prompt", "params": prompt })];
        frames.extend(updates.into_iter().map(|update| {
            json!({ "jsonrpc": "2.0", "method": "session/update", "params": { "sessionId": "s", "update": update } })
        }));
        frames.push(json!({ "jsonrpc": "2.0", "id": 1, "result": { "stopReason": "end_turn" } }));
        let project = Project::empty();
        project.write("log.jsonl", frames.iter().map(|frame| format!("{frame}\n")).collect::<String>());
        let result = project.run("import log.jsonl --out imported.yaml").expect(0, &[]);
        assert!(project.read("imported.yaml").contains("API_KEY_PROD"));
        generator.assert_no_leak(&result.output, &[project.path("imported.yaml")]);
    }
}

/// Runs a live turn in a copy of the test app that draws `field_text` in a red `<select>` and a green placeholder, and
/// `reply` in blue, after `filler_count` paragraphs and a magenta canvas. Returns whether each colour is in any screenshot.
fn find_text_colors(field_text: &str, reply: &str, filler_count: usize) -> [bool; 4] {
    let config = test_app::create_config().replace(&test_app::format_start_command(), "exec node server.mjs");
    let project = Project::with_config(&format!("{config}    SERVICE_TOKEN: plum-orchard-4417\n"));
    let read_app_file = |name| fs::read_to_string(format!("{ROOT}/tests/apps/chat/{name}")).unwrap();
    let filler = "<p>An earlier paragraph that is long enough to fill most of one line.</p>".repeat(filler_count);
    let header = format!(
        "<style>#key, header * {{ font: bold 24px sans-serif; color: black }} main p:nth-child(2) {{ color: blue; \
         font: bold 20px sans-serif }} header select {{ color: red }} header ::placeholder {{ color: lime }}</style>\
         <header><div style='height: 60px; overflow: auto'>{filler}</div>\
         <canvas width=20 height=20 style='background: magenta'></canvas>\
         <select><option>{field_text}</select><input readonly placeholder='{field_text}'>"
    );
    project.write("server.mjs", read_app_file("server.js"));
    project.write("chat.html", read_app_file("chat.html").replace("<header>", &header));
    let result = run_live(&project, json!([{ "say": { "chunks": [reply] } }])).expect(0, &[]);
    let mut has_color = [false; 4];
    for path in list_files(&result.get_record_directory().join("screenshots")) {
        for pixel in image::open(path).unwrap().into_rgb8().pixels() {
            has_color[3] |= pixel.0 == [255, 0, 255];
            let dark_channel_count = pixel.0.iter().filter(|value| **value < 40).count();
            if let (2, Some(channel)) = (dark_channel_count, pixel.0.iter().position(|value| *value > 220)) {
                has_color[channel] = true;
            }
        }
    }
    has_color
}

#[test]
fn screenshots_hide_secrets_in_selects_placeholders_canvases_and_live_replies() {
    let key = format!("ghp_{}", SecretGenerator::new(SEED).generate_secret());
    assert_eq!(find_text_colors("An ordinary label", "An ordinary reply", 0), [true; 4]);
    for filler_count in [0, 1000] {
        assert_eq!(find_text_colors("plum-orchard-4417", &key, filler_count), [false; 4], "{filler_count} paragraphs");
    }
}

#[test]
fn a_url_variable_is_redacted_and_common_values_are_not() {
    let mut generator = SecretGenerator::new(SEED);
    let config = test_app::create_config().replace("${PORT}/", "${PORT}/?workspace=${env:WORKSPACE}");
    let project = Project::with_config(&format!(
        "{config}    SESSION_SECRET: test\n  cookies: {{ seen: 'true', skin: dark, layout: compact }}\n"
    ));
    project.write("tests/a.yaml", format!("title: The dark compact layout is true\n{}", test_app::FAILING_SCENARIO));
    let mut command = project.command("run tests/a.yaml");
    let result = project.start(command.env("WORKSPACE", generator.generate_secret())).finish();
    let result =
        result.expect(1, &["The dark compact layout is true", " tests/a.yaml --seed", "Redacted 1 secret value."]);
    assert_eq!(result.read_record()["setup"]["app_url"], "http://127.0.0.1:${PORT}/?workspace=[redacted]");
    generator.assert_no_leak(&result.output, &list_files(&result.get_record_directory()));
}

#[test]
fn a_key_at_the_line_length_limit_of_app_output_is_not_split() {
    let mut generator = SecretGenerator::new(SEED);
    let project = test_app::create_project(&test_app::create_config().replace("start: ", "start: cat startup.log; "));
    let padding = " ".repeat((64 << 10) - "ghp_".len());
    project.write("startup.log", format!("{padding}ghp_{}\nnext line\n", generator.generate_secret()));
    let result = project.run("run hello.yaml").expect(0, &[]);
    assert!(fs::read_to_string(result.get_record_directory().join("app.log")).unwrap().contains("\nnext line\n"));
    generator.assert_no_leak(&result.output, &list_files(&result.get_record_directory()));
}
