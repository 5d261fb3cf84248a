// The text view of a document.

const referenceOf = new WeakMap();

function kindOf(el) {
  if (el instanceof HTMLInputElement) return isButton(el) ? "button" : el.type === "text" ? "textbox" : el.type;
  if (el instanceof HTMLTextAreaElement || el.isContentEditable) return "textbox";
  return attribute(el, "role") ?? { a: "link", select: "select" }[el.localName] ?? "button";
}

function detailsOf(el) {
  const quote = (text) => JSON.stringify(clip(text, 200));
  const details = [];
  if (isField(el) && attribute(el, "name")) details.push("name=" + quote(attribute(el, "name")));
  if (el instanceof HTMLSelectElement) {
    const options = [...el.options].map((o) => quote(o.label));
    details.push(`selected=${[...el.selectedOptions].map((o) => quote(o.label))}`, `options=${options.slice(0, 30)}`);
    if (options.length > 30) details.push(`and ${options.length - 30} more`);
  } else if (isField(el) && !isToggle(el)) {
    const value = el.value ?? el.innerText;
    const secret = isSecret(el); // asked even when empty, so that "show password" reveals nothing later
    if (value) details.push(secret ? "(filled)" : "value=" + quote(value));
  }
  if (el.localName === "a" && /^(?!javascript:|#$)./.test(attribute(el, "href") ?? "")) details.push("href=" + quote(attribute(el, "href")));
  if (el.checked === true || attribute(el, "aria-checked") === "true") details.push("(checked)");
  if (disabled(el)) details.push("(disabled)");
  return details;
}

// snapshot numbers new elements from next. Text and elements have budgets of their
// own, so that a long article does not hide the form below it.
api.snapshot = (next, budget) => {
  const lines = [];
  let line = "";
  let omitted = 0;
  const add = (kind, text) => (budget[kind] > 0 ? (budget[kind] -= text.length + 1, lines.push(text)) : omitted++);
  const flush = () => {
    const text = squeeze(line).replace(/^(\| ?)+|( ?\|)+$/g, "");
    // Page text must not pass for an element's line.
    if (text && !/^#+$/.test(text)) add("text", clip(text, 2000).replace(/^@/, "\\@"));
    line = "";
  };
  const addControl = (el) => {
    if (!referenceOf.has(el)) {
      referenceOf.set(el, "@e" + next++);
      references.set(referenceOf.get(el), new WeakRef(el));
    }
    const heading = /^#+ $/.test(line) ? ["(heading)"] : [];
    flush();
    add("controls", [referenceOf.get(el), kindOf(el), JSON.stringify(labelOf(el)), ...detailsOf(el), ...heading].join(" "));
  };
  const walk = (node, above) => {
    if (node instanceof Text && above.visibility === "visible") line += node.data;
    if (!(node instanceof Element) || node.matches("script, style, noscript, template, iframe, input[type=hidden]")) return;
    const style = getComputedStyle(node);
    const shown = style.display === "contents" || node.checkVisibility();
    const pointer = style.cursor === "pointer" && above.cursor !== "pointer" && node.localName !== "label";
    if ((pointer || node.matches(controls)) && (visible(standIn(node)) || node.matches("input[type=file]"))) {
      addControl(node);
      const said = !node.querySelector(controls) && squeeze(node.innerText).length <= 100;
      if (isField(node) || said) return;
    }
    if (!shown || (node instanceof HTMLLabelElement && node.control && !node.querySelector(controls))) return;
    const block = node.localName === "br" || !/^(inline|contents|table-cell)/.test(style.display);
    if (block) flush();
    if (style.display === "table-cell") line += " | ";
    if (/^h[1-6]$/.test(node.localName)) line += "#".repeat(node.localName[1]) + " ";
    const closed = node instanceof HTMLDetailsElement && !node.open;
    for (const child of childrenOf(node)) if (!closed || child.localName === "summary") walk(child, style);
    if (block) flush();
  };
  if (innerWidth > 0 || window === top) walk(document.body ?? document.documentElement, {});
  flush();
  return { title: squeeze(document.title), url: location.href, origin, lines, omitted, next, budget };
};
