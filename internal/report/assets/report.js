// Sorting, filtering and the list of trials. Text from a study reaches the
// page only through textContent and attributes, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const dialog = byId("trials"); // absent where a server lists the trials

function element(name, className, ...children) {
  const node = document.createElement(name);
  node.className = className;
  node.append(...children);
  return node;
}

byId("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
};

// Tables. Empty cells sort last, whichever the direction.
const natural = new Intl.Collator("en", { numeric: true }).compare;

function sortBy(head) {
  const numeric = head.classList.contains("n");
  const up = head.ariaSort ? head.ariaSort === "descending" : !numeric;
  for (const other of head.parentNode.cells) other.ariaSort = null;
  head.ariaSort = up ? "ascending" : "descending";
  const body = head.closest("table").tBodies[0];
  const key = ({ cells }) => (numeric ? cells[head.cellIndex].dataset.n : cells[head.cellIndex].textContent) || "";
  const order = (a, b) => !a - !b || (up ? 1 : -1) * (numeric ? a - b : natural(a, b));
  body.append(...[...body.rows].sort((a, b) => order(key(a), key(b))));
}

for (const button of all("th button")) button.onclick = () => sortBy(button.parentNode);

for (const input of all(".filter")) {
  input.oninput = () => {
    const wanted = input.value.trim().toLowerCase();
    for (const row of all("tbody tr", input.parentNode)) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  };
}

// Figures. A shape says which estimate it stands for; these metrics have trials behind them.
const levelTags = {
  mode_share: "mode", mode_diff: "mode", mode_fixed: "fixed", mode_introduced: "introduced",
  category_share: "category", mechanism_share: "mechanism", net_effect_share: "effect", success_rate: "",
};

for (const shape of all(".paper :is([data-metric], [data-skill], [data-trial])")) {
  const { metric, arm, level, slice, skill, trial } = shape.dataset;
  const key = skill ? "skill" : trial ? "trial" : levelTags[metric];
  if (key === undefined) continue;
  const pick = new URLSearchParams();
  if (key && (skill || trial || level)) pick.append(key, skill || trial || level);
  if (arm) pick.append("arm", arm);
  for (const factor of slice?.split(";") ?? []) if (factor) pick.append("in", factor.replace(/%(3B|25)/g, decodeURIComponent));
  shape.setAttribute("role", "link");
  shape.onclick = () => location.assign((dialog ? "#trials?" : "/trials?") + pick);
}

for (const svg of all(".paper svg")) svg.closest("figure").classList.toggle("wide", svg.viewBox.baseVal.width > 300);

// The list of trials, which the address selects: #trials?mode=M&arm=A.
const batch = 50;
let index, picked = [], matching = [];

function readIndex() {
  const { strings, trials, ...rest } = JSON.parse(byId("index").textContent);
  const texts = (places) => places.map((place) => strings[place]);
  const trial = ([head, ...notes]) => ({ id: strings[head[0]], tags: texts(head.slice(1)), notes: notes.map(texts) });
  return { trials: trials.map(trial), ...rest };
}

function splitTag(tag) {
  const at = tag.indexOf("=");
  return [tag.slice(0, at), tag.slice(at + 1)];
}

function chip(tag) {
  const [key, value] = splitTag(tag);
  if (key === "outcome") return element("span", value, value);
  if (key === "in") return element("span", "", value.replace("=", " "));
  return element("span", "", `${key} ${Object.hasOwn(index.titles, value) ? index.titles[value] : value}`);
}

function card({ id, tags, notes }) {
  const shown = tags.filter((tag) => /^(outcome|arm|task|in=.*?|skill)=./.test(tag));
  const item = element("li", "card", element("h3", "", id), element("p", "chips", ...shown.map(chip)));
  for (const [title, text, ...quotes] of notes) {
    item.append(element("p", "", element("strong", "", title + ". "), text));
    for (let i = 0; i < quotes.length; i += 2) {
      item.append(element("blockquote", "", element("pre", "", quotes[i + 1]), element("span", "muted", quotes[i])));
    }
  }
  return item;
}

function showMore() {
  const list = byId("trials-list");
  list.append(...matching.slice(list.children.length, list.children.length + batch).map(card));
  byId("trials-more").hidden = list.children.length >= matching.length;
}

function filterTrials() {
  const wanted = byId("trials-filter").value.trim().toLowerCase();
  matching = picked.filter((trial) => !wanted || Object.values(trial).join(" ").toLowerCase().includes(wanted));
  const count = (n) => n.toLocaleString("en") + (n === 1 ? " trial" : " trials");
  byId("trials-count").textContent = count(matching.length) + "." +
    (index.trials.length < index.total ? ` To stay small, this page holds ${count(index.trials.length)} of ${index.total.toLocaleString("en")}.` : "") +
    (index.bare ? ` There was no room for the quotes of ${count(index.bare)} of the study.` : "");
  byId("trials-list").replaceChildren();
  showMore();
}

function followAddress() {
  if (!location.hash.startsWith("#trials?")) return dialog.close();
  index ??= readIndex();
  const tags = [...new URLSearchParams(location.hash.slice("#trials?".length))].map((pair) => pair.join("="));
  // A trial without a factor has the tag "in=NAME=", and serves every value.
  const has = (trial, tag) => trial.tags.includes(tag) || tag === "trial=" + trial.id || trial.tags.includes(/^in=.*?=/.exec(tag)?.[0]);
  picked = index.trials.filter((trial) => tags.every((tag) => has(trial, tag)));
  byId("trials-pick").replaceChildren(...tags.map(chip));
  byId("trials-filter").value = "";
  filterTrials();
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

if (dialog) {
  byId("trials-filter").oninput = filterTrials;
  byId("trials-more").onclick = showMore;
  dialog.onclick = (event) => event.target === dialog && event.offsetX < 0 && dialog.close();
  // A fragment that names nothing leaves the page where it is.
  dialog.onclose = () => location.hash.startsWith("#trials?") && location.replace("#-");
  addEventListener("hashchange", followAddress);
  followAddress();
}
