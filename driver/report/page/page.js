// Shows the report. All text goes in as text nodes, and never as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

/** An element; a string among its children becomes text. */
function make(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter(Boolean));
  return made;
}

const placeOf = ({ path, line }) => (line ? `${path}:${line}` : path);
const badge = (verdict) => verdict && make("span", { class: `verdict ${verdict}` }, verdict);

// Findings and what was not checked both become entries: a place, some facts, and the paths that
// lead there.

function evidenceOf({ evidence }) {
  if (!evidence) return [];
  return [
    ["Observed", evidence.observed],
    ["Ran", [evidence.called, evidence.input].filter(Boolean).join(" with ")],
    ["Control", evidence.control],
    ["Set-up", evidence.setup.join("; ")],
    ...evidence.kernels.map((kernel) => [
      "Kernel",
      `${kernel.name}: ${kernel.invocations} invocations, ${kernel.reads} reads, ` +
        `${kernel.writes} writes, ${kernel.out_of_range} out of range`,
    ]),
    ["Reproducer", evidence.reproducer],
  ];
}

function entryOfFinding(finding) {
  const { path, line, column } = finding;
  return {
    ...finding,
    summary: data.rules[finding.rule],
    facts: [
      ...evidenceOf(finding),
      ...finding.fixes.map((fix) => [
        fix.safe ? "--fix can" : "Fix to review",
        `${fix.message}: ${fix.edits.map((edit) => edit.text).join(" … ")}`,
      ]),
    ],
    paths: finding.origins.map((origin) => ({
      ...origin,
      steps: [...origin.notes, { path, line, column, message: "The finding is here." }],
    })),
  };
}

function entryOfUnchecked(unchecked, index) {
  const steps = [{ ...unchecked, message: "This was not checked." }];
  if (placeOf(unchecked.cause) !== placeOf(unchecked))
    steps.unshift({ ...unchecked.cause, message: "The cause is here." });
  return {
    ...unchecked,
    rule: unchecked.reason,
    verdict: index < data.errors ? "error" : "warning",
    facts: [],
    paths: [{ message: unchecked.message, steps }],
  };
}

function makeView(name, title, labels, entries) {
  entries.forEach((entry, index) => {
    const steps = entry.paths.flatMap((path) => path.steps);
    entry.files = new Set(steps.map((step) => step.path));
    entry.text = [entry.rule, entry.function, ...entry.files]
      .concat(entry.paths.flatMap((path) => [path.function, path.message, path.input]))
      .join("\n")
      .toLowerCase();
    entry.row = make(
      "li",
      { id: `${name}-${index + 1}`, role: "option", "aria-selected": false },
      make("span", { class: "place" }, placeOf(entry)),
      badge(entry.verdict),
      make("span", { class: "rule" }, entry.rule),
    );
    entry.row.addEventListener("click", () => choose(entry));
  });
  const button = byId(`show-${name}`);
  button.textContent = `${title} (${entries.length})`;
  return { button, labels, entries };
}

const findings = makeView("findings", "Findings", ["Rule", "Verdict"],
  data.report.findings.map(entryOfFinding));
const unchecked = makeView("unchecked", "Not checked", ["Reason", "Level"],
  data.report.incomplete.map(entryOfUnchecked));
let view = findings;
let shown = [];
let chosen = null;

// The chosen entry.

/** Marks the word at a column, which counts bytes. */
function withMark(text, column) {
  const bytes = new TextEncoder().encode(text).slice(0, Math.max(column - 1, 0));
  const start = new TextDecoder().decode(bytes).length;
  const word = /^(\w+(::\w+)*|.?)/u.exec(text.slice(start))[0];
  return [text.slice(0, start), make("mark", {}, word), text.slice(start + word.length)];
}

function sourceAround({ path, line, column }) {
  const lines = Object.hasOwn(data.sources, path) ? data.sources[path] : {};
  const source = make("div", { class: "source" });
  for (let at = line - data.before; line && at <= line + data.after; ++at)
    if (at in lines)
      source.append(at === line
        ? make("div", { "data-line": at, class: "here" }, ...withMark(lines[at], column))
        : make("div", { "data-line": at }, lines[at]));
  return source;
}

function stepOf(step) {
  const item = make(
    "li",
    { tabindex: -1 },
    make("div", { class: "said" },
      make("span", { class: "place" }, placeOf(step)), make("p", {}, step.message)),
    sourceAround(step),
  );
  item.addEventListener("focusin", () => {
    byId("steps").querySelector("[aria-current]")?.removeAttribute("aria-current");
    item.setAttribute("aria-current", "step");
  });
  return item;
}

function originChooser(entry, path) {
  const chooser = make("select", { id: "origin", "aria-label": "Origin" },
    ...entry.paths.map((other, index) => new Option(
      `From ${other.function} (${index + 1} of ${entry.paths.length})`, index, false, other === path)));
  chooser.addEventListener("change", () => {
    showEntry(entry, entry.paths[chooser.value]);
    byId("origin").focus();
  });
  return chooser;
}

