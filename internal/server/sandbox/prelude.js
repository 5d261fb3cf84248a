// Gives scripts `bowmark` and `log`, and evaluates to the function through
// which child.go starts the script and answers its calls. The letters are the
// frame kinds of frame.go.
(() => {
  "use strict";
  const host = __send;
  delete globalThis.__send;
  delete globalThis.Atomics;
  delete globalThis.SharedArrayBuffer;

  const { parse, stringify } = JSON;
  const AsyncFunction = (async () => {}).constructor;
  const pending = new Map(); // call id to its promise
  const callOf = new WeakMap(); // error to the id of the call that threw it
  let lastID = 0;
  let maxText = 0;

  // One character over the limit is enough for the parent to refuse the text.
  const send = (kind, id, text) => host(kind, id, text.length > maxText ? text.slice(0, maxText + 1) : text);

  class Secret {
    #name;
    constructor(name) {
      if (typeof name !== "string" || name === "") throw new TypeError("bowmark.secret takes the secret's name");
      this.#name = name;
      Object.freeze(this);
    }
    toString() { return `‹secret:${this.#name}›`; }
    toJSON() { return { __secretRef: true, name: this.#name }; }
  }

  function readable(key, value) {
    if (this[key] instanceof Secret || value instanceof Error || typeof value === "bigint") return String(this[key]);
    return value instanceof Map || value instanceof Set ? [...value] : value;
  }

  function show(value) {
    try {
      if (typeof value !== "object" || value instanceof Error || value instanceof Secret) return String(value);
      return stringify(value, readable) ?? "undefined";
    } catch {
      return "[object that JSON cannot hold]";
    }
  }

  function call(path, args) {
    const error = new Error(); // made now, while the stack still has the script's line
    return new Promise((resolve, reject) => {
      while (args.length > 0 && args.at(-1) === undefined) args.pop();
      const text = stringify({ path, args });
      pending.set(++lastID, { resolve, reject, error });
      send("C", lastID, text);
    });
  }

  // Every property is a longer path, and the parent decides which ones exist.
  const node = (path) => new Proxy(() => {}, {
    apply: (_target, _this, args) => call(path, args),
    get(_target, key) {
      if (key === Symbol.toPrimitive || key === "toJSON" || key === "toString") return () => ["bowmark", ...path].join(".");
      if (typeof key === "symbol" || key === "then") return undefined;
      if (key === "secret" && path.length === 0) return (name) => new Secret(name);
      return node([...path, key]);
    },
  });

  globalThis.bowmark = node([]);
  globalThis.log = (...values) => { send("L", 0, values.map(show).join(" ")); };

  function fail(error) {
    // With no memory left for an Error, the engine throws null.
    if (error === null || (error instanceof InternalError && error.message === "out of memory")) {
      host("M", 0, "");
      return;
    }
    let text = "Error: the script threw a value that cannot be shown";
    let stack = "";
    try {
      text = (error instanceof Error ? "" : "Error: ") + show(error);
      stack = String(error?.stack ?? "");
    } catch {}
    host("T", callOf.get(error) ?? 0, stringify({ text: text.slice(0, 4000), stack: stack.slice(0, 4000) }));
  }

  async function start(script) {
    try {
      send("V", 0, stringify(await new AsyncFunction(script)()) ?? "null");
    } catch (error) {
      fail(error);
    }
  }

  return (kind, n, text) => {
    if (kind === "S") {
      maxText = n;
      start(text);
      return;
    }
    const { resolve, reject, error } = pending.get(n);
    pending.delete(n);
    try {
      if (kind === "Y") {
        resolve(parse(text || "null"));
        return;
      }
      callOf.set(Object.assign(error, parse(text)), n);
      reject(error);
    } catch (cause) {
      reject(cause);
    }
  };
})();
