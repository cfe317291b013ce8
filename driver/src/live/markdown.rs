//! Extracts from Markdown what every UI renders, and the syntax that none should.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use understudy_scenarios::page::Style;

/// In characters. A phrase of this length is unique, and short enough for a message.
const MAX_PHRASE_LENGTH: usize = 48;
/// In bytes. A longer span is likely to contain something that renderers disagree on.
const MAX_SYNTAX_LENGTH: usize = 120;

#[derive(Debug, Default)]
pub(super) struct RenderedMarkdown {
    /// The rendered text, as far as renderers agree.
    pub text: String,
    /// Runs of letters, digits and spaces, which no renderer changes.
    pub phrases: Vec<Phrase>,
    /// Spans of the source that contain Markdown syntax, and so must not be rendered verbatim.
    pub syntax_spans: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Phrase {
    pub words: String,
    pub context: TextContext,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TextContext {
    /// Directly in a paragraph of the message itself.
    Plain,
    Styled(Style),
    /// In a code block, which a UI may collapse or clip.
    CodeBlock,
    Other,
}

impl RenderedMarkdown {
    /// Parses `markdown`. No phrase or syntax span overlaps the byte ranges in `secrets`, since both are logged.
    pub fn parse(markdown: &str, secrets: &[Range<usize>]) -> Self {
        let mut rendered = Self::default();
        let mut open_tags = Vec::new();
        // Renderers differ on HTML, and on what lies between math delimiters.
        let mut is_after_html = false;
        let mut is_in_formula = false;
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
        for (event, span) in Parser::new_ext(markdown, options).into_offset_iter() {
            let source = &markdown[span.clone()];
            let has_secret = secrets.iter().any(|secret| secret.start < span.end && span.start < secret.end);
            let has_syntax =
                matches!(event, Event::Code(_) | Event::Start(Tag::Strong | Tag::Heading { .. } | Tag::Link { .. }));
            if has_syntax
                && !has_secret
                && !is_after_html
                && source.len() <= MAX_SYNTAX_LENGTH
                && source.starts_with(['*', '_', '`', '#', '['])
            {
                rendered.syntax_spans.push(source.trim().to_owned());
            }
            match event {
                Event::Start(tag) => {
                    if open_tags.is_empty() {
                        is_in_formula = ["$", "\\(", "\\["].iter().any(|delimiter| source.contains(delimiter));
                    }
                    if matches!(tag, Tag::CodeBlock(_)) && source.starts_with("```") && !is_after_html {
                        rendered.syntax_spans.push("```".to_owned());
                    }
                    open_tags.push(tag.to_end());
                }
                Event::End(_) => {
                    open_tags.pop();
                    rendered.text.push(' ');
                }
                Event::Html(html) | Event::InlineHtml(html) => {
                    is_after_html |=
                        ["<details", "<think", "<script", "<style", "<!--"].iter().any(|it| html.contains(it));
                    rendered.text += &html;
                }
                Event::Text(_) | Event::Code(_) if open_tags.contains(&TagEnd::Image) => {}
                Event::Text(ref text) | Event::Code(ref text) => {
                    rendered.text += text;
                    let context =
                        if matches!(event, Event::Code(_)) { TextContext::Other } else { get_text_context(&open_tags) };
                    let is_reliable = !is_after_html && (!is_in_formula || context == TextContext::CodeBlock);
                    let words = match (has_secret, source == &**text) {
                        (false, _) => find_phrase(text),
                        (true, true) => find_phrase(&mask_secrets(source, span.start, secrets)),
                        // Offsets in the source do not apply to a code span or an entity.
                        (true, false) => None,
                    };
                    rendered.phrases.extend(words.filter(|_| is_reliable).map(|words| Phrase { words, context }));
                }
                _ => rendered.text.push(' '),
            }
        }
        rendered
    }
}

/// Replaces each character of `source` that is in `secrets` with a slash, which no phrase contains.
fn mask_secrets(source: &str, source_offset: usize, secrets: &[Range<usize>]) -> String {
    let is_secret = |index: usize| secrets.iter().any(|secret| secret.contains(&(source_offset + index)));
    source.char_indices().map(|(index, character)| if is_secret(index) { '/' } else { character }).collect()
}

fn get_text_context(open_tags: &[TagEnd]) -> TextContext {
    match open_tags {
        [TagEnd::Paragraph] => TextContext::Plain,
        [TagEnd::Heading(level)] if *level <= HeadingLevel::H3 => TextContext::Styled(Style::Heading),
        [TagEnd::Paragraph, TagEnd::Strong] | [TagEnd::List(_), TagEnd::Item, TagEnd::Strong] => {
            TextContext::Styled(Style::Bold)
        }
        [.., TagEnd::CodeBlock] => TextContext::CodeBlock,
        _ => TextContext::Other,
    }
}

/// The longest run of plain words. A UI may turn a path, a URL, a mention or `:smile:` into something else.
fn find_phrase(text: &str) -> Option<String> {
    let is_special = |word: &str| word.contains(['/', '@', '#']) || word.starts_with(':');
    let words: Vec<_> = text.split(' ').map(|word| if is_special(word) { "/" } else { word }).collect();
    let plain = words.join(" ");
    let longest =
        plain.split(|it: char| !it.is_alphanumeric() && it != ' ').map(str::trim).max_by_key(|run| run.len())?;
    let start: String = longest.chars().take(MAX_PHRASE_LENGTH).collect();
    let whole_words = start.rsplit_once(' ').filter(|_| start.len() < longest.len()).map(|(words, _)| words);
    Some(whole_words.unwrap_or(&start).trim().to_owned()).filter(|words| !words.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_and_syntax_spans_exclude_secrets() {
        let markdown = "First export DB_PASSWORD=Zq7WvZq7WvZq7WvZq7Wv now\n\n**API_KEY=Zq7Wv8Zq7Wv8** or `token=Zq7Wv9` is **safe**";
        let secrets = understudy_artifacts::Redactor::default().find_secrets(markdown);
        let rendered = RenderedMarkdown::parse(markdown, &secrets);
        let phrases: Vec<_> = rendered.phrases.iter().map(|phrase| phrase.words.as_str()).collect();
        assert_eq!(phrases, ["First export", "or", "is", "safe"]);
        assert_eq!(rendered.syntax_spans, ["**safe**"]);
    }

    #[test]
    fn only_what_all_renderers_agree_on_is_expected() {
        let rendered = RenderedMarkdown::parse(
            "## The plan\n\nIt's **quite safe**, see [the notes](https://a.example/long-address).\n\n\
             ![a long hidden description](a.png)\n\nSo $a b c d e f$ holds\n\n<details>\n\nFolded words\n\n</details>",
            &[],
        );
        let words: Vec<_> = rendered.phrases.iter().map(|phrase| phrase.words.as_str()).collect();
        assert_eq!(words, ["The plan", "It", "quite safe", "see", "the notes"]);
        assert_eq!(rendered.phrases[2].context, TextContext::Styled(Style::Bold));
        assert_eq!(
            rendered.syntax_spans,
            ["## The plan", "**quite safe**", "[the notes](https://a.example/long-address)"]
        );
    }
}
