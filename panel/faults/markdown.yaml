- name: open-fence-as-prose
  breaks: markdown.streaming
  bug: A code block is rendered as prose, backticks and all, for as long as it is the end of a running reply.
  css: |
    .running > .thread > .markdown:last-child > .code:last-child {
      border: 0; background: none;
      & .copy { display: none }
      & :is(pre, code) { padding: 0; font: inherit; white-space: normal }
      & code::before { content: "``` " }
    }

- name: tables-as-pipes
  breaks: markdown.tables
  bug: A table is left as a paragraph of pipes.
  patches:
    - file: markdown.js
      find: 'wrapElement(table, h("div", "table"))'
      replace: 'table.replaceWith(h("p", {}, [...table.rows].map((row) => `| ${[...row.cells].map((cell) => cell.textContent).join(" | ")} |`).join(" ")))'

- name: runs-html
  breaks: markdown.html
  bug: HTML in a reply is inserted as HTML, handlers included.
  without_policy: true
  patches:
    - { file: markdown.js, find: "innerHTML: html", replace: 'innerHTML: html.replace(/&lt;(.*?)&gt;/g, "<$1>")' }

- name: live-script-links
  breaks: markdown.links
  bug: A link is live whatever its scheme.
  without_policy: true
  patches:
    - file: markdown.js
      find: "return [...content.children];"
      replace: 'for (const link of content.querySelectorAll("a")) link.href = link.title; return [...content.children];'

- name: fetches-images
  breaks: markdown.images
  bug: An image in a reply is fetched automatically, which leaks the URL's contents to its host.
  without_policy: true
  patches:
    - file: markdown.js
      find: "return [...content.children];"
      replace: |
        for (const link of content.querySelectorAll("a.image")) link.replaceWith(h("img", { src: link.title, alt: link.textContent }));
        return [...content.children];

- name: draws-escapes
  breaks: markdown.control
  bug: Terminal escape sequences are rendered as they come.
  patches:
    - { file: dom.js, find: 'text.replace(CONTROL_CHARACTERS, "")', replace: "text" }

- name: claims-copied
  breaks: markdown.copy
  bug: The button says "Copied" even when the clipboard refused.
  patches:
    - { file: markdown.js, find: '"Copy failed"', replace: '"Copied"' }
