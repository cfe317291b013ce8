// Lets a fixture write an assertion as a scenario does. In a real run, the driver makes this conversion.

const TARGET_KEYS = ["of", "with", "inside", "sameWidth"];
const LIST_KEYS = ["at", "like", "unlike", "edges"];

const toCamelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const toTarget = (input) => (typeof input === "string" ? { text: input } : input);
const isOptions = (input) => typeof input === "object" && !Array.isArray(input);

function expandOptions(options) {
  const entries = Object.entries(options).map(([name, value]) => {
    const key = toCamelCase(name);
    if (TARGET_KEYS.includes(key)) return [key, toTarget(value)];
    if (LIST_KEYS.includes(key)) return [key, [value].flat()];
    return [key, isOptions(value) ? expandOptions(value) : value];
  });
  return Object.fromEntries(entries);
}

/** Converts `step` to an `Assertion`. `saved` has the `appearances` by name, and the pinned `position`. */
export function toAssertion(step, saved) {
  const [name, input] = typeof step === "string" ? [step, {}] : Object.entries(step)[0];
  const type = toCamelCase(name);
  if (type === "not") return { type, assertion: toAssertion(input, saved) };
  if (["present", "enabled", "named", "focus", "pin"].includes(type)) return { type, target: toTarget(input) };
  if (["order", "contrast"].includes(type)) return { type, texts: [input].flat() };
  if (type === "script") return { type, source: input };
  const options = isOptions(input) ? expandOptions(input) : { [type === "value" ? "is" : "text"]: input };
  if (["see", "notSee", "announced"].includes(type)) return { type, ...options, text: [options.text ?? []].flat() };
  if (type === "styled") return { type, ...options, style: options.as };
  if (type === "value") return { type, of: { ui: "composer" }, ...options };
  if (type === "anchored") return { type, ...options, pinned: saved.position };
  if (type !== "look") return { type, ...options };
  const getAppearances = (names = []) => names.map((name) => ({ name, appearance: saved.appearances[name] }));
  return { type, texts: options.at, like: getAppearances(options.like), unlike: getAppearances(options.unlike) };
}