function showEntry(entry, path) {
  const facts = [
    ["Function", entry.function && make("code", {}, entry.function)],
    ["Input", path.input && make("code", {}, path.input)],
    [view.labels[1], badge(entry.verdict)],
    ...entry.facts,
  ].filter(([, value]) => value);
  byId("detail").replaceChildren(make(
    "article",
    {},
    make("p", { class: "rule" }, make("code", {}, entry.rule), entry.summary && ` · ${entry.summary}`),
    make("h2", {}, path.message),
    make("dl", {}, ...facts.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)])),
    make("h3", {}, "Path"),
    entry.paths.length > 1 && originChooser(entry, path),
    make("ol", { id: "steps" }, ...path.steps.map(stepOf)),
  ));
}

function whyEmpty() {
  if (view.entries.length) return "Nothing matches these filters.";
  if (view === unchecked) return "Nothing was left unchecked.";
  return unchecked.entries.length ? "No findings, but some code was not checked." : "No findings.";
}

function choose(entry) {
  chosen?.row.setAttribute("aria-selected", false);
  chosen = entry;
  byId("list").setAttribute("aria-activedescendant", entry?.row.id ?? "");
  if (!entry) return byId("detail").replaceChildren(make("h2", {}, whyEmpty()));
  entry.row.setAttribute("aria-selected", true);
  entry.row.scrollIntoView({ block: "nearest" });
  showEntry(entry, entry.paths[0]);
  byId("detail").scrollTop = 0;
  history.replaceState(null, "", `#${entry.row.id}`);
}

// The list and its filters.

const filters = {
  rule: (entry) => [entry.rule],
  file: (entry) => [...entry.files],
  verdict: (entry) => [entry.verdict ?? "not verified"],
};

function applyFilters() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const wanted = Object.keys(filters).filter((id) => byId(id).value);
  shown = view.entries.filter((entry) => {
    entry.row.hidden = !words.every((word) => entry.text.includes(word)) ||
      !wanted.every((id) => filters[id](entry).includes(byId(id).value));
    return !entry.row.hidden;
  });
  byId("count").textContent = `${shown.length} of ${view.entries.length} shown`;
  if (!shown.includes(chosen)) choose(shown[0]);
}

function showView(next) {
  view = next;
  for (const one of [findings, unchecked]) one.button.setAttribute("aria-pressed", one === view);
  [byId("rule-label").textContent, byId("verdict-label").textContent] = view.labels;
  byId("search").value = "";
  for (const [id, valuesOf] of Object.entries(filters)) {
    const counts = new Map();
    for (const value of view.entries.flatMap(valuesOf)) counts.set(value, (counts.get(value) ?? 0) + 1);
    byId(id).replaceChildren(new Option("All", ""));
    for (const value of [...counts.keys()].sort())
      byId(id).append(new Option(`${value} (${counts.get(value)})`, value));
  }
  byId("list").replaceChildren();
  for (const entry of view.entries) byId("list").append(entry.row);
  applyFilters();
}

/** Goes to the entry that the address names, so that a link can point at one. */
function followAddress() {
  const isNamed = (entry) => `#${entry.row.id}` === location.hash;
  const holder = [findings, unchecked].find((one) => one.entries.some(isNamed));
  const named = holder?.entries.find(isNamed);
  showView(holder ?? findings);
  if (named) choose(named);
}

// The keyboard.

const clamp = (index, items) => items[Math.max(0, Math.min(index, items.length - 1))];

function moveEntry(by) {
  byId("list").focus();
  choose(clamp(shown.indexOf(chosen) + by, shown));
}

function moveStep(by) {
  const steps = [...(byId("steps")?.children ?? [])];
  clamp(steps.findIndex((step) => step.hasAttribute("aria-current")) + by, steps)?.focus();
}

const keysAnywhere = {
  j: () => moveEntry(1),
  k: () => moveEntry(-1),
  n: () => moveStep(1),
  p: () => moveStep(-1),
  "/": () => byId("search").focus(),
};
const keysInList = {
  ArrowDown: keysAnywhere.j,
  ArrowUp: keysAnywhere.k,
  PageDown: () => moveEntry(10),
  PageUp: () => moveEntry(-10),
  Home: () => moveEntry(-Infinity),
  End: () => moveEntry(Infinity),
  Enter: () => moveStep(-Infinity),
};
const keysInField = { Enter: () => byId("list").focus(), Escape: () => byId("list").focus() };

document.addEventListener("keydown", (event) => {
  const keys = event.target.matches("input, select")
    ? event.target.matches("input") ? keysInField : {}
    : { ...keysAnywhere, ...(event.target === byId("list") && keysInList) };
  if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});

byId("coverage").textContent = data.coverage;
unchecked.button.classList.toggle("warns", unchecked.entries.length > 0);
for (const one of [findings, unchecked]) one.button.addEventListener("click", () => showView(one));
for (const change of ["input", "change"]) byId("filters").addEventListener(change, applyFilters);
window.addEventListener("hashchange", followAddress);
followAddress();
