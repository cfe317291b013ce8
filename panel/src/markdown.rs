//! Incremental rendering of Markdown to sanitized HTML.

use pulldown_cmark::{CowStr, Event, LinkType, Options, Parser, Tag, TagEnd, html};
use serde::Serialize;
use url::Url;

const EXTENSIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_TASKLISTS);

/// The change to a message's HTML since the previous [`Stream::change`].
#[derive(Debug, Serialize)]
pub struct Change {
    /// Whether the previously settled blocks are replaced too.
    pub restart: bool,
    /// The HTML of newly settled blocks, which later text cannot change.
    pub settled: String,
    /// The HTML of the remaining blocks, which the next change replaces.
    pub open: String,
}

/// A streaming message. Only its unsettled suffix is reparsed, so the cost per chunk does not grow with its length.
#[derive(Default)]
pub struct Stream {
    source: String,
    /// The length in bytes of the prefix of `source` whose HTML is final.
    settled_len: usize,
    /// A link reference definition can change any block, so a message that has one is always rendered in full.
    has_definitions: bool,
}

impl Stream {
    /// Appends `chunk` to the message.
    pub fn push(&mut self, chunk: &str) {
        self.source.push_str(chunk);
    }

    /// Returns the change since the previous call.
    pub fn take_change(&mut self) -> Change {
        let tail = &self.source[self.settled_len..];
        self.has_definitions |= Parser::new_ext(tail, EXTENSIONS).reference_definitions().iter().next().is_some();
        if self.has_definitions {
            return Change { restart: true, settled: String::new(), open: render(&self.source) };
        }
        let (settled, open) = tail.split_at(find_open_block_start(tail));
        let change = Change { restart: self.settled_len == 0, settled: render(settled), open: render(open) };
        self.settled_len += settled.len();
        change
    }
}

/// Returns the byte offset of the last top-level block. Ignores an incomplete last line, which can still change how the
/// preceding lines are parsed.
fn find_open_block_start(source: &str) -> usize {
    let find_line_start = |offset: usize| source[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let complete_lines = &source[..find_line_start(source.len())];
    let (mut depth, mut start) = (0_usize, 0);
    for (event, range) in Parser::new_ext(complete_lines, EXTENSIONS).into_offset_iter() {
        // A bare carriage return also ends a line, so the previous block may extend past the last `\n`.
        if depth == 0 && !source[find_line_start(range.start)..range.start].contains('\r') {
            start = range.start;
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    find_line_start(start)
}

/// Renders `source` to HTML. Raw HTML is escaped, images become links, and only `http`, `https` and `mailto` links get
/// an `href`.
pub fn render(source: &str) -> String {
    let events = Parser::new_ext(source, EXTENSIONS).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, .. }) => {
            build_anchor("link", &format!("mailto:{dest_url}"))
        }
        Event::Start(Tag::Link { dest_url, .. }) => build_anchor("link", &dest_url),
        Event::Start(Tag::Image { dest_url, .. }) => build_anchor("image", &dest_url),
        Event::End(TagEnd::Link | TagEnd::Image) => Event::InlineHtml("</a>".into()),
        other => other,
    });
    let mut output = String::new();
    html::push_html(&mut output, events);
    output
}

fn build_anchor(class: &str, destination: &str) -> Event<'static> {
    let is_allowed = Url::parse(destination).is_ok_and(|url| matches!(url.scheme(), "http" | "https" | "mailto"));
    let destination = destination.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;");
    let attributes =
        if is_allowed { format!(r#" href="{destination}" target="_blank" rel="noreferrer""#) } else { String::new() };
    Event::InlineHtml(CowStr::from(format!(r#"<a class="{class}" title="{destination}"{attributes}>"#)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_raw_html() {
        assert_eq!(render("a <b onclick=x>"), "<p>a &lt;b onclick=x&gt;</p>\n");
        assert_eq!(render("<script>x</script>"), "<p>&lt;script&gt;x&lt;/script&gt;</p>\n");
    }

    #[test]
    fn only_http_and_mailto_links_have_href() {
        for safe_link in ["[a](https://example.com/)", "<http://example.com>", "<someone@example.com>"] {
            assert!(render(safe_link).contains(" href="), "{safe_link}");
        }
        for unsafe_link in
            ["[a](javascript:x)", "[a](JaVa&#9;Script:x)", "[a](data:text/html,x)", "[a](/socket)", "<file:///a>"]
        {
            assert!(render(unsafe_link).contains("<a ") && !render(unsafe_link).contains(" href="), "{unsafe_link}");
        }
    }

    #[test]
    fn escapes_link_destination() {
        assert!(!render(r#"[a](<https://example.com/" onclick="x>)"#).contains(r#"" onclick"#));
        assert!(!render("[a](b<i)").contains("<i"));
    }

    #[test]
    fn renders_image_as_link() {
        let html = render("![chart](https://example.com/a.png)");
        assert!(html.starts_with(r#"<p><a class="image""#) && !html.contains("<img"), "{html}");
    }

    #[test]
    fn output_is_independent_of_chunk_size() {
        let plain = "# Tïtle\n\none\n#two\n\n1. a\n\n2. b\n   - c\n\n```rust\nx\n\ny\n```\n| a |\n|---|\n| 1 |\n\n> q\nr\n\n---\n    code\n\n    more\n\nend\n===\n";
        let linked = format!("[far]\n\n{plain}\n[far]: https://example.com/\n");
        let (incomplete_table, bare_carriage_return) = ("a\n| b |\n|-|c\n", "a\n-\rb\n");
        for source in [plain, &linked, incomplete_table, bare_carriage_return] {
            let characters: Vec<char> = source.chars().collect();
            for size in 1..12 {
                let (mut stream, mut settled, mut open) = (Stream::default(), String::new(), String::new());
                for chunk in characters.chunks(size) {
                    stream.push(&String::from_iter(chunk));
                    let change = stream.take_change();
                    if change.restart {
                        settled.clear();
                    }
                    settled += &change.settled;
                    open = change.open;
                }
                assert_eq!(settled + &open, render(source), "chunk size {size}");
            }
        }
    }

    #[test]
    fn settled_blocks_are_not_sent_again() {
        let mut stream = Stream::default();
        stream.push("one\n\ntwo\n");
        assert_eq!(stream.take_change().settled, "<p>one</p>\n");
        stream.push("more");
        let change = stream.take_change();
        assert_eq!((change.restart, &*change.settled, &*change.open), (false, "", "<p>two\nmore</p>\n"));
    }
}
