/** @import { ConfigOption, Modes, OptionValue, Send, Usage } from "./types.js" */
import { h, setChildren } from "./dom.js";

/** @param {number} count */
const formatCompact = (count) => count.toLocaleString("en", { notation: "compact", maximumFractionDigits: 1 });

/** @param {ConfigOption} option */
const getOptionValues = (option) =>
  (option.options ?? []).flatMap((item) => ("options" in item ? item.options : [item]));

/** @param {ConfigOption} option */
function formatOption(option) {
  const { name, currentValue } = option;
  const selectedName = getOptionValues(option).find(({ value }) => value === currentValue)?.name;
  return `${name}: ${selectedName ?? (typeof currentValue === "string" ? currentValue : currentValue ? "on" : "off")}`;
}

/**
 * @param {string} name
 * @param {OptionValue[]} values
 * @param {string} current
 * @param {(value: string) => void} onSelect
 */
function createSelect(name, values, current, onSelect) {
  const options = values.map(({ value, name }) => h("option", { value, selected: value === current }, name));
  const element = h("select", { ariaLabel: name, title: name, onchange: () => onSelect(element.value) }, ...options);
  return element;
}

/**
 * @param {boolean} checked
 * @param {(on: boolean) => boolean} onChange Returns whether the change was sent.
 */
function createToggle(checked, onChange) {
  const input = h("input", { type: "checkbox", role: "switch", checked });
  input.onclick = () => onChange(input.checked);
  return input;
}

/** The session's mode, options and usage, under the composer. */
export class Settings {
  #autoApprove = createToggle(false, (on) => this.#send({ type: "auto_approve", on }));
  #controls = h("span", "controls");
  #usage = h("span", "usage");
  element = h("div", "settings", h("label", {}, this.#autoApprove, "Auto approve"), this.#controls, this.#usage);
  /** @type {Modes} */
  #modes = { currentModeId: "", availableModes: [] };
  /** @type {ConfigOption[]} */
  #options = [];
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {boolean} on */
  setAutoApprove(on) {
    this.#autoApprove.checked = on;
  }

  /** @param {Modes} modes */
  setModes(modes) {
    this.#modes = modes;
    this.#render();
  }

  /**
   * Sets the current mode and returns its display name.
   * @param {string} id
   */
  setMode(id) {
    this.setModes({ ...this.#modes, currentModeId: id });
    return this.#modes.availableModes.find((mode) => mode.id === id)?.name ?? id;
  }

  /**
   * Replaces the options, and returns a description of each new or changed one.
   * @param {ConfigOption[]} options
   */
  setOptions(options) {
    const before = new Set(this.#options.map(formatOption));
    this.#options = options;
    this.#render();
    return options.map(formatOption).filter((description) => !before.has(description));
  }

  /** @param {Usage} usage */
  setUsage({ used, size, cost }) {
    const meter = h("meter", { max: size, value: used, ariaLabel: "Context used" });
    const price = cost && ` · ${cost.amount.toFixed(2)} ${cost.currency}`;
    setChildren(this.#usage, meter, `${formatCompact(used)} of ${formatCompact(size)} tokens`, price);
  }

  #render() {
    const modes = this.#modes.availableModes.map(({ id, name }) => ({ value: id, name }));
    // An option of the category "mode" supersedes the older list of modes.
    const showModes = modes.length > 0 && !this.#options.some(({ category }) => category === "mode");
    const options = this.#options.map((option) => {
      const onChange = (/** @type {string | boolean} */ value) =>
        this.#send({ type: "set_option", option: option.id, value });
      if (typeof option.currentValue === "string")
        return createSelect(option.name, getOptionValues(option), option.currentValue, onChange);
      return h("label", {}, createToggle(option.currentValue, onChange), option.name);
    });
    setChildren(
      this.#controls,
      showModes &&
        createSelect("Mode", modes, this.#modes.currentModeId, (mode) => this.#send({ type: "set_mode", mode })),
      ...options,
    );
  }
}
