// Opens collapsed sections for printing, and keeps the form for a policy from sending the wrong text.
"use strict";

addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not([open])")];
  closed.forEach((section) => (section.open = true));
  addEventListener("afterprint", () => closed.forEach((section) => (section.open = false)), { once: true });
});

const policyForm = document.getElementById("policy-form");
if (policyForm) {
  const { text, file, use } = policyForm.elements;
  // A browser keeps the chosen file after Back. Whichever of the two was given last is the one that is meant.
  text.addEventListener("input", () => (file.value = ""));
  file.addEventListener("change", () => (use.value = "file"));
  // The server refuses a request that is too large without parsing it, and could not give the text back.
  policyForm.addEventListener("submit", (event) => {
    const limit = Number(policyForm.dataset.limit);
    if (new Blob([text.value, ...file.files]).size < limit) return;
    event.preventDefault();
    const notice = document.querySelector("[role=alert]") ?? document.createElement("p");
    Object.assign(notice, { className: "notice", role: "alert" });
    notice.textContent = `That is too large: the limit is ${limit / 2 ** 20} MB.`;
    policyForm.before(notice);
  });
}
