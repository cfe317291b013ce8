// Wraps native methods.

/**
 * Replaces a native method with a proxy, which has the same name and length.
 * @param {object} owner
 * @param {string} name
 * @param {(callNative: (...args: unknown[]) => unknown, args: unknown[], receiver: unknown) => unknown} handler
 */
export function interceptMethod(owner, name, handler) {
  const proxy = new Proxy(Reflect.get(owner, name), {
    apply: (native, receiver, args) => handler((...passed) => Reflect.apply(native, receiver, passed), args, receiver),
  });
  Reflect.set(owner, name, proxy);
}
