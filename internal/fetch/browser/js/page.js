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

const painted = () => new Promise((done) => (requestAnimationFrame(() => setTimeout(done)), setTimeout(done, 200)));

api.size = () => document.documentElement.getElementsByTagName("*").length + (document.body?.innerText.length ?? 0);

// scrollToEnd first steps back, since a list that loads at its end waits for that end to come into view.
api.scrollToEnd = async () => {
  const area = (el) => el.clientWidth * el.clientHeight;
  const scrolls = (el) => el.scrollHeight > el.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(el).overflowY);
  const inner = matches("*").filter(scrolls).sort((a, b) => area(b) - area(a))[0];
  for (const back of [2, 1, 0]) {
    for (const el of [document.scrollingElement, inner]) el?.scrollTo({ top: el.scrollHeight - (back + 1) * el.clientHeight, behavior: "instant" });
    await painted();
  }
};

api.loadImages = async (height, patience) => {
  for (let top = innerHeight; top < height; top += innerHeight) {
    scrollTo({ top, behavior: "instant" });
    await painted();
  }
  scrollTo({ top: 0, behavior: "instant" });
  await painted();
  const pictured = ({ top, left }) => top < height && left < innerWidth;
  const pending = () => matches("img").filter((el) => !el.complete && el.checkVisibility() && pictured(el.getBoundingClientRect())).length;
  for (const end = Date.now() + patience; (pending() || document.fonts.status === "loading") && Date.now() < end; ) await painted();
  return pending();
};
