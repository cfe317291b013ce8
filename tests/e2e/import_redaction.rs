//! `understudy import` redacts a secret wherever a log splits it and whichever step carries it.

use serde_json::{Value, json};

use crate::import::load_steps;
use crate::support::Project;

/// A leak is any substring of a secret with this length.
const LEAK_LENGTH: usize = 8;
const SEED_COUNT: u64 = 12;

/// Builds the update that carries one chunk, from the chunk's index and text.
type CreateUpdate = fn(usize, &str) -> Value;

const STREAM_CARRIERS: [CreateUpdate; 9] = [
    |_, text| json!({ "sessionUpdate": "agent_message_chunk", "content": create_text(text), "_meta": { "a": 1 } }),
    |index, text| {
        let meta = (index % 2 == 0).then(|| json!({ "a": 1 }));
        json!({ "sessionUpdate": "agent_thought_chunk", "content": create_text(text), "_meta": meta })
    },
    |index, text| json!({ "sessionUpdate": "agent_message_chunk", "messageId": format!("m{index}"), "content": create_text(text) }),
    |_, text| json!({ "sessionUpdate": "user_message_chunk", "content": create_text(text) }),
    |_, text| json!({ "sessionUpdate": "compaction_summary_chunk", "compactionId": "c", "content": create_text(text) }),
    |_, text| json!({ "sessionUpdate": "session_message_chunk", "messageId": "m", "content": create_text(text) }),
    |_, text| json!({ "sessionUpdate": "tool_call_update", "toolCallId": "t", "_meta": { "terminal_output": { "data": text } } }),
    |_, text| json!({ "sessionUpdate": "tool_call_update", "toolCallId": "t", "content": [{ "type": "content", "content": create_text(text) }] }),
    |_, text| json!({ "sessionUpdate": "_vendor_chunk", "delta": text }),
];

fn create_text(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

fn create_frame(update: Value) -> Value {
    json!({ "method": "session/update", "params": { "sessionId": "s", "update": update } })
}

fn create_prompt() -> Value {
    json!({ "id": 1, "method": "session/prompt", "params": { "sessionId": "s", "prompt": [create_text("Go")] } })
}

fn generate_key(random: &mut fastrand::Rng) -> String {
    format!("ghp_{}", String::from_iter((0..36).map(|_| random.alphanumeric())))
}

fn split_randomly<'a>(mut text: &'a str, random: &mut fastrand::Rng) -> Vec<&'a str> {
    let mut chunks = Vec::new();
    while !text.is_empty() {
        chunks.push(&text[..random.usize(1..30).min(text.len())]);
        text = &text[chunks.last().unwrap().len()..];
    }
    chunks
}

/// Imports `messages`, asserts that no output contains a part of `secrets`, and returns the project and the output.
fn import_without_leaks(messages: &[Value], secrets: &[String]) -> (Project, String) {
    let project = Project::empty();
    project.write("log", String::from_iter(messages.iter().map(|message| format!("{message}\n"))));
    let output = project.run("import log --out turn.yaml").expect(0, &[]).output;
    let all_output = project.read("turn.yaml") + &output;
    for secret in secrets {
        for start in 0..=secret.len() - LEAK_LENGTH {
            let part = &secret[start..start + LEAK_LENGTH];
            assert!(!all_output.contains(part), "{part} of {secret} is in:\n{all_output}");
        }
    }
    (project, output)
}

#[test]
fn a_key_is_redacted_at_any_split_in_any_stream() {
    for seed in 0..SEED_COUNT {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut frames = vec![create_prompt()];
        let mut keys = Vec::new();
        for create_update in STREAM_CARRIERS {
            let key = generate_key(&mut random);
            for (index, chunk) in split_randomly(&format!("The key is {key}. "), &mut random).into_iter().enumerate() {
                frames.push(create_frame(create_update(index, chunk)));
            }
            keys.push(key);
        }
        // Snapshots of one tool call's title, each of which extends the previous one.
        let key = generate_key(&mut random);
        let mut title = String::new();
        for chunk in split_randomly(&format!("echo {key}"), &mut random) {
            title += chunk;
            frames
                .push(create_frame(json!({ "sessionUpdate": "tool_call_update", "toolCallId": "u", "title": title })));
        }
        keys.push(key);
        import_without_leaks(&frames, &keys);
    }
}

