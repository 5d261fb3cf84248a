// Evaluates to the lines that the page shows, and numbers the controls that it shows in data-scout.
(() => {
  const lines = [];
  let run = "";
  let controls = 0;
  const flush = () => {
    if (run.trim()) lines.push(run.replace(/\s+/g, " ").trim());
    run = "";
  };
  const visit = (node) => {
    if (node instanceof Text) run += node.data;
    if (!(node instanceof Element) || node.matches("select, textarea, svg")) return;
    const { display } = getComputedStyle(node);
    if (display !== "contents" && !node.checkVisibility({ visibilityProperty: true })) return node.removeAttribute("data-scout");
    if (node.matches("input, button, a, summary, [role=button]") && node.offsetWidth > 1) node.setAttribute("data-scout", controls++);
    const block = display !== "inline" && display !== "contents";
    if (block) flush();
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : null;
    for (const kid of slotted ?? (node.shadowRoot ?? node).childNodes) visit(kid);
    if (block) flush();
  };
  visit(document.body);
  flush();
  return lines;
})()
