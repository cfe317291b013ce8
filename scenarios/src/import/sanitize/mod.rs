//! Makes steps safe to commit: redacts secrets, replaces machine-specific paths and escapes `{{`.

mod keywords;
mod messages;
mod paths;
mod payloads;

use paths::PathRewriter;
use serde_json::Value;

use super::Options;
use super::json::get_array;

/// The keys of the steps that have `chunks`.
const STREAM_STEP_KEYS: [&str; 3] = ["say", "think", "user"];

pub(super) fn sanitize_steps(mut steps: Vec<Value>, cwd: &str, options: &Options) -> Vec<Value> {
    let redactor = options.redactor.as_ref();
    let rewriter = PathRewriter::new(cwd, "{{CWD}}", options.home_directory.as_deref());
    let prompt_rewriter = create_prompt_rewriter(cwd, options);
    // Message chunks are removed during the per-step pass: redacting one alone could hide the start of a secret only.
    let chunks = messages::take_chunks(&mut steps);
    payloads::redact_streams(&mut steps, redactor);
    for step in &mut steps {
        keywords::redact_step(step, redactor);
        if step.get("send").is_some() { &prompt_rewriter } else { &rewriter }.rewrite_json(step);
    }
    messages::restore_chunks(&mut steps, messages::sanitize_chunks(&chunks, redactor, &rewriter));
    for step in &mut steps {
        for key in STREAM_STEP_KEYS {
            step.get_mut(key).into_iter().for_each(simplify_stream);
        }
    }
    steps
}

pub(super) fn sanitize_setup(mut setup: Value, cwd: &str, options: &Options) -> Value {
    options.redactor.redact_json(&mut setup);
    create_prompt_rewriter(cwd, options).rewrite_json(&mut setup);
    setup
}

/// `{{CWD}}` has no value until the first prompt has arrived, so prompts and the setup use a relative path.
fn create_prompt_rewriter<'a>(cwd: &'a str, options: &'a Options) -> PathRewriter<'a> {
    PathRewriter::new(cwd, ".", options.home_directory.as_deref())
}

/// Removes `at` if every time is zero, and replaces a single text chunk by `text`.
fn simplify_stream(stream: &mut Value) {
    let Some(fields) = stream.as_object_mut() else { return };
    fields.retain(|key, value| key != "at" || get_array(value).iter().any(|time| time != "0ms"));
    if let Some([text @ Value::String(_)]) = fields.get("chunks").map(get_array) {
        fields.insert("text".to_owned(), text.clone());
        fields.retain(|key, _| key != "chunks" && key != "at");
    }
}
