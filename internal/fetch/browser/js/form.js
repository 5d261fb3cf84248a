// Putting values into fields.

const notify = (el, ...types) => types.forEach((type) => el.dispatchEvent(new Event(type, { bubbles: true, composed: true })));

// fieldOf lets a label stand for its field.
const fieldOf = (el) => (connected(el) instanceof HTMLLabelElement && el.control) || el;

api.focus = (el) => fieldOf(el).focus();

// fill returns false, and does nothing, if origins are given and this is none of them.
// No error repeats the value, which may be a secret.
api.fill = (found, target, value, origins) => {
  const el = fieldOf(found);
  if (origins && !origins.includes(origin)) return false;
  if (!isField(el) || isToggle(el) || el.matches("select, input[type=file]")) {
    throw new Error(`${target} is a ${isField(el) ? kindOf(el) : `<${el.localName}>`}, which takes no text; choose a text field, or click, select or upload`);
  }
  if (el.readOnly) throw new Error(`${target} is read-only; click it to see whether it offers choices`);
  if (origins || isSecret(el)) secrets.add(el);
  el.focus();
  const picked = el instanceof HTMLInputElement && !/^(text|search|url|tel|email|password)$/.test(el.type);
  if (picked) {
    const trial = Object.assign(document.createElement("input"), { type: el.type, value });
    if (value && !trial.value) throw new Error(`${target} does not accept that as a ${el.type}; give it in HTML's form, such as 2027-03-10, 14:30 or 1.5`);
  } else if (el.isContentEditable) {
    getSelection().selectAllChildren(el);
  } else {
    el.select();
  }
  // An editing command gives the events of real typing, but goes wherever the focus is.
  const focused = within(el, el.getRootNode().activeElement);
  if (picked || !focused || !document.execCommand(value ? "insertText" : "delete", false, value)) {
    el[el.isContentEditable ? "textContent" : "value"] = value;
    notify(el, "input", "change");
  }
  el.dispatchEvent(new KeyboardEvent("keyup", { bubbles: true, composed: true })); // suggestions often wait for one
  return true;
};

// select returns what stands in the way, since options often arrive late.
api.select = (found, target, wanted) => {
  const el = fieldOf(found);
  if (!(el instanceof HTMLSelectElement)) throw new Error(`${target} is not a <select>; click it, and then the option`);
  if (wanted.length !== 1 && !el.multiple) throw new Error(`${target} takes exactly one option`);
  const options = [...el.options].filter((o) => !disabled(o));
  const chosen = wanted.map((w) => options.find((o) => o.value === w) ?? options.find((o) => squeeze(o.label).toLowerCase() === squeeze(w).toLowerCase()));
  if (chosen.includes(undefined)) {
    return `it has no option ${JSON.stringify(wanted[chosen.indexOf(undefined)])}, only ${clip(JSON.stringify(options.map((o) => o.label)), 500)}`;
  }
  for (const option of el.options) option.selected = chosen.includes(option);
  notify(el, "input", "change");
  return "";
};

// setFiles gives a field files held in memory. Those on disk would be left out
// of the request bodies that the browser shows us.
function setFiles(el, files) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  el.files = transfer.files;
}

api.upload = (found, target, files) => {
  const el = fieldOf(found);
  if (!el.matches("input[type=file]")) throw new Error(`${target} is not a file field; choose an <input type=file>, even a hidden one`);
  if (files.length > 1 && !el.multiple) throw new Error(`${target} takes one file`);
  setFiles(el, files.map((f) => new File([Uint8Array.from(atob(f.Data ?? ""), (c) => c.charCodeAt(0))], f.Name, { type: f.Type })));
  notify(el, "input", "change");
};

const typable =
  "textarea, input:not([type]), " + ["text", "search", "url", "tel", "email", "password", "number"].map((t) => `input[type=${t}]`);

// focusField reports whether anything has the focus. If nothing has, it first tries the first empty text field in view.
api.focusField = () => {
  const idle = () => !document.activeElement || document.activeElement === document.body;
  const inView = (el) => visible(el) && el.getBoundingClientRect().top < innerHeight && el.getBoundingClientRect().bottom > 0;
  if (idle()) {
    const fields = matches(typable).filter((el) => inView(el) && !disabled(el) && !el.readOnly && !el.value);
    // On a page with a sign-in form, that comes before a search box.
    (fields.find((el) => el.form?.querySelector("input[type=password]")) ?? fields[0])?.focus();
  }
  return !idle();
};

// drawMenus makes a <select> that is used draw its menu in the page. The native menu is a
// window of its own, which a picture of the page leaves out.
api.drawMenus = () => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("select:not([multiple]), ::picker(select) { appearance: base-select !important }");
  const adopt = (e) => {
    const root = e.composedPath().find((node) => node instanceof HTMLSelectElement)?.getRootNode();
    if (root && !root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  };
  addEventListener("pointerdown", adopt, true);
  addEventListener("keydown", (e) => (e.altKey || [" ", "Enter", "F4"].includes(e.key)) && adopt(e), true); // the keys that open it
};
