// Every part of the page is a custom element with an open shadow root and styles of its own.
import { h } from "../shared/dom.js";

const COMMON_STYLES = `
  :host { display: block }
  :host([hidden]), [hidden] { display: none !important }
  svg { flex: none }`;

const STYLES = {
  chat: `
    :host { height: 100dvh; max-width: 760px; margin: auto; display: flex; flex-direction: column;
      font: 15px/1.55 system-ui, sans-serif; color: #2a2140 }
    header { padding: 14px 16px; font-weight: 700; color: #6236c4 }
    .view { flex: 1; min-height: 0; position: relative }
    .view > orchid-button { position: absolute; bottom: 12px; left: calc(50% - 17px) }`,
  feed: `:host { height: 100%; overflow-y: auto } div { padding: 4px 16px; overflow-wrap: anywhere }`,
  prompt: `
    :host { margin: 10px 0 10px auto; width: fit-content; max-width: 80%; padding: 8px 14px; border-radius: 16px;
      background: #6236c4; color: white; white-space: pre-wrap }`,
  reply: `
    span { animation: appear 0.25s backwards }
    :host([stalled]) span { animation-play-state: paused }
    @keyframes appear { from { opacity: 0 } }
    code, pre { background: #e8e1f5; border-radius: 6px; padding: 2px 5px; font-size: 13px }
    pre { padding: 10px; overflow-x: auto }
    blockquote { margin-left: 0; padding-left: 12px; border-left: 3px solid #b9a4e6; color: #5a4f73 }`,
  step: `:host { display: flex; gap: 8px; align-items: center; margin: 4px 0; font-size: 14px }`,
  card: `:host { margin: 10px 0; padding: 8px 14px; background: white; border-radius: 12px; box-shadow: 0 1px 3px #0002 }`,
  request: `
    :host { display: flex; gap: 8px; align-items: center; margin: 10px 0; padding: 10px 14px; border-radius: 12px;
      background: #fff3d6 }
    span { flex: 1 }`,
  button: `
    button { display: grid; place-items: center; width: 34px; height: 34px; border: 1px solid #cdbfea;
      border-radius: 50%; background: white; color: #6236c4; cursor: pointer }`,
  composer: `
    :host { display: flex; gap: 8px; align-items: end; margin: 8px 16px 16px; padding: 8px; background: white;
      border: 1px solid #cdbfea; border-radius: 24px }
    div { flex: 1; min-width: 0; padding: 5px 8px; outline: none; white-space: pre-wrap; max-height: 30dvh; overflow-y: auto }
    div:empty::before { content: "Ask Orchid"; color: #756b8a }`,
};

for (const [name, css] of Object.entries(STYLES)) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(COMMON_STYLES + css);
  customElements.define(
    `orchid-${name}`,
    class extends HTMLElement {
      constructor() {
        super();
        this.attachShadow({ mode: "open" }).adoptedStyleSheets = [sheet];
      }
    },
  );
}

/** Creates the element `orchid-NAME` with `children` in its shadow root. */
export function createComponent(name, ...children) {
  const element = h(`orchid-${name}`);
  element.shadowRoot.append(...children);
  return element;
}
