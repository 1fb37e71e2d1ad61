"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function linkChanges() {
  const parts = new Map();
  for (const part of all("[data-change]")) {
    if (!parts.has(part.dataset.change)) parts.set(part.dataset.change, []);
    parts.get(part.dataset.change).push(part);
  }
  let lit = [];
  const light = (event) => {
    const change = event.target.closest("[data-change]")?.dataset.change;
    if (!change) return;
    for (const part of lit) part.classList.remove("lit");
    lit = parts.get(change);
    for (const part of lit) part.classList.add("lit");
  };
  for (const type of ["focusin", "mouseover", "click"]) document.addEventListener(type, light);
  return parts;
}

function addFilters(article, parts) {
  const bar = article.querySelector(".filters");
  if (!bar) return;
  const buttons = all("[data-filter]", bar);
  const reset = bar.querySelector(".reset");
  const notes = all(".note", article);

  function apply() {
    const pressed = buttons.filter((button) => button.getAttribute("aria-pressed") === "true");
    const matches = (note, field) => {
      const wanted = pressed.filter((button) => button.dataset.filter === field);
      return !wanted.length || wanted.some((button) => button.value === note.dataset[field]);
    };
    let shown = 0;
    for (const note of notes) {
      const kept = matches(note, "purpose") && matches(note, "verdict");
      for (const part of parts.get(note.id)) part.classList.toggle("muted", !kept);
      shown += kept;
    }
    reset.hidden = !pressed.length;
    bar.querySelector("[role=status]").textContent = pressed.length ? `Showing ${shown} of ${notes.length} changes` : "";
  }

  function showAll() {
    for (const button of buttons) button.setAttribute("aria-pressed", "false");
    apply();
  }

  for (const button of buttons) {
    button.addEventListener("click", () => {
      button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
      apply();
    });
  }
  reset.addEventListener("click", () => {
    showAll();
    buttons[0].focus();
  });
  // A next step may point at a change that a filter hides.
  for (const link of all(`.steps a[href^="#${article.id}-"]`)) link.addEventListener("click", showAll);
  bar.hidden = false;
}

function addSorting(table) {
  const heads = all("thead th", table);
  const collator = new Intl.Collator(undefined, { numeric: true });
  heads.forEach((head, column) => {
    const figures = head.classList.contains("figure");
    const key = (row) => (figures ? row.cells[column].dataset.number : row.cells[column].textContent) ?? "";
    head.addEventListener("click", () => {
      const current = head.getAttribute("aria-sort");
      const descending = current ? current === "ascending" : figures;
      for (const other of heads) other.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", descending ? "descending" : "ascending");
      const rows = [...table.tBodies[0].rows].sort((first, second) => {
        const [a, b] = [key(first), key(second)];
        if (!a || !b) return !a - !b; // Blanks go last either way.
        return (figures ? a - b : collator.compare(a, b)) * (descending ? -1 : 1);
      });
      for (const row of rows) table.tBodies[0].append(row);
    });
  });
}

const parts = linkChanges();
for (const article of all("article")) addFilters(article, parts);
for (const table of all("table.sortable")) addSorting(table);
