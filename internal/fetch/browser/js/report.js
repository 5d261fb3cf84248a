// Reporting what a person does, as steps that can be replayed.

api.report = (send) => {
  let typing; // the field being typed in, described before the page could change it
  let entered = false;
  const emit = (kind, element, ...values) => send(JSON.stringify({ kind, element, values }));
  const flush = () => {
    if (typing) emit("fill", typing.element, typing.value);
    typing = undefined;
  };
  const listen = (type, handle) =>
    addEventListener(type, (e) => e.isTrusted && handle(e.composedPath().find((node) => node instanceof Element), e), true);

  listen("input", (el) => {
    if (el instanceof HTMLSelectElement) {
      flush();
      emit("select", describe(el), ...[...el.selectedOptions].map((o) => o.value));
    } else if (el.matches("input[type=file]")) {
      const files = [...el.files];
      emit("upload", describe(el), ...files.map((f) => f.name));
      Promise.all(files.map(async (f) => new File([await f.arrayBuffer()], f.name, f))).then((copies) => setFiles(el, copies));
    } else if (isField(el) && !isToggle(el)) {
      if (typing?.el !== el) flush();
      typing = { el, element: typing?.element ?? describe(el), value: el.value ?? el.innerText };
    }
  });
  listen("keydown", (el, e) => {
    entered = e.key === "Enter" && !e.isComposing && el instanceof HTMLInputElement && !isButton(el);
    if (!entered) return;
    flush();
    emit("press", describe(el), "Enter");
  });
  listen("click", (hit, e) => {
    const el = e.composedPath().find((node) => node.matches?.(controls + ", label")) ?? hit;
    const implied = entered && e.detail === 0; // Enter in a field clicks its form's button
    const passedOn = el instanceof HTMLLabelElement && el.control;
    if (implied || passedOn || el.matches("select, input[type=file]")) return;
    flush();
    emit("click", describe(el));
  });
  for (const type of ["change", "focusout", "submit", "beforeunload"]) listen(type, flush);
};
