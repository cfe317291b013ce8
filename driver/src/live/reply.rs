//! The `text` and `markdown` parts. Without markers, words are evidence only if nothing else in the turn contains them.

use understudy_artifacts::Redactor;
use understudy_scenarios::page::{Reach, Style, Styled, TextAssertion};
use understudy_scenarios::{Many, PageStep, Short};

use super::evaluate::run_page_step;
use super::markdown::{Phrase, RenderedMarkdown, TextContext};
use super::turn_summary::TurnSummary;
use crate::executor::{StepError, StepResult, StepRunner};
use crate::interaction::PageSession;
use crate::probe::protocol::{FindToolNames, ToolName, ToolNameStatus};
use crate::wait::Wait;

/// Bounds the number of generated steps for a long message.
pub(super) const MAX_SAMPLE_SIZE: usize = 8;
/// In bytes. A shorter phrase could be part of the UI's own text.
const MIN_STYLED_PHRASE_LENGTH: usize = 8;

/// Removes case and white space, as the search in the page does.
pub(super) fn normalize(text: &str) -> String {
    text.chars().filter(|character| !character.is_whitespace()).flat_map(char::to_lowercase).collect()
}

/// The first and the last of `items`, and evenly spaced ones between them.
fn sample<T>(items: &[T]) -> impl Iterator<Item = &T> {
    let count = items.len().min(MAX_SAMPLE_SIZE);
    (0..count).map(move |index| &items[index * (items.len() - 1) / (count - 1).max(1)])
}

pub(super) fn create_text_assertion<T: ToString>(texts: impl IntoIterator<Item = T>) -> Short<TextAssertion> {
    Short(TextAssertion {
        text: Many(texts.into_iter().map(|text| text.to_string()).collect()),
        ..TextAssertion::default()
    })
}

pub(super) struct Reply {
    messages: Vec<RenderedMarkdown>,
    pub text: String,
    /// All text of the turn that is not the reply's, normalized.
    other_text: String,
}

impl Reply {
    pub fn new(turn: &TurnSummary, prompts: &[String], redactor: &Redactor) -> Self {
        let parse = |message: &String| RenderedMarkdown::parse(message, &redactor.find_secrets(message));
        let messages: Vec<_> = turn.messages.iter().map(parse).collect();
        let text = Vec::from_iter(messages.iter().map(|message| message.text.as_str())).join("\n");
        let other_text = normalize(&[turn.other_text.as_str(), &turn.tool_text, &prompts.join("\n")].concat());
        Self { messages, text, other_text }
    }

    fn is_only_in_reply(&self, text: &str) -> bool {
        !self.other_text.contains(&normalize(text))
    }
}

pub(super) async fn find_names(
    session: &mut PageSession<'_>,
    operation: &FindToolNames,
    wait: Wait,
) -> StepResult<Vec<ToolNameStatus>> {
    let result = session.call(operation, wait).await?;
    match result.get_last_value() {
        Some(evidence) if !result.is_inconclusive() => Ok(evidence.clone()),
        _ => Ok(result.into_result()?),
    }
}

/// The last message must be shown. Earlier ones may be collapsed together with the tool calls that followed them.
pub(super) async fn assert_text_shown(runner: &mut StepRunner<'_>, turn: &TurnSummary, reply: &Reply) -> StepResult {
    let mut has_evidence = false;
    let messages = reply.messages.iter().rev().filter(|message| !message.phrases.is_empty());
    for (index_from_end, message) in messages.enumerate() {
        let mut phrases: Vec<_> = message.phrases.iter().filter(|it| it.context != TextContext::CodeBlock).collect();
        if phrases.is_empty() {
            phrases.extend(message.phrases.first());
        }
        let texts: Vec<_> = sample(&phrases).map(|phrase| phrase.words.as_str()).collect();
        let unique_texts: Vec<_> = texts.iter().filter(|text| reply.is_only_in_reply(text)).collect();
        has_evidence |= !unique_texts.is_empty();
        if index_from_end > 0 {
            for text in unique_texts {
                run_page_step(runner, PageStep::Reach(Short(Reach { text: text.to_string(), near: None }))).await?;
            }
        } else if unique_texts.is_empty() {
            has_evidence |= is_shown_by_count(&mut runner.session, turn, &texts).await?;
        } else {
            run_page_step(runner, PageStep::See(create_text_assertion(unique_texts))).await?;
        }
    }
    if has_evidence {
        return Ok(());
    }
    Err(StepError::skipped(if reply.text.trim().is_empty() {
        "the agent sent no text"
    } else {
        "the reply has no words of its own"
    }))
}

/// Whether one of `texts`, which other text contains too, is shown more often than that accounts for.
async fn is_shown_by_count(session: &mut PageSession<'_>, turn: &TurnSummary, texts: &[&str]) -> StepResult<bool> {
    let operation = FindToolNames {
        tool_calls: vec![texts.iter().map(|text| ToolName { text: text.to_string(), other_use_count: 0 }).collect()],
        shown_text: String::new(),
        possibly_shown_text: [turn.other_text.as_str(), &turn.tool_text].concat(),
    };
    match find_names(session, &operation, Wait::Required).await?.pop() {
        Some(ToolNameStatus::Shown) => Ok(true),
        Some(ToolNameStatus::Ambiguous) => Ok(false),
        Some(ToolNameStatus::Missing) | None => {
            Err(StepError::failed(format!("{:?} to be shown", texts[0]), "it is not in the conversation"))
        }
    }
}

pub(super) async fn assert_markdown_rendered(runner: &mut StepRunner<'_>, reply: &Reply) -> StepResult {
    let last_message = reply.messages.iter().rfind(|message| !message.phrases.is_empty());
    let steps = last_message.map(|message| build_markdown_steps(reply, message)).unwrap_or_default();
    if steps.is_empty() {
        return Err(StepError::skipped("the reply's last message has no Markdown that can be told from other text"));
    }
    for step in steps {
        run_page_step(runner, step).await?;
    }
    Ok(())
}

fn build_markdown_steps(reply: &Reply, message: &RenderedMarkdown) -> Vec<PageStep> {
    let rendered_text = normalize(&reply.text);
    let mut steps = Vec::new();
    let is_only_syntax = |span: &&String| reply.is_only_in_reply(span) && !rendered_text.contains(&normalize(span));
    let syntax_spans: Vec<_> = sample(&message.syntax_spans).filter(is_only_syntax).collect();
    // The syntax is also absent from a reply that is not rendered at all.
    let shown_phrase =
        sample(&message.phrases).find(|it| it.context != TextContext::CodeBlock && reply.is_only_in_reply(&it.words));
    if let Some(phrase) = shown_phrase.filter(|_| !syntax_spans.is_empty()) {
        steps.push(PageStep::See(create_text_assertion([&phrase.words])));
        steps.push(PageStep::NotSee(create_text_assertion(syntax_spans)));
    }
    let find_unique_phrase = |context| {
        let is_unique = |it: &&Phrase| {
            reply.is_only_in_reply(&it.words) && rendered_text.matches(&normalize(&it.words)).count() == 1
        };
        let phrases =
            message.phrases.iter().filter(|it| it.context == context && it.words.len() >= MIN_STYLED_PHRASE_LENGTH);
        phrases.take(MAX_SAMPLE_SIZE).find(is_unique).map(|phrase| phrase.words.clone())
    };
    for style in [Style::Heading, Style::Bold] {
        let pair = find_unique_phrase(TextContext::Styled(style)).zip(find_unique_phrase(TextContext::Plain));
        steps.extend(pair.map(|(text, beside)| PageStep::Styled(Styled { text, style, beside })));
    }
    steps
}
