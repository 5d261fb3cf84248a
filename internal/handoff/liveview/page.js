"use strict";
const $ = (id) => document.getElementById(id);

async function post(name, data = {}) {
  const res = await fetch(`?do=${name}`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(data) });
  if (!res.ok) throw Object.assign(new Error(await res.text()), { gone: res.status === 410 });
}

let toastTimer;
function toast(text) {
  Object.assign($("toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { $("toast").hidden = true; }, 8000);
}

const live = (() => {
  const [screen, keys, address] = ["screen", "keys", "address"].map($);
  let source, size, sending, queue = [];

  // One request at a time keeps events in order; of a run of moves, the last counts.
  async function send(event) {
    if (event.mouse?.type === "move" && queue.at(-1)?.mouse?.type === "move") queue.pop();
    queue.push(event);
    if (sending) return;
    for (sending = true; queue.length > 0;) {
      const batch = queue.splice(0);
      await post("input", batch).catch((e) => batch.every((b) => b.mouse?.type === "move") || toast(e.message));
    }
    sending = false;
  }

  // On a Mac, Command does what Control does in a browser that runs elsewhere.
  const modifiers = (e) => (e.altKey ? 1 : 0) | (e.ctrlKey || e.metaKey ? 2 : 0) | (e.shiftKey ? 8 : 0);

  function mouse(type, e) {
    const box = screen.getBoundingClientRect();
    send({ mouse: {
      type, modifiers: modifiers(e), clicks: e.detail, deltaX: e.deltaX, deltaY: e.deltaY,
      x: (e.clientX - box.left) * size.width / box.width,
      y: (e.clientY - box.top) * size.height / box.height,
      button: ["left", "middle", "right"][e.button],
    } });
  }

  // Until the person clicks or tabs in a page, what they type goes to its first field.
  let aimedAt = null;
  const aimed = () => { aimedAt = size?.url; };
  const aim = () => aimedAt === size?.url || send({ focus: true });

  let escaped = false;
  function key(e) {
    const up = e.type === "keyup";
    if (!up && e.key === "Escape" && escaped) return address.focus();
    if (!up) escaped = e.key === "Escape";
    // What is pasted or composed arrives as text instead.
    const pasted = (e.ctrlKey || e.metaKey) && e.key === "v";
    const altGraph = e.getModifierState("AltGraph") || (e.altKey && e.key.length === 1);
    if (pasted || altGraph || e.isComposing || ["Dead", "Process", "Unidentified"].includes(e.key)) return;
    e.preventDefault();
    if (e.key === "Tab") aimed();
    else if (!up && /^\S$/u.test(e.key)) aim();
    send({ key: { key: e.key, up, modifiers: modifiers(e) } });
  }

  function typed(e) {
    if (e.isComposing || keys.value === "") return;
    aim();
    send({ text: keys.value });
    keys.value = "";
  }

  function listen() {
    let held = false;
    screen.onmousedown = (e) => { e.preventDefault(); keys.focus({ preventScroll: true }); held = true; aimed(); mouse("down", e); };
    onmouseup = (e) => { if (held) mouse("up", e); held = false; };
    onmousemove = (e) => { if (held || e.target === screen) mouse("move", e); };
    screen.oncontextmenu = (e) => e.preventDefault();
    screen.addEventListener("wheel", (e) => { e.preventDefault(); mouse("wheel", e); }, { passive: false });
    keys.onkeydown = keys.onkeyup = key;
    keys.oninput = typed;
    keys.addEventListener("compositionend", typed);
    // A key that is pressed on nothing of this page's own is meant for the browser.
    const takeKeys = () => document.activeElement === document.body && keys.focus({ preventScroll: true });
    addEventListener("keydown", (e) => {
      if (e.target !== document.body || e.key === "Tab") return;
      takeKeys();
      key(e);
    });
    takeKeys();
    address.onkeydown = (e) => {
      if (e.key !== "Enter") return;
      send({ go: address.value.includes("://") ? address.value : `https://${address.value}` });
      keys.focus({ preventScroll: true });
    };
  }

  function show(frame) {
    $("dot").classList.toggle("on", !frame.ended);
    Object.assign($("veil"), { hidden: !frame.ended, textContent: frame.ended ?? "" });
    if (frame.ended) return source.close();
    size = frame;
    Object.assign(screen, { src: `data:image/jpeg;base64,${frame.jpeg}`, hidden: false });
    if (document.activeElement !== address) address.value = frame.url;
  }

  return {
    start() {
      if (!screen) return;
      listen();
      source = new EventSource("?do=watch");
      source.onmessage = (e) => show(JSON.parse(e.data));
      source.onerror = () => show({ ended: "The connection was lost. Reload the page to go on." });
    },
    stop() { source?.close(); },
  };
})();