#[test]
fn a_key_is_redacted_when_two_messages_are_interleaved() {
    let key = generate_key(&mut fastrand::Rng::with_seed(0));
    let chunks = [("a", &key[..2]), ("b", "Other text. "), ("a", &key[2..30]), ("b", " More."), ("a", &key[30..])];
    let frames = chunks.map(|(id, text)| {
        create_frame(json!({ "sessionUpdate": "agent_message_chunk", "messageId": id, "content": create_text(text) }))
    });
    let (project, output) = import_without_leaks(&frames, std::slice::from_ref(&key));
    assert!(output.contains("Values redacted: 1\n"), "{output}");
    assert!(project.read("turn.yaml").contains("Other text."));
}

#[test]
fn a_value_is_redacted_before_the_text_that_identifies_it_as_a_secret() {
    let password = "c0rrect-h0rse9Battery".to_owned();
    let frames = [
        create_frame(json!({ "sessionUpdate": "tool_call", "toolCallId": "t", "title": format!("echo {password}") })),
        create_frame(STREAM_CARRIERS[0](0, &format!("Set DB_PASSWORD={password} first."))),
    ];
    let (_, output) = import_without_leaks(&frames, &[password]);
    assert!(output.contains("Values redacted: 1\n"), "{output}");
}

#[test]
fn a_directory_is_replaced_across_chunks_with_meta() {
    let mut frames = vec![
        json!({ "id": 0, "method": "session/new", "params": { "cwd": "/srv/project" } }),
        json!({ "id": 0, "result": { "sessionId": "s" } }),
        create_prompt(),
    ];
    frames.extend(["In /srv/", "project/.env"].map(|text| create_frame(STREAM_CARRIERS[0](0, text))));
    let steps = load_steps(&import_without_leaks(&frames, &[]).0, "turn.yaml");
    let text: String = steps.iter().filter_map(|step| step["update"]["content"]["text"].as_str()).collect();
    assert_eq!(text, "In {{CWD}}/.env");
}

#[test]
fn titles_diffs_and_listed_types_do_not_leak() {
    let mut random = fastrand::Rng::with_seed(0);
    let secrets = [(); 4].map(|()| generate_key(&mut random));
    let password = "c0rrect'h0rse9Battery".to_owned();
    let create_item =
        |item: Value| json!({ "type": "event_msg", "payload": { "type": "item_completed", "item": item } });
    let change = json!({ "type": "update", "unified_diff": format!("@@\n-{}\n+{}\n", secrets[1], secrets[2]) });
    let messages = [
        json!({ "type": "event_msg", "payload": { "type": "user_message", "message": "Go" } }),
        create_item(
            json!({ "type": "CommandExecution", "id": "a", "command": ["bash", "-lc", format!("echo {}", secrets[0])] }),
        ),
        create_item(json!({ "type": "CommandExecution", "id": "b", "command": ["login", "--password", password] })),
        create_item(json!({ "type": "FileChange", "id": "c", "changes": { "/a": change } })),
        create_item(json!({ "type": format!("{} {}", "x".repeat(65), secrets[3]) })),
    ];
    import_without_leaks(&messages, &[&secrets[..], &[password]].concat());
}

#[test]
fn a_form_with_a_secret_field_is_imported_without_its_answer() {
    let secret = "c0rrect-h0rse9Battery".to_owned();
    let form = json!({ "properties": { "api_key": { "type": "string", "title": "Key" } }, "required": ["api_key"] });
    let params = json!({ "sessionId": "s", "mode": "form", "message": "Sign in", "requestedSchema": form });
    let frames = [
        create_prompt(),
        json!({ "id": 2, "method": "elicitation/create", "params": params }),
        json!({ "id": 2, "result": { "action": "accept", "content": { "api_key": secret } } }),
    ];
    let steps = load_steps(&import_without_leaks(&frames, &[secret]).0, "turn.yaml");
    assert_eq!(steps[1]["question"]["fields"]["api_key"]["title"], "Key");
}

#[test]
fn a_password_that_contains_a_keyword_does_not_damage_the_steps() {
    let text = "DB_PASSWORD=completed4Xq9 API_TOKEN=7Zlocations81k API_KEY=3Kmessage_chunk7";
    let locations = json!([{ "path": "/a" }]);
    let call = json!({ "sessionUpdate": "tool_call", "toolCallId": "t", "title": text, "status": "completed", "locations": locations });
    let (project, _) = import_without_leaks(
        &[call, STREAM_CARRIERS[0](0, "Done")].map(create_frame),
        &["eted4Xq9".to_owned(), "tions81k".to_owned()],
    );
    let steps = load_steps(&project, "turn.yaml");
    assert_eq!(steps[2]["update"], STREAM_CARRIERS[0](0, "Done"));
    let tool = &steps[1]["tool"];
    assert_eq!([&tool["status"], &tool["locations"]], ["completed", "/a"]);
}
