// Opens collapsed sections for printing, quotes the sentences of a cell of a policy's table of flows, and keeps the form
// for a policy from sending the wrong text.
"use strict";

addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not([open])")];
  closed.forEach((section) => (section.open = true));
  addEventListener("afterprint", () => closed.forEach((section) => (section.open = false)), { once: true });
});

const element = (name, properties, ...children) => {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
};

const quotation = ([position, start, end, introduction]) => {
  // The offsets count characters, of which JavaScript's strings split some in two.
  const text = Array.from(document.querySelector(`#passage-${position} > p`).textContent);
  const before = element("span", { className: "faint" }, introduction && `${introduction} `);
  const link = element("a", { href: `#passage-${position}` }, "In the text");
  return element("blockquote", {}, element("p", {}, before, text.slice(start, end).join("")), element("small", {}, link));
};

const flowSentences = document.getElementById("flow-sentences");
document.querySelector("table.flows")?.addEventListener("click", (event) => {
  const link = event.target.closest("[data-sentences]");
  if (!link) return;
  event.preventDefault();
  const [table, row, cell] = ["table", "tr", "td"].map((name) => link.closest(name));
  table.querySelector("[aria-current]")?.removeAttribute("aria-current");
  link.setAttribute("aria-current", "true");
  const title = `${row.cells[0].textContent}: ${table.tHead.rows[1].cells[cell.cellIndex].textContent}`;
  const all = JSON.parse(flowSentences.dataset.all);
  const quotations = link.dataset.sentences.split(" ").map((number) => quotation(all[number]));
  flowSentences.replaceChildren(element("h3", {}, title), ...quotations);
  quotations[0].scrollIntoView({ block: "nearest" });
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
