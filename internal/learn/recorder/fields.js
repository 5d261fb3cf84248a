// Evaluates to the selectors of the visible fields of a sign-in form.
(() => {
  const inputs = [...document.querySelectorAll("input")].filter((e) => e.checkVisibility() && !e.disabled && !e.readOnly);
  const isCode = (e) => e.autocomplete === "one-time-code" || /\b(t?otp|2fa|mfa)\b|^code$|verif\w*code/i.test(`${e.name || e.id}`.replaceAll("_", "-"));
  const isText = (e) => ["text", "email", "tel"].includes(e.type) && !isCode(e);
  const password = inputs.find((e) => e.type === "password" && e.autocomplete !== "new-password" && !isCode(e));
  const before = inputs.slice(0, Math.max(inputs.indexOf(password), 0)).filter((e) => e.form === password.form);
  const username = inputs.find((e) => isText(e) && e.autocomplete.includes("username")) ?? before.findLast(isText);

  function selector(e) {
    if (!e) return "";
    const unique = (s) => document.querySelectorAll(s).length === 1;
    const short = [e.id && `#${CSS.escape(e.id)}`, e.name && `input[name="${CSS.escape(e.name)}"]`].find((s) => s && unique(s));
    const path = (n) => (n.parentElement ? `${path(n.parentElement)} > :nth-child(${[...n.parentElement.children].indexOf(n) + 1})` : ":root");
    return short ?? path(e);
  }
  return { username: selector(username), password: selector(password), code: selector(inputs.find(isCode)) };
})()
