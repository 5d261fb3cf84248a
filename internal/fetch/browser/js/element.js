// Finding an element, and telling whether it can be acted on.

const references = new Map(); // "@e1" to a WeakRef of its element
const located = new Map(); // a target to the element that was last found for it

function matches(target) {
  if (/^@e\d+$/.test(target)) {
    const el = references.get(target)?.deref();
    return el?.isConnected ? [el] : [];
  }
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

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

// covering says what would take a click that is meant for el.
async function covering(el) {
  const box = () => [...el.getClientRects()].find((r) => r.width > 0 && r.height > 0) ?? new DOMRect();
  el.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const before = box();
  await new Promise((done) => {
    requestAnimationFrame(() => requestAnimationFrame(done));
    setTimeout(done, 200); // a frame that is out of sight is not painted
  });
  const { x, y, width, height } = box();
  if (Math.abs(x - before.x) > 2 || Math.abs(y - before.y) > 2) return "it keeps moving";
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

api.locate = async (target, state) => {
  const all = matches(target);
  let el = all.find(visible) ?? all[0];
  if (!el) return { found: false };
  let obstacle = "";
  if (state !== "present") {
    if (disabled(el)) obstacle = "it is disabled";
    if (state === "hittable") el = standIn(el);
    if (!visible(el)) obstacle = "it is hidden";
    if (state === "hittable") obstacle ||= await covering(el);
  }
  located.set(target, el);
  return { found: true, obstacle };
};

function held(target) {
  if (!located.get(target)?.isConnected) throw new Error("changed");
  return located.get(target);
}

api.located = held;
