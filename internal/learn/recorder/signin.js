// Evaluates to what a sign-in needs of a page beside its fields.
{
  // openForm follows a link or a button that leads to the form.
  openForm() {
    const invites = (e) => /^\s*(log|sign)\s?-?(in|on)\s*$/i.test(e.textContent) || /\b(log|sign)[-_]?in\b/i.test(e.getAttribute("href") ?? "");
    const found = [...document.querySelectorAll("a, button")].find((e) => e.checkVisibility() && invites(e));
    found?.click();
    return !!found;
  },
  // pressButton submits a form in which Enter does nothing, by the button after the field that has the focus.
  pressButton() {
    const field = document.activeElement;
    const after = [...document.querySelectorAll("button, [type=submit], [role=button]")].filter(
      (e) => e.checkVisibility() && (e.textContent.trim() || e.value) && field.compareDocumentPosition(e) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    const found = after.find((e) => e.getAttribute("type") === "submit") ?? after.find((e) => !/show|hide|forgot/i.test(e.textContent));
    found?.click();
    return !!found;
  },
  hasPuzzle: () => !!document.querySelector("[class*=captcha i], [id*=captcha i], [name*=captcha i], [src*=captcha i], .cf-turnstile"),
}
