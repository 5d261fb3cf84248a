// URL and URLSearchParams of the WHATWG URL standard, over the parser in url.go.
(() => {
  "use strict";
  const parseURL = __parseURL, setURL = __setURL, decode = __formDecode;
  delete globalThis.__parseURL;
  delete globalThis.__setURL;
  delete globalThis.__formDecode;

  const text = (value) => `${value}`.toWellFormed();
  const encode = (s) => encodeURIComponent(s)
    .replace(/[!'()~]/g, (c) => "%" + c.charCodeAt(0).toString(16).toUpperCase())
    .replaceAll("%20", "+");
  const parseQuery = (query) => query.replace(/^\?/, "").split("&").filter(Boolean).map((pair) => {
    const at = pair.indexOf("=");
    return at < 0 ? [decode(pair), ""] : [decode(pair.slice(0, at)), decode(pair.slice(at + 1))];
  });
  const matches = (name, value) => ([n, v]) => n === text(name) && (value === undefined || v === text(value));

  let attach; // ties a URLSearchParams to its URL, and loads the URL's query

  class URLSearchParams {
    #pairs = [];
    #changed = () => {};

    static {
      attach = (params, query, changed) => {
        params.#pairs = parseQuery(query);
        params.#changed = changed;
      };
    }

    constructor(init = "") {
      if (typeof init !== "object" || init === null) {
        this.#pairs = parseQuery(text(init ?? ""));
        return;
      }
      for (const entry of Symbol.iterator in init ? init : Object.entries(init)) {
        const pair = [...entry];
        if (pair.length !== 2) throw new TypeError("each query pair must be [name, value]");
        this.#pairs.push(pair.map(text));
      }
    }

    get size() { return this.#pairs.length; }
    get(name) { return this.#pairs.find(matches(name))?.[1] ?? null; }
    getAll(name) { return this.#pairs.filter(matches(name)).map(([, value]) => value); }
    has(name, value) { return this.#pairs.some(matches(name, value)); }
    append(name, value) {
      this.#pairs.push([text(name), text(value)]);
      this.#changed();
    }
    delete(name, value) {
      const doomed = matches(name, value);
      this.#pairs = this.#pairs.filter((pair) => !doomed(pair));
      this.#changed();
    }
    set(name, value) {
      const named = matches(name), first = this.#pairs.findIndex(named);
      this.#pairs = this.#pairs.filter((pair) => !named(pair));
      this.#pairs.splice(first < 0 ? this.#pairs.length : first, 0, [text(name), text(value)]);
      this.#changed();
    }
    sort() {
      this.#pairs.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0));
      this.#changed();
    }
    forEach(visit, self) { for (const [name, value] of this) visit.call(self, value, name, this); }
    *entries() { for (let i = 0; i < this.#pairs.length; i++) yield [...this.#pairs[i]]; }
    *keys() { for (const [name] of this) yield name; }
    *values() { for (const [, value] of this) yield value; }
    [Symbol.iterator]() { return this.entries(); }
    get [Symbol.toStringTag]() { return "URLSearchParams"; }
    toString() { return this.#pairs.map((pair) => pair.map(encode).join("=")).join("&"); }
  }

  const parts = (url, base) => JSON.parse(parseURL(text(url), base === undefined ? "" : text(base)));

  class URL {
    #parts;
    #params = new URLSearchParams();

    static {
      for (const part of ["protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"]) {
        Object.defineProperty(this.prototype, part, {
          get() { return this.#parts[part]; },
          set(value) { this.#load(this.#with(part, value)); },
          enumerable: true,
          configurable: true,
        });
      }
    }

    static canParse(url, base) { return parts(url, base) !== null; }
    static parse(url, base) { return URL.canParse(url, base) ? new URL(url, base) : null; }

    constructor(url, base) { this.#load(parts(url, base), url); }

    #with(part, value) { return JSON.parse(setURL(this.href, part, text(value))); }
    #load(parsed, source) {
      if (parsed === null) throw new TypeError(`Invalid URL: ${source}`);
      this.#parts = parsed;
      attach(this.#params, parsed.search, () => { this.#parts = this.#with("search", this.#params); });
    }

    get href() { return this.#parts.href; }
    set href(url) { this.#load(parts(url), url); }
    get origin() { return this.#parts.origin; }
    get searchParams() { return this.#params; }
    get [Symbol.toStringTag]() { return "URL"; }
    toString() { return this.href; }
    toJSON() { return this.href; }
  }

  Object.assign(globalThis, { URL, URLSearchParams });
})();
