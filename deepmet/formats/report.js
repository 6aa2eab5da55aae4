"use strict";
// Users' text reaches the page only through text nodes. One page of it is shown at a time.
const byId = (id) => document.getElementById(id);
const pages = JSON.parse(byId("pages").textContent);
const ROWS = 25, REACH = 45;
const collator = new Intl.Collator();

function element(name, text, className = "") {
  return Object.assign(document.createElement(name), { textContent: text ?? "", className });
}

const lines = pages.flatMap((page, pageNumber) => {
  const whole = page.runs.map((run) => (typeof run === "string" ? run : run[0])).join("");
  const near = (start, end) => whole.slice(Math.max(0, start), end).replace(/\s+/g, " ");
  let at = 0;
  return page.runs.flatMap((run, runNumber) => {
    const start = at;
    at += (typeof run === "string" ? run : run[0]).length;
    if (typeof run === "string") return [];
    const [word, score, lemma, pos] = run;
    const left = near(start - REACH, start).replace(start > REACH ? /^\S* / : /^$/, "");
    const right = near(at, at + REACH).replace(at + REACH < whole.length ? / \S*$/ : /^$/, "");
    return [{ text: page.id, left, word, right, lemma, pos: pos ?? "", score, pageNumber, runNumber }];
  });
});
let found = lines, first = 0;

function showPage(number, focusRun) {
  byId("page").value = number;
  byId("about").textContent = pages[number].about;
  const nodes = pages[number].runs.map((run) => {
    if (typeof run === "string") return run;
    const [word, score, , pos, reviewed] = run;
    const level = score >= 0.9 ? "high" : score >= 0.7 ? "middle" : "low";
    const mark = element("mark", word, level + (reviewed ? " reviewed" : ""));
    return Object.assign(mark, { title: `${pos ?? ""} ${score?.toFixed(2) ?? ""}`, tabIndex: -1 });
  });
  byId("text").replaceChildren(...nodes);
  nodes[focusRun]?.focus();
}

function showLines() {
  const rows = found.slice(first, first + ROWS).map((line) => {
    const link = element("button", line.word), word = element("td"), row = element("tr");
    link.addEventListener("click", () => showPage(line.pageNumber, line.runNumber));
    word.append(link);
    row.append(element("td", line.text), element("td", line.left, "right"), word);
    row.append(...[line.right, line.lemma, line.pos, line.score?.toFixed(2)].map((x) => element("td", x)));
    return row;
  });
  byId("lines").tBodies[0].replaceChildren(...rows);
  const total = found.length.toLocaleString("en");
  byId("status").textContent = rows.length ? `${first + 1}–${first + rows.length} of ${total}` : "Nothing found";
}

function search() {
  const start = byId("search").value.trim().toLowerCase(), pos = byId("pos").value;
  const starts = (line) => line.lemma.startsWith(start) || line.word.toLowerCase().startsWith(start);
  found = lines.filter((line) => starts(line) && (!pos || line.pos === pos));
  first = 0;
  showLines();
}

function sort(button) {
  const header = button.parentElement, key = button.dataset.key;
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentElement.children) other.removeAttribute("aria-sort");
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  // As in any concordance, the left context sorts from the nearest word outwards.
  for (const line of lines) line.key = key === "left" ? line.left.trim().split(" ").reverse().join(" ") : line[key];
  lines.sort((a, b) => sign * (key === "score" ? a.key - b.key : collator.compare(a.key, b.key)));
  search();
}

function turn(step) {
  if (first + step >= 0 && first + step < found.length) first += step;
  showLines();
}

for (const pos of [...new Set(lines.map((line) => line.pos))].sort()) byId("pos").append(new Option(pos));
const options = document.createDocumentFragment();
pages.forEach((page, number) => options.append(new Option(page.id + page.part, number)));
byId("page").append(options);
for (const button of document.querySelectorAll("[data-key]")) button.addEventListener("click", () => sort(button));
byId("search").addEventListener("input", search);
byId("pos").addEventListener("change", search);
byId("previous").addEventListener("click", () => turn(-ROWS));
byId("next").addEventListener("click", () => turn(ROWS));
byId("page").addEventListener("change", (event) => showPage(event.target.value));
showLines();
if (pages.length) showPage(0);
