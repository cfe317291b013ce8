// Line icons on a 16 by 16 grid.

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";

const PATHS = {
  pending: RING,
  running: "M8 1.75a6.25 6.25 0 1 1-6.25 6.25",
  current: "M2.5 8h11M9 3.5L13.5 8L9 12.5",
  check: "M3 8.5l3.25 3.25L13 4.5",
  cross: "M4 4l8 8M12 4l-8 8",
  dash: `${RING}M5.5 8h5`,
  info: `${RING}M8 7.5V11M8 5v.01`,
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
  shield: "M8 1.5l5.5 2v4c0 3.5-2.5 6-5.5 7c-3-1-5.5-3.5-5.5-7v-4z",
  file: "M4 1.75h5l3.5 3.5v9h-9V1.75zM9 2v3.5h3.5",
  chat: "M2 2.75h12v8.5H7l-3 2.5v-2.5H2z",
  down: "M8 2.5v11M3.5 9L8 13.5L12.5 9",
  plus: "M8 3v10M3 8h10",
  menu: "M2 4h12M2 8h12M2 12h12",
  stop: "M4 4h8v8H4z",
};

/** @typedef {keyof typeof PATHS} IconName */

/**
 * @param {IconName} name
 * @param {string} [label] The accessible name. Omit it if adjacent text conveys the meaning.
 */
export function createIcon(name, label) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", PATHS[name]);
  return Object.assign(svg, label ? { role: "img", ariaLabel: label } : { ariaHidden: "true" });
}
