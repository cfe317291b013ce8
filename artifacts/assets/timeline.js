// Draws a check's timeline when it is first opened, so that a report of many long checks loads quickly.

/**
 * @typedef {object} TimelineEntry
 * @property {number} offsetMs milliseconds since the attempt started
 * @property {"agent" | "user" | "page"} lane
 * @property {string} category
 * @property {string} label
 * @property {string} detail
 * @property {string} [screenshot] a screenshot's file
 * @property {string} [marker] for a paint, text that is in the frame that caused it
 */

/** @type {Record<string, string>} */
const HEADINGS = {
  sent: "The agent sent",
  received: "The client sent",
  action: "The user acted",
  expectation: "An assertion was evaluated",
  paint: "The page painted",
  unpainted: "The page did not paint",
  screenshot: "A screenshot was taken",
  finding: "Finding",
  failure: "Failure",
  verdict: "Verdict",
};

/** How many rows stay in view from the selected one downwards, so that the next entries can be read. */
const ROWS_IN_VIEW_FROM_SELECTION = 3;

/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
function queryElement(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/**
 * @param {string} tag
 * @param {string} [text]
 * @param {TimelineEntry} [entry] sets the element's lane and category
 */
function createElement(tag, text = "", entry) {
  const element = document.createElement(tag);
  element.textContent = text;
  if (entry) Object.assign(element.dataset, { lane: entry.lane, category: entry.category });
  return element;
}

/**
 * @param {TimelineEntry[]} entries at least one
 * @param {number} offsetMs
 */
function findNearestEntry(entries, offsetMs) {
  const getDistance = (/** @type {TimelineEntry} */ entry) => Math.abs(entry.offsetMs - offsetMs);
  return entries.reduce((best, entry) => (getDistance(entry) < getDistance(best) ? entry : best));
}

/** @param {string} frame */
function formatFrame(frame) {
  try {
    return JSON.stringify(JSON.parse(frame), null, 2);
  } catch {
    return frame;
  }
}

/**
 * Shows an entry with its frame: its own, the one that a paint rendered, or else the preceding one.
 *
 * @param {HTMLElement} inspector
 * @param {TimelineEntry[]} entries
 * @param {number} index
 */
function showEntry(inspector, entries, index) {
  const entry = entries[index];
  const { marker } = entry;
  const frames = entries.slice(0, index + 1).filter(({ lane }) => lane === "agent");
  const cause = marker ? frames.findLast(({ detail }) => detail.includes(marker)) : undefined;
  const frame = cause ?? frames.at(-1);
  const relation = cause ? "The frame that carried it:" : "The last frame before it:";
  queryElement(inspector, "h3").textContent = `${HEADINGS[entry.category]}, at ${Math.round(entry.offsetMs)} ms`;
  queryElement(inspector, "p").textContent =
    frame === entry ? "" : [entry.detail || entry.label, frame ? relation : ""].join("\n").trim();
  queryElement(inspector, "pre").textContent = frame ? formatFrame(frame.detail) : "";

  const screenshots = entries.filter(({ screenshot }) => screenshot);
  queryElement(inspector, "figure").hidden = screenshots.length === 0;
  if (screenshots.length === 0) return;
  const { offsetMs, screenshot } = findNearestEntry(screenshots, entry.offsetMs);
  const gapMs = Math.round(offsetMs - entry.offsetMs);
  queryElement(inspector, "a").setAttribute("href", `./${screenshot}`);
  queryElement(inspector, "img").setAttribute("src", `./${screenshot}`);
  queryElement(inspector, "figcaption").textContent =
    gapMs === 0
      ? "The page at this time"
      : `The nearest screenshot, ${Math.abs(gapMs)} ms ${gapMs > 0 ? "later" : "earlier"}`;
}

/**
 * @param {Element} timeline
 * @param {string} id unique in the page
 */
function drawTimeline(timeline, id) {
  /** @type {TimelineEntry[]} */
  const entries = JSON.parse(queryElement(timeline, "script").textContent);
  const view = createElement("div");
  view.className = "timeline-view";
  view.append(/** @type {HTMLTemplateElement} */ (queryElement(document, "#timeline")).content.cloneNode(true));
  const list = queryElement(view, "[role=listbox]");
  const ticks = queryElement(view, ".ticks");
  const durationMs = Math.max(1, entries[entries.length - 1].offsetMs);
  const getCssOffset = (/** @type {TimelineEntry} */ entry) => `${(100 * entry.offsetMs) / durationMs}%`;

  const rows = entries.map((entry, index) => {
    ticks.appendChild(createElement("i", "", entry)).style.left = getCssOffset(entry);
    const row = list.appendChild(createElement("div", "", entry));
    Object.assign(row, { id: `${id}-${index}`, role: "option", ariaSelected: "false" });
    row.append(createElement("time", String(Math.round(entry.offsetMs))), createElement("span", entry.label));
    row.addEventListener("click", () => selectEntry(index));
    return row;
  });

  let selectedIndex = 0;
  /** @param {number} index */
  function selectEntry(index) {
    rows[selectedIndex].ariaSelected = "false";
    selectedIndex = Math.max(0, Math.min(rows.length - 1, index));
    const row = rows[selectedIndex];
    row.ariaSelected = "true";
    list.setAttribute("aria-activedescendant", row.id);
    // Not scrollIntoView, which would move the page too.
    const minScrollTop = row.offsetTop + ROWS_IN_VIEW_FROM_SELECTION * row.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, minScrollTop), row.offsetTop);
    queryElement(ticks, ".cursor").style.left = getCssOffset(entries[selectedIndex]);
    showEntry(queryElement(view, ".inspector"), entries, selectedIndex);
  }

  list.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(KEY_STEPS, event.key)) return;
    event.preventDefault();
    selectEntry(selectedIndex + KEY_STEPS[event.key]);
  });
  ticks.addEventListener("click", (event) => {
    selectEntry(entries.indexOf(findNearestEntry(entries, (durationMs * event.offsetX) / ticks.clientWidth)));
    list.focus({ preventScroll: true });
  });
  timeline.append(view);
  const findFirstIndex = (/** @type {string} */ category) => entries.findIndex((entry) => entry.category === category);
  selectEntry([findFirstIndex("failure"), findFirstIndex("paint")].find((index) => index >= 0) ?? 0);
}

document.querySelectorAll(".timeline").forEach((timeline, index) => {
  const drawIfVisible = () => {
    const isVisible = !timeline.closest("details:not([open])");
    if (isVisible && !timeline.querySelector(".timeline-view")) drawTimeline(timeline, `entry-${index}`);
  };
  // `toggle` does not bubble, so the check listens for its timeline's in the capture phase.
  timeline.closest(".check")?.addEventListener("toggle", drawIfVisible, { capture: true });
  drawIfVisible();
});
