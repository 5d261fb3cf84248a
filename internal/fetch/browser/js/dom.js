// Helpers for walking a document as it is displayed. The scripts in this folder
// are joined into one function, and add what Go calls to `api`.

// A form's fields hide its properties of the same name, such as "id" or "action".
const property = (type, name, node) => Reflect.get(type.prototype, name, node);
const attribute = (el, name) => Element.prototype.getAttribute.call(el, name);
const parentOf = (node) => property(Node, "parentNode", node) ?? node.host;
const squeeze = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const clip = (text, max) => (text.length > max ? text.slice(0, max).toWellFormed() + "…" : text);

// childrenOf follows open shadow roots and their slots.
function childrenOf(node) {
  if (node.shadowRoot) return [...node.shadowRoot.childNodes];
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  return assigned.length ? assigned : [...property(Node, "childNodes", node)];
}

// roots returns the document and every open shadow root in it.
function roots() {
  const found = [document];
  for (const root of found) {
    for (const el of root.querySelectorAll("*")) if (el.shadowRoot) found.push(el.shadowRoot);
  }
  return found;
}

// within reports whether node is displayed inside ancestor.
function within(node, ancestor) {
  while (node && node !== ancestor) node = node.assignedSlot ?? parentOf(node);
  return Boolean(node);
}

const visible = (el) =>
  el.checkVisibility({ visibilityProperty: true }) && [...el.getClientRects()].some((r) => r.width > 0 && r.height > 0);
const disabled = (el) => el.matches(":disabled") || attribute(el, "aria-disabled") === "true";
