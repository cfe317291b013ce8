//! Sanitizes streamed messages as whole texts, whichever steps carry their chunks.

use std::collections::HashSet;
use std::hash::Hash;

use indexmap::IndexMap;
use serde_json::Value;

use super::STREAM_STEP_KEYS;
use super::paths::PathRewriter;
use crate::import::json::get_str;
use crate::import::{REDACTION_MARKER, Redact};

pub(super) struct Chunk {
    text: String,
    /// Equal for the chunks of one message, whatever steps lie between them.
    message_index: usize,
    /// Equal for adjacent chunks of one kind, whatever their message ids.
    run_index: usize,
}

/// The streamed text in one step.
struct StepText<'a> {
    kind: &'static str,
    message_id: Option<String>,
    chunks: Vec<&'a mut String>,
}

/// Moves the text of every message chunk out of `steps`, leaving empty strings.
pub(super) fn take_chunks(steps: &mut [Value]) -> Vec<Chunk> {
    let mut chunks = Vec::new();
    let mut message_indices = IndexMap::new();
    let mut session = "main".to_owned();
    let mut turn_index = 0;
    let mut run_index = 0;
    let mut run_kind = None;
    for step in steps.iter_mut().filter(|step| step.get("pause").is_none()) {
        turn_index += usize::from(step.get("send").is_some());
        if let Some(name) = step["session"].as_str() {
            name.clone_into(&mut session);
        }
        let Some(StepText { kind, message_id, chunks: texts }) = find_text(step) else {
            run_kind = None;
            continue;
        };
        run_index += usize::from(run_kind.replace(kind) != Some(kind));
        // Without an id, all chunks of one kind in a turn form one message.
        let message_key = (session.clone(), kind, message_id.ok_or(turn_index));
        let message_index = message_indices.insert_full(message_key, ()).0;
        chunks.extend(texts.into_iter().map(|text| Chunk { text: std::mem::take(text), message_index, run_index }));
    }
    chunks
}

/// Puts `texts` in the positions that [`take_chunks`] emptied.
pub(super) fn restore_chunks(steps: &mut [Value], texts: Vec<String>) {
    let destinations = steps.iter_mut().filter_map(find_text).flat_map(|step_text| step_text.chunks);
    for (destination, text) in destinations.zip(texts) {
        *destination = text;
    }
}

/// Returns the text of each chunk, redacted and with its paths rewritten.
pub(super) fn sanitize_chunks(chunks: &[Chunk], redactor: &dyn Redact, rewriter: &PathRewriter<'_>) -> Vec<String> {
    let mut texts: Vec<_> = chunks.iter().map(|chunk| chunk.text.clone()).collect();
    let messages = group_indices(chunks, |chunk| chunk.message_index);
    // A client may join chunks by message id, by adjacency or by both. Each reading is redacted from the original text.
    let runs = group_indices(chunks, |chunk| chunk.run_index);
    let message_runs = group_indices(chunks, |chunk| (chunk.message_index, chunk.run_index));
    let mut visited_groups = HashSet::new();
    for group in messages.iter().chain(&runs).chain(&message_runs).filter(|group| visited_groups.insert(*group)) {
        let originals: Vec<_> = group.iter().map(|index| chunks[*index].text.clone()).collect();
        for (index, redacted) in group.iter().zip(redactor.redact_chunks(&originals)) {
            texts[*index] = merge_redactions(&chunks[*index].text, &texts[*index], &redacted);
        }
    }
    for message in &messages {
        let message_texts: Vec<_> = message.iter().map(|index| std::mem::take(&mut texts[*index])).collect();
        let is_run_start = |position: usize| {
            position > 0 && chunks[message[position - 1]].run_index != chunks[message[position]].run_index
        };
        for (index, text) in message.iter().zip(rewriter.rewrite_chunks(&message_texts, is_run_start)) {
            texts[*index] = text;
        }
    }
    texts
}

fn group_indices<K: Hash + Eq>(chunks: &[Chunk], get_key: impl Fn(&Chunk) -> K) -> Vec<Vec<usize>> {
    let mut groups = IndexMap::<K, Vec<usize>>::new();
    for (index, chunk) in chunks.iter().enumerate() {
        groups.entry(get_key(chunk)).or_default().push(index);
    }
    groups.into_values().collect()
}

/// Combines two redactions of `original`, keeping only text that neither removed.
fn merge_redactions(original: &str, first: &str, second: &str) -> String {
    if second == original || second == first {
        return first.to_owned();
    }
    if first == original {
        return second.to_owned();
    }
    fn count_common_bytes(left: impl Iterator<Item = char>, right: impl Iterator<Item = char>) -> usize {
        left.zip(right).take_while(|(left, right)| left == right).map(|(left, _)| left.len_utf8()).sum()
    }
    let (prefix, first_rest) = first.split_at(count_common_bytes(first.chars(), second.chars()));
    let suffix_length = count_common_bytes(first_rest.chars().rev(), second[prefix.len()..].chars().rev());
    let suffix = &first_rest[first_rest.len() - suffix_length..];
    let has_marker = prefix.ends_with(REDACTION_MARKER) || suffix.starts_with(REDACTION_MARKER);
    [prefix, if has_marker { "" } else { REDACTION_MARKER }, suffix].concat()
}

fn find_text(step: &mut Value) -> Option<StepText<'_>> {
    let (step_key, body) = step.as_object_mut()?.iter_mut().next()?;
    let (kind, id_key, pointer) = match (step_key.as_str(), get_str(&body["sessionUpdate"])) {
        ("update", "agent_message_chunk") => ("say", "messageId", "/content/text"),
        ("update", "agent_thought_chunk") => ("think", "messageId", "/content/text"),
        ("update", "user_message_chunk") => ("user", "messageId", "/content/text"),
        ("compaction", _) if body["append"].is_string() => ("compaction", "id", "/append"),
        ("compaction", _) => ("compaction", "id", "/summary"),
        ("message", _) => ("message", "id", "/text"),
        (step_key, _) => (STREAM_STEP_KEYS.into_iter().find(|key| *key == step_key)?, "id", "/chunks"),
    };
    let message_id = body[id_key].as_str().map(str::to_owned);
    let chunks = match body.pointer_mut(pointer)? {
        Value::Array(items) => items.iter_mut().filter_map(get_string_mut).collect(),
        value => vec![get_string_mut(value)?],
    };
    Some(StepText { kind, message_id, chunks })
}

fn get_string_mut(value: &mut Value) -> Option<&mut String> {
    if let Value::String(text) = value { Some(text) } else { None }
}

#[cfg(test)]
mod tests {
    use super::merge_redactions;

    #[test]
    fn merged_redactions_keep_only_text_that_both_kept() {
        let original = "é one two é";
        assert_eq!(merge_redactions(original, original, "é [redacted] two é"), "é [redacted] two é");
        assert_eq!(merge_redactions(original, "é [redacted] two é", "é one [redacted] é"), "é [redacted] é");
        assert_eq!(merge_redactions(original, "[redacted] two é", "[redacted]"), "[redacted]");
    }
}
