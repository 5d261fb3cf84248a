// Naming an element: for a reader, and with a selector that will find it again.

const secrets = new WeakSet(); // fields that were given a secret, or were once of type password
const buttonTypes = new Set(["submit", "button", "reset", "image"]);
const controls =
  "a[href], button, input, select, textarea, summary, [onclick], [contenteditable]:not([contenteditable=false]), " +
  ["button", "link", "tab", "menuitem", "option", "checkbox", "radio", "switch", "combobox", "textbox", "searchbox"]
    .map((role) => `[role=${role}]`)
    .join();

const isButton = (el) => el instanceof HTMLButtonElement || (el instanceof HTMLInputElement && buttonTypes.has(el.type));
const isToggle = (el) => el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio");
const isField = (el) => el.isContentEditable || (el.matches("input, textarea, select") && !isButton(el));

function isSecret(el) {
  if (el instanceof HTMLInputElement && (el.type === "password" || /password|one-time-code/.test(el.autocomplete))) secrets.add(el);
  return secrets.has(el);
}

// ownText is the text of a label without that of the field inside it.
const ownText = (node) =>
  node instanceof Text ? node.data : node.matches?.("select, textarea, script, style") ? "" : childrenOf(node).map(ownText).join("");

function labelOf(el) {
  const named = (attribute(el, "aria-labelledby") ?? "").split(" ").map((id) => el.getRootNode().getElementById(id));
  const candidates = [
    named.filter(Boolean).map(ownText).join(" "),
    attribute(el, "aria-label"),
    [...(el.labels ?? [])].map(ownText).join(" "),
    isField(el) ? attribute(el, "placeholder") : el.innerText || ownText(el),
    isButton(el) ? el.value : "",
    attribute(el, "title"),
    attribute(el, "alt") ?? el.querySelector("img[alt]")?.alt,
  ];
  return clip(candidates.map(squeeze).find(Boolean) ?? "", 100);
}

// generated reports whether a name looks made up by a framework, anew for each load.
const generated = (name) => /\d{3}|[:«]|^_r_|^(ember|mui-|radix-|headlessui-|react-|yui|ext-gen)|[0-9a-f]{8}/i.test(name);

// steps lists ways to name el by itself, the most lasting first.
function steps(el) {
  const tag = CSS.escape(el.localName);
  const by = (name) => {
    const value = attribute(el, name);
    return value && value.length < 120 ? `[${name}="${value.replace(/["\\\n\r\f]/g, (c) => CSS.escape(c))}"]` : null;
  };
  const id = attribute(el, "id");
  const classes = [...el.classList].filter((c) => !generated(c) && !/active|focus|hover|selected|open|valid|dirty|touched/i.test(c));
  return [
    id && !generated(id) && "#" + CSS.escape(id),
    ...["data-testid", "data-test", "name"].map((name) => by(name) && tag + by(name)),
    by("name") && by("value") && (isToggle(el) || isButton(el)) && tag + by("name") + by("value"),
    ...["aria-label", "placeholder", "for", "title", "type", "role"].map((name) => by(name) && tag + by(name)),
    by("href") && !generated(attribute(el, "href")) && tag + by("href"),
    ...classes.map((c) => `${tag}.${CSS.escape(c)}`),
  ].filter(Boolean);
}

function selectorOf(el) {
  const root = el.getRootNode();
  const only = (selector, wanted) => {
    const found = root.querySelectorAll(selector);
    return found.length === 1 && found[0] === wanted;
  };
  const name = () => {
    const own = steps(el);
    let path = "";
    for (let node = el; node instanceof Element; node = property(Node, "parentNode", node)) {
      const anchor = steps(node).find((step) => only(step, node));
      if (anchor) return (node !== el && own.map((step) => `${anchor} ${step}`).find((s) => only(s, el))) || anchor + path;
      const twins = [...property(Node, "parentNode", node).querySelectorAll(CSS.escape(node.localName))].filter(
        (other) => parentOf(other) === parentOf(node),
      );
      path = ` > ${CSS.escape(node.localName)}${twins.length > 1 ? `:nth-of-type(${twins.indexOf(node) + 1})` : ""}${path}`;
    }
    return (root.host ? ":host" + path : path.slice(3));
  };
  return root.host ? `${selectorOf(root.host)} >>> ${name()}` : name();
}

function describe(el) {
  const control = el.closest(controls) ?? el; // a click on a button's icon is a click on the button
  const form = el instanceof HTMLFormElement ? el : (control.form ?? el.closest("form"));
  const ofForm = (name) => (control.hasAttribute("form" + name) ? control[name === "action" ? "formAction" : "formMethod"] : property(HTMLFormElement, name, form));
  return {
    selector: selectorOf(el),
    tag: el.localName,
    type: el instanceof HTMLInputElement || el instanceof HTMLButtonElement ? el.type : "",
    name: attribute(el, "name") ?? "",
    label: labelOf(el),
    autocomplete: attribute(el, "autocomplete") ?? "",
    href: control instanceof HTMLAnchorElement ? control.href : "",
    password: isSecret(el),
    checked: el.checked === true || attribute(el, "aria-checked") === "true",
    submits: Boolean(form) && isButton(control) && (control.type === "submit" || control.type === "image"),
    formMethod: form ? ofForm("method").toUpperCase() : "",
    formAction: form ? ofForm("action") : "",
    origin,
  };
}

api.describe = (el) => describe(connected(el));
