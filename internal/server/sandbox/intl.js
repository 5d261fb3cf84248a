// Completes the engine's Intl, which formats in en-US only and has no collation. prelude.js calls it with the way to
// add a note to the envelope.
globalThis.__completeIntl = (note) => {
  "use strict";
  const compare = __compare;
  delete globalThis.__compare;

  const define = (target, name, value) => Object.defineProperty(target, name, { value, writable: true, configurable: true });
  const first = (locales) => (locales === undefined ? undefined : Intl.getCanonicalLocales(locales)[0]) ?? "en-US";

  // Collation.

  function comparer(locales, options = {}) {
    const locale = first(locales);
    const { sensitivity = "variant", numeric = /-u(-\w+)*-kn(?!-false)/.test(locale), ignorePunctuation = false, caseFirst } = options;
    if (!["base", "accent", "case", "variant"].includes(sensitivity)) throw new RangeError(`${sensitivity} is no sensitivity`);
    if (caseFirst === "upper") note('caseFirst: "upper" is not applied: lower case sorts first');
    const text = (value) => {
      const s = sensitivity === "case" ? String(value).normalize("NFD").replace(/\p{M}/gu, "") : String(value);
      return ignorePunctuation ? s.replace(/[\p{P}\s]/gu, "") : s;
    };
    return {
      options: { locale, usage: "sort", sensitivity, ignorePunctuation, collation: "default", numeric: !!numeric, caseFirst: "false" },
      compare: (a, b) => compare(locale, sensitivity, !!numeric, text(a), text(b)),
    };
  }

  function Collator(locales, options) {
    const own = comparer(locales, options);
    const collator = Object.create(Collator.prototype);
    define(collator, "compare", own.compare);
    return define(collator, "resolvedOptions", () => ({ ...own.options }));
  }
  define(Collator, "supportedLocalesOf", (locales) => Intl.getCanonicalLocales(locales));
  define(Intl, "Collator", Collator);

  const plain = comparer().compare;
  let last = { key: "", compare: plain }; // a sort gives the same arguments each time
  define(String.prototype, "localeCompare", function localeCompare(other, locales, options) {
    if (locales === undefined && options === undefined) return plain(this, other);
    const key = JSON.stringify([locales, options]);
    if (key !== last.key) last = { key, compare: comparer(locales, options).compare };
    return last.compare(this, other);
  });

  // Formats.

  function checkLocale(locales) {
    const locale = first(locales);
    if (!/^(en|en-US|default)$/.test(locale)) {
      note(`the locale ${locale} was formatted as en-US, which is the only one here; build other formats from their parts`);
    }
  }

  // Scripts use these locales to get YYYY-MM-DD in a time zone, so a date that is all digits is written their way.
  const isoLocale = /^(en-CA|fr-CA|sv|sv-SE)$/;
  const { DateTimeFormat, NumberFormat } = Intl;

  function isoDateFormat(locales, options = {}) {
    const { timeZone, year, month, day, ...others } = options;
    const digits = (part) => part === "numeric" || part === "2-digit";
    const whole = (year ?? month ?? day) === undefined || (year === "numeric" && digits(month) && digits(day));
    if (!isoLocale.test(first(locales)) || !whole || Object.keys(others).length > 0) return undefined;
    const format = new DateTimeFormat("en-US", { timeZone, year: "numeric", month: "2-digit", day: "2-digit" });
    const inner = format.formatToParts.bind(format);
    const parts = (date) => {
      const [month, , day, , year] = inner(date);
      return [year, { type: "literal", value: "-" }, month, { type: "literal", value: "-" }, day];
    };
    define(format, "formatToParts", parts);
    return define(format, "format", (date) => parts(date).map((part) => part.value).join(""));
  }

  const checked = (Class, instead) => {
    const make = (_, [locales, options]) => instead?.(locales, options) ?? (checkLocale(locales), new Class(locales, options));
    return new Proxy(Class, { construct: make, apply: (target, _this, args) => make(target, args) });
  };
  define(Intl, "DateTimeFormat", checked(DateTimeFormat, isoDateFormat));
  define(Intl, "NumberFormat", checked(NumberFormat));

  const methods = [
    [Date, "toLocaleDateString"], [Date, "toLocaleString"], [Date, "toLocaleTimeString"],
    [Number, "toLocaleString"], [BigInt, "toLocaleString"],
  ];
  for (const [{ prototype }, name] of methods) {
    const original = prototype[name];
    define(prototype, name, function (locales, options) {
      const iso = name === "toLocaleDateString" && !isNaN(this) && isoDateFormat(locales, options);
      if (iso) return iso.format(this);
      checkLocale(locales);
      return original.call(this, locales, options);
    });
  }

  const missing = "DisplayNames DurationFormat ListFormat Locale PluralRules RelativeTimeFormat Segmenter supportedValuesOf";
  for (const name of missing.split(" ")) {
    define(Intl, name, function () {
      throw new TypeError(`Intl.${name} is not available in scripts; Intl has Collator, DateTimeFormat and NumberFormat`);
    });
  }
};
