// The inputs for one property of an agent's form.

/** @import { Choice, Form, Property, Value } from "./types.js" */
import { h } from "./dom.js";

const INPUT_TYPES = new Map([
  ["email", "email"],
  ["uri", "url"],
  ["date", "date"],
  ["date-time", "datetime-local"],
]);
const MAX_SHORTCUTS = 9;

/**
 * @typedef {object} Field
 * @property {string} title
 * @property {HTMLElement} element
 * @property {() => [string, Value][]} getEntries Returns the entered values, by key.
 * @property {() => string} validate Returns a validation message, or "" if the values are valid.
 */

/**
 * Creates a field for each property of the form, in `order`.
 * @param {Form} form
 * @param {string[]} order
 */
export function createFields({ properties = {}, required = [] }, order) {
  const remainingKeys = order.filter((key) => Object.hasOwn(properties, key));
  /** @type {Field[]} */
  const fields = [];
  for (let key; (key = remainingKeys.shift()) !== undefined;) {
    const property = properties[key];
    const choices = getChoices(property);
    // The schema has no free-text choice, so agents express one as a string property right after the choices.
    const next = properties[remainingKeys[0]];
    const hasOther =
      choices &&
      next?.type === "string" &&
      !getChoices(next) &&
      !required.includes(remainingKeys[0]) &&
      (next.title === "Other" || /_(other|custom)$/.test(remainingKeys[0]));
    const other = hasOther
      ? createTextField(remainingKeys.shift() ?? "", { ...next, title: "Other" }, false)
      : undefined;
    const isRequired = required.includes(key);
    fields.push(
      choices
        ? createChoiceField(key, property, isRequired, choices, other)
        : createTextField(key, property, isRequired),
    );
  }
  return fields;
}

/**
 * Formats `value` for display, with each choice's title in place of its value.
 * @param {Property | undefined} property
 * @param {Value} value
 */
export function formatAnswer(property, value) {
  const choices = (property && getChoices(property)) ?? [];
  return [value]
    .flat()
    .map((item) => choices.find((choice) => choice.const === item)?.title ?? item)
    .join(", ");
}

/**
 * @param {Property} property
 * @returns {Choice[] | undefined}
 */
function getChoices({ type, oneOf, items, enum: values }) {
  if (type === "boolean")
    return [
      { const: true, title: "Yes" },
      { const: false, title: "No" },
    ];
  return oneOf ?? items?.anyOf ?? (values ?? items?.enum)?.map((value) => ({ const: value, title: value }));
}

/**
 * @param {string} title
 * @param {Property} property
 * @param {boolean} required
 * @param {HTMLElement[]} inputs
 */
function createFieldset(title, { description }, required, ...inputs) {
  const legend = h("legend", {}, title, required && h("span", "muted", " (required)"));
  return h("fieldset", "field", legend, description && h("p", "muted", description), ...inputs);
}

/**
 * @param {string} key
 * @param {Property} property
 * @param {boolean} required
 * @param {Choice[]} choices
 * @param {Field | undefined} other
 * @returns {Field}
 */
function createChoiceField(key, property, required, choices, other) {
  const { title = key, minItems = 0, maxItems = Infinity } = property;
  const isMultiple = property.type === "array";
  const defaults = [property.default].flat();
  const inputs = choices.map((choice) =>
    h("input", { type: isMultiple ? "checkbox" : "radio", name: key, checked: defaults.includes(choice.const) }),
  );
  const rows = choices.map((choice, index) => {
    const label = h("span", "words", choice.title, choice.description && h("span", "muted", choice.description));
    if (index < MAX_SHORTCUTS) inputs[index].ariaKeyShortcuts = String(index + 1);
    return h(
      "label",
      "option",
      inputs[index],
      label,
      index < MAX_SHORTCUTS && h("kbd", { ariaHidden: "true" }, String(index + 1)),
    );
  });
  const otherInput = other?.element.querySelector("input");
  if (otherInput) rows.push(h("label", "option other", "Other", otherInput));
  if (otherInput && !isMultiple && !required) {
    otherInput.oninput = () => inputs.forEach((input) => (input.checked = false));
    for (const input of inputs) input.onchange = () => (otherInput.value = "");
  }
  const getSelectedChoices = () => choices.filter((_, index) => inputs[index].checked);
  return {
    title,
    element: createFieldset(title, property, required, ...rows),
    getEntries() {
      const values = getSelectedChoices().map((choice) => choice.const);
      /** @type {[string, Value][]} */
      const ownEntries = values.length ? [[key, isMultiple ? values.map(String) : values[0]]] : [];
      return [...ownEntries, ...(other?.getEntries() ?? [])];
    },
    validate() {
      const count = getSelectedChoices().length;
      if (count === 0 && required) return "Choose an answer.";
      if (count > 0 && count < minItems) return `Choose at least ${minItems}.`;
      return count > maxItems ? `Choose at most ${maxItems}.` : (other?.validate() ?? "");
    },
  };
}

/**
 * @param {string} key
 * @param {Property} property
 * @param {boolean} required
 * @returns {Field}
 */
function createTextField(key, property, required) {
  const { title = key, type, format, minimum, maximum, minLength = 0, maxLength = Infinity, pattern } = property;
  const isNumeric = type === "integer" || type === "number";
  const input = h("input", {
    type: isNumeric ? "number" : (INPUT_TYPES.get(format ?? "") ?? "text"),
    ariaLabel: title,
    required,
    autocomplete: "off",
  });
  if (isNumeric)
    Object.assign(input, { step: type === "integer" ? "1" : "any", min: minimum ?? "", max: maximum ?? "" });
  input.value = String(property.default ?? "");
  const getValue = () =>
    isNumeric ? input.valueAsNumber : format === "date-time" ? new Date(input.value).toISOString() : input.value;
  return {
    title,
    element: createFieldset(title, property, required, input),
    getEntries: () => (input.value ? [[key, getValue()]] : []),
    validate() {
      const { length } = [...input.value];
      if (input.validationMessage || !length) return input.validationMessage;
      if (length < minLength) return `Use at least ${minLength} characters.`;
      if (length > maxLength) return `Use at most ${maxLength} characters.`;
      return pattern && !matchesPattern(pattern, input.value) ? `The answer must match ${pattern}.` : "";
    },
  };
}

/**
 * @param {string} pattern
 * @param {string} text
 */
function matchesPattern(pattern, text) {
  try {
    return new RegExp(pattern, "u").test(text);
  } catch {
    // A pattern that is not a valid JavaScript regular expression is left for the agent to enforce.
    return true;
  }
}
