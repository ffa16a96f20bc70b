// Shows, hides and orders what the page already holds. It never builds markup from text.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

const panel = byId("panel");
const filters = byId("filters");
const table = byId("listing");
const details = all(".detail");
const rows = all("tbody tr", table);
let chosen = null;
let opener = null;

// Views

function showOnly(shown, selector, links) {
  for (const element of all(selector)) element.classList.toggle("shown", element === shown);
  for (const link of all(links)) link.ariaCurrent = link.hash === `#${shown.id}` ? "page" : null;
}

function showView(name) {
  document.body.dataset.view = name;
  showOnly(byId(name), "main > section", ".tabs a");
}

function showSheet(sheet) {
  showView("documents");
  showOnly(sheet, ".sheet", ".files a");
  const link = document.querySelector(".files [aria-current]");
  const list = link?.closest(".files");
  list?.scrollTo(link.offsetLeft - list.clientWidth / 3, link.offsetTop - list.clientHeight / 2);
}

// The panel

function clearChoice() {
  for (const element of all(".chosen, .comparison.first")) element.classList.remove("chosen", "first");
  panel.classList.remove("open");
  chosen = null;
}

function choose(detail, from) {
  clearChoice();
  chosen = detail;
  for (const element of [detail, ...all(`[data-entry="${detail.id}"]`)]) element.classList.add("chosen");
  for (const comparison of all(`[data-claim="${from?.dataset.claim}"]`, detail)) comparison.classList.add("first");
  panel.classList.add("open");
  panel.scrollTop = 0;

  const listed = document.body.dataset.view === "citations";
  if (!listed) showSheet(byId(detail.dataset.sheet));
  const place = from?.closest(".prose, tr") ? from : linkTo(detail, listed ? table : byId(detail.dataset.sheet).lastElementChild);
  opener = place?.matches("a") ? place : linkTo(detail, place?.closest("p, li, tr, section"));
  if (place) reveal(place);
  history.replaceState(null, "", `#${detail.id}`);
  detail.focus({ preventScroll: true });
}

function linkTo(detail, root) {
  const selector = `a[href="#${detail.id}"]`;
  return root?.querySelector(`${selector}.fault`) ?? root?.querySelector(selector);
}

function reveal(element) {
  element.closest("details")?.setAttribute("open", "");
  // On a phone the panel covers the bottom of the window.
  const room = getComputedStyle(panel).position === "fixed" ? panel.getBoundingClientRect().top : innerHeight;
  const { top, bottom } = element.getClientRects()[0] ?? element.getBoundingClientRect();
  if (top < 70 || bottom > room - 24) scrollBy(0, top - room * 0.4);
}

function closePanel() {
  if (!chosen) return;
  const place = document.body.dataset.view === "documents" ? chosen.dataset.sheet : document.body.dataset.view;
  clearChoice();
  history.replaceState(null, "", `#${place}`);
  opener?.focus({ preventScroll: true });
}

function step(direction, onlyFlagged) {
  const listed = document.body.dataset.view === "citations";
  const order = listed ? all("tbody tr:not([hidden])", table).map((row) => byId(row.dataset.entry)) : details;
  const sheet = document.querySelector(".sheet.shown")?.id;
  const start = listed ? 0 : Math.max(0, order.findIndex((detail) => detail.dataset.sheet === sheet));
  let index = order.indexOf(chosen);
  if (index < 0) index = direction > 0 ? start - 1 : start;
  for (let left = order.length; left > 0; left--) {
    index = (index + direction + order.length) % order.length;
    if (!onlyFlagged || order[index].classList.contains("flagged")) return choose(order[index]);
  }
}

// The table

const searchable = new Map();

function matchesSearch(row, words) {
  if (!searchable.has(row)) searchable.set(row, `${row.textContent} ${row.dataset.url}`.toLowerCase());
  return words.every((word) => searchable.get(row).includes(word));
}

function filterRows() {
  const { search, status, tier, file } = Object.fromEntries(new FormData(filters));
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  let count = 0;
  for (const row of rows) {
    const wanted =
      (!status || row.dataset.states.split(" ").includes(status)) &&
      (!tier || row.dataset.tier === tier) &&
      (!file || row.dataset.sheet === file) &&
      (!words.length || matchesSearch(row, words));
    if (row.hidden === wanted) row.hidden = !wanted;
    if (wanted) count++;
  }
  const numbers = [count, rows.length].map((number) => number.toLocaleString("en"));
  byId("showing").textContent = count ? `Showing ${numbers.join(" of ")}` : "Nothing matches these filters.";
}

function sortRows(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of all("th", table)) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const { compare } = new Intl.Collator("en", { numeric: true });
  const keyed = rows.map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: cell.dataset.key ?? cell.textContent.trim() };
  });
  // Empty cells go last, whichever way the column runs.
  keyed.sort((a, b) => !a.key - !b.key || sign * compare(a.key, b.key));
  const body = table.tBodies[0];
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}

// Events

function go(id, from) {
  const target = byId(id);
  if (target?.matches(".detail")) return choose(target, from);
  if (!target?.matches(".sheet, main > section")) return;
  clearChoice();
  if (target.matches(".sheet")) showSheet(target);
  else showView(id);
  history.replaceState(null, "", `#${id}`);
  scrollTo(0, 0);
}

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const target = event.target.closest("a, button, [data-entry]");
  if (!target) return;
  if (target.matches("th button")) return sortRows(target.parentElement);
  if (target.dataset.key) return keys[target.dataset.key]();
  if (target.matches("a:not([href^='#'])")) return;
  if (!target.matches("a") && !getSelection().isCollapsed) return;
  event.preventDefault();
  if (target.dataset.status) {
    filters.reset();
    filters.elements.status.value = target.dataset.status;
    filterRows();
  }
  go(target.dataset.entry ?? target.hash.slice(1), target);
});

const keys = {
  j: () => step(1, false),
  k: () => step(-1, false),
  n: () => step(1, true),
  p: () => step(-1, true),
  Escape: closePanel,
  "/": () => {
    go("citations");
    filters.elements.search.focus();
  },
};

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, select") && event.key !== "Escape";
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});

filters.addEventListener("input", filterRows);
filters.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", () => go(location.hash.slice(1)));

const firstSheet = document.querySelector(".sheet.shown");
if (firstSheet) showSheet(firstSheet);
else showView("overview");
filterRows();
go(location.hash.slice(1));
