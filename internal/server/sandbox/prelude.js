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

  const notes = new Set();
  function note(text) {
    if (notes.size < 10 && !notes.has(text)) {
      notes.add(text);
      host("O", 0, text.slice(0, 500));
    }
  }
  __completeIntl(note);
  delete globalThis.__completeIntl;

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
    if (value instanceof Promise) return String(value);
    return value instanceof Map || value instanceof Set ? [...value] : value;
  }

  // asData returns what JSON would otherwise write as {} in a form that holds its content.
  function asData(value) {
    if (value instanceof Error) return { name: value.name, message: value.message, ...value };
    if (value instanceof Map && value.keys().every((key) => typeof key !== "object")) return Object.fromEntries(value);
    return value instanceof Map || value instanceof Set ? [...value] : value;
  }

  // Most values have nothing that JSON drops, and a replacer is slow.
  const mayHaveLost = (text) => text?.includes("{}");

  // encodeResult returns a result as JSON, with the values of the promises inside it.
  async function encodeResult(result) {
    let text = stringify(result);
    const settled = new Map();
    for (let again = mayHaveLost(text); again;) {
      const waiting = new Set();
      text = stringify(result, (_key, value) => {
        if (!(value instanceof Promise)) return asData(value);
        if (!settled.has(value)) waiting.add(value);
        const inner = settled.get(value);
        return asData(typeof inner?.toJSON === "function" ? inner.toJSON() : inner);
      });
      again = waiting.size > 0;
      await Promise.all([...waiting].map(async (promise) => settled.set(promise, await promise)));
    }
    if (text?.includes("[object Promise]")) note('the result has the text "[object Promise]": await a call before you use its value');
    return text ?? "null";
  }

  function encodeCall(path, args) {
    const text = stringify({ path, args });
    return !mayHaveLost(text) ? text : stringify({ path, args }, (_key, value) => {
      if (value instanceof Promise) throw new TypeError(`an argument of bowmark.${path.join(".")} is a promise; await it first`);
      return asData(value);
    });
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
      const text = encodeCall(path, args);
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

  // finish sends the result of a script. A function in place of a result is the script itself, wrapped.
  async function finish(run) {
    try {
      let result = await run();
      if (typeof result === "function" && result.toJSON === undefined) result = await result(bowmark);
      if (result === undefined) note("the script returned nothing; end it with `return` and the answer");
      const text = await encodeResult(result);
      if (pending.size > 0) {
        note(`the script ended with ${pending.size} of its calls unanswered, and those were cancelled; await each call whose answer ` +
          "you need (forEach does not wait: use for...of, or Promise.all with map)");
      }
      send("V", 0, text);
    } catch (error) {
      fail(error);
    }
  }

  return (kind, n, text) => {
    switch (kind) {
      case "I":
        notes.clear();
        maxText = n;
        return;
      case "S":
        return void finish(() => new AsyncFunction(text)());
      case "E": // text is the promise of the script's completion
        return void finish(async () => (await text).value);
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
