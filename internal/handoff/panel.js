function close(title, lead) {
  live.stop();
  document.querySelector("main").remove();
  document.body.className = "plain";
  document.title = $("title").textContent = title;
  $("lead").textContent = lead;
  $("toast").hidden = true;
}

const fail = (e) => (e.gone ? close("This link is no longer open", e.message) : toast(e.message));
const opened = post("open").then(live.start, fail);

async function press(button, name, data, title, lead) {
  button.disabled = true;
  await opened;
  await post(name, data).then(() => close(title, lead), fail);
  button.disabled = false;
}

const next = "You can close this tab. Your task can go on now.";
$("finish")?.addEventListener("click", (e) => press(e.target, "finish", {}, "All set", next));
$("cancel").addEventListener("click", (e) => press(e.target, "cancel", {}, "Nothing was saved", "You can close this tab."));
$("save")?.addEventListener("submit", (e) => {
  e.preventDefault();
  press(e.target.querySelector("button"), "save", Object.fromEntries(new FormData(e.target)), "Saved", next);
});
