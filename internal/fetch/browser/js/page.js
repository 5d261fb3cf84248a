// What is read from, or done to, a whole document.

// document cuts the HTML just past limit, which is enough to show that it is too long.
api.document = (limit) => {
  const shadows = roots().slice(1);
  const composed = new Set(); // the elements whose outerHTML would miss something
  for (const root of shadows) {
    for (let el of [root.host, ...root.querySelectorAll("slot")]) {
      for (; el && !composed.has(el); el = parentOf(el)) composed.add(el);
    }
  }
  const inert = document.implementation.createHTMLDocument(""); // a copy made there runs no constructor
  const serialize = (node) => {
    if (node instanceof Text) return node.data.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    if (!(node instanceof Element)) return "";
    if (!composed.has(node)) return node.outerHTML;
    const inner = childrenOf(node).map(serialize).join("");
    if (node instanceof HTMLSlotElement) return inner;
    const shell = inert.importNode(node, false).outerHTML;
    const end = shell.lastIndexOf("</");
    return shell.slice(0, end) + inner + shell.slice(end);
  };
  const doctype = document.doctype ? `<!DOCTYPE ${document.doctype.name}>` : "";
  return { url: location.href, html: (doctype + serialize(document.documentElement)).slice(0, limit + 1).toWellFormed() };
};

// changes counts the changes of content since it was first called.
let changes = 0;
let observer;
api.changes = () => {
  if (!observer) {
    observer = new MutationObserver(() => changes++);
    observer.observe(document, { subtree: true, childList: true, characterData: true });
  }
  return changes;
};

api.storage = () => {
  const keys = Array.from({ length: localStorage.length }, (_, i) => localStorage.key(i));
  return { origin: location.origin, items: Object.fromEntries(keys.map((key) => [key, localStorage.getItem(key)])) };
};

api.store = (items) => {
  for (const [key, value] of Object.entries(items ?? {})) localStorage.setItem(key, value);
};
