// Answers the query in a saved list's address, as `Listing.select` does on the server.
"use strict";

// Each of the list's files adds its columns. See `column_script`.
const listColumns = {};

function loadScript(src) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

function filteredRows(list, query) {
  const text = (query.get("q") ?? "").trim().toLowerCase();
  let rows = [...listColumns[list.columns[0]].codes.keys()];
  for (const name of list.columns) {
    const { codes, keys, searched } = listColumns[name];
    const wanted = searched ? text : query.get(name);
    if (!keys || !wanted) continue;
    const accepted = keys.map((own) => own.some((key) => (searched ? key.includes(wanted) : key === wanted)));
    rows = rows.filter((row) => accepted[codes[row]]);
  }
  return rows;
}

// A code is its value's place in the order. Rows without a value have -1, and come last either way.
function sortRows(rows, sort) {
  const codes = listColumns[sort.replace(/^-/, "")]?.codes;
  const sign = sort.startsWith("-") ? -1 : 1;
  if (codes) rows.sort((a, b) => (codes[a] < 0) - (codes[b] < 0) || sign * (codes[a] - codes[b]));
}

function addressWith(query, name, value) {
  const changed = new URLSearchParams(query);
  changed.set(name, value);
  return `?${changed}#list`;
}

function showHeads(heads, query) {
  const sort = query.get("sort");
  for (const head of heads) {
    const key = head.dataset.key;
    const [first, second] = head.classList.contains("number") ? [`-${key}`, key] : [key, `-${key}`];
    head.ariaSort = sort === key ? "ascending" : sort === `-${key}` ? "descending" : null;
    head.querySelector("a")?.setAttribute("href", addressWith(query, "sort", sort === first ? second : first));
  }
}

function showPager(section, query, page, pages) {
  for (const [rel, number] of [["prev", page - 1], ["next", page + 1]]) {
    const link = section.querySelector(`a[rel=${rel}]`);
    link.hidden = number < 1 || number > pages;
    link.href = addressWith(query, "page", number);
  }
}

async function showList(section) {
  const list = JSON.parse(section.dataset.list);
  const query = new URLSearchParams({ ...list.defaults, ...Object.fromEntries(new URLSearchParams(location.search)) });
  const [body, total] = [section.querySelector("tbody"), section.querySelector(".total")];
  // Until the data is here, the saved rows would pass for the answer.
  body.replaceChildren();
  total.textContent = "Loading";
  await Promise.all(list.files.map(loadScript));

  const rows = filteredRows(list, query);
  sortRows(rows, query.get("sort") ?? "");
  const pages = Math.max(1, Math.ceil(rows.length / list.pageRows));
  const page = Math.min(Math.max(1, parseInt(query.get("page")) || 1), pages);
  query.delete("page");

  const heads = [...section.querySelectorAll("th[data-key]")];
  const shown = heads.map((head) => listColumns[head.dataset.key]);
  const markup = (row) => `<tr>${shown.map(({ cells, codes }) => cells.at(codes[row])).join("")}</tr>`;
  body.innerHTML = rows.slice((page - 1) * list.pageRows, page * list.pageRows).map(markup).join("");
  const count = `${rows.length.toLocaleString("en")} ${list.nouns[Number(rows.length !== 1)]}`;
  total.textContent = pages > 1 ? `${count}, page ${page} of ${pages}` : count;
  for (const field of section.querySelectorAll("form [name]")) field.value = query.get(field.name) ?? "";
  showHeads(heads, query);
  showPager(section, query, page, pages);
  if (location.hash === "#list") section.scrollIntoView();
}

const listSection = document.querySelector("[data-list]");
if (listSection && location.search) {
  showList(listSection).catch(() => {
    listSection.querySelector(".total").textContent = "This list's data is missing. Keep the report's folder whole.";
  });
}
