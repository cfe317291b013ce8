// Caching of DOM reads. A cached value is valid until `invalidateCaches`, which runs before each read of a changed page.

let cacheGeneration = 0;

export function invalidateCaches() {
  cacheGeneration++;
}

/**
 * Memoizes `read` for each element, until the next `invalidateCaches`.
 * @template Value
 * @param {(element: HTMLElement) => Value} read
 * @returns {(element: HTMLElement) => Value}
 */
export function memoizeByElement(read) {
  /** @type {Map<HTMLElement, Value>} */
  const values = new Map();
  let generation = -1;
  return (element) => {
    if (generation !== cacheGeneration) values.clear();
    generation = cacheGeneration;
    if (!values.has(element)) values.set(element, read(element));
    return /** @type {Value} */ (values.get(element));
  };
}
