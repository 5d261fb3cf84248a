// Finding an element, and telling whether it can be acted on.

const references = new Map(); // "@e1" to a WeakRef of its element

function matches(target) {
  if (/^@e\d+$/.test(target)) {
    const el = references.get(target)?.deref();
    return el?.isConnected ? [el] : [];
  }
  if (target.startsWith("text=")) return saying(target.slice("text=".length));
  // "a >>> b" is b inside the shadow root of a.
  let scopes = target === ":focus" ? roots().reverse() : roots(); // a shadow root's host has the focus too
  let found = [];
  for (const part of target.split(" >>> ")) {
    try {
      found = scopes.flatMap((scope) => [...scope.querySelectorAll(part)]);
    } catch {
      throw new Error(`${JSON.stringify(target)} is neither a CSS selector nor a reference such as @e1`);
    }
    scopes = found.map((el) => el.shadowRoot).filter(Boolean);
  }
  return found;
}

// saying returns the controls whose label is text, in any case, or else the innermost elements that show just that.
function saying(text) {
  const is = (said) => squeeze(said).toLowerCase() === squeeze(text).toLowerCase();
  const named = matches(controls).filter((el) => is(labelOf(el)) || is(el.innerText));
  if (named.length) return named;
  return matches("body *").filter((el) => is(el.textContent) && ![...el.children].some((kid) => is(kid.textContent)));
}

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

// covering says what would take a click that is meant for el.
function covering(el) {
  const { x, y, width, height } = [...el.getClientRects()].find((r) => r.width > 0 && r.height > 0) ?? new DOMRect();
  const hit = elementAt(x + width / 2, y + height / 2);
  if (!hit) return "it is out of view";
  if ([el, ...(el.labels ?? [])].some((own) => within(hit, own))) return "";
  return `<${hit.localName}${hit.id ? ` id="${hit.id}"` : ""}> covers it`;
}

// standIn returns the label of a checkbox or the like that is styled out of sight.
function standIn(el) {
  const { width, x } = el.getBoundingClientRect();
  return visible(el) && width > 1 && x > -width ? el : ([...(el.labels ?? [])].find(visible) ?? el);
}

// locate returns the element, or what keeps it from the state, or "" if there is none.
api.locate = (target, state) => {
  const all = matches(target);
  let el = all.find(visible) ?? all[0];
  if (!el || state === "present") return el ?? "";
  if (disabled(el)) return "it is disabled";
  if (state === "hittable") el = standIn(el);
  if (!visible(el)) return "it is hidden";
  if (state !== "hittable") return el;
  el.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return covering(el) || el;
};

function connected(el) {
  if (!el.isConnected) throw new Error("changed");
  return el;
}

api.covering = covering;
