// The frame of the page: its views, the theme, and following the files.

import { adopt, call, status } from "./api.js";
import { balanceView } from "./balance/view.js";
import { ignoreRepeatedAnswers } from "./battle/answers.js";
import { battleView } from "./battle/view.js";
import { scenarioView } from "./battle/scenario.js";
import { fightSetup } from "./battle/setup.js";
import { diceView } from "./dice.js";
import { button, byId, fill, h } from "./dom.js";
import { editorView } from "./editor/view.js";
import { address, count } from "./format.js";
import { allProblems } from "./health.js";
import { modsView } from "./mods.js";
import { attempt } from "./problems.js";
import { skillsView } from "./skills/view.js";

const RETRY_MS = 500;

adopt(await call("page.status"));

const setup = fightSetup();
const views = [
  { name: "skills", title: "Skills", ...skillsView() },
  { name: "editor", title: "Editor", ...editorView() },
  { name: "try", title: "Try it", ...diceView() },
  { name: "battle", title: "Battle", ...battleView(setup) },
  { name: "balance", title: "Balance", ...balanceView(setup) },
  { name: "scenario", title: "Scenario", ...scenarioView() },
  { name: "mods", title: "Mods", ...modsView() },
].map((view) => ({ ...view, link: h("a", { href: address(view.name) }, view.title) }));
const health = h("a", { class: "health", href: address("mods") });
const readOnly = h("span", { class: "badge" }, "Read-only");
const failure = h("div");
let isConnected = true;
const blocked = h(
  "div",
  { class: "banner", hidden: true },
  "A change on disk has errors, so the last good version is shown. ",
  h("a", { href: address("mods") }, "See why"),
);

function route() {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}

async function show() {
  const [name, ...rest] = route();
  const current = views.find((view) => view.name === name) ?? views[0];
  for (const view of views) {
    view.element.hidden = view !== current;
    view.link.ariaCurrent = view === current ? "page" : null;
  }
  // Coming back to the editor finds it where it was left.
  if (current.name === "editor") current.link.href = location.hash;
  showStatus();
  document.title = `${current.title} · Skillforge`;
  const isCurrent = await attempt(failure, () => current.show(rest));
  current.element.classList.toggle("stale", !isCurrent);
}

function showStatus() {
  const all = allProblems();
  const worst = ["error", "warning"].find((severity) => all.some((problem) => problem.severity === severity));
  const text = worst ? count(all.filter((problem) => problem.severity === worst).length, worst) : "No problems";
  health.dataset.severity = isConnected ? (worst ?? "none") : "error";
  fill(health, isConnected ? text : "Disconnected");
  readOnly.hidden = !status.read_only;
  blocked.hidden = status.blocking.length === 0;
}

/** The status once it has changed, or at once after an outage. Nothing, if the tab comes or goes first. */
async function nextStatus() {
  const ended = new AbortController();
  const visibilityChange = new Promise((resolve) => {
    document.addEventListener("visibilitychange", () => resolve(undefined), { signal: ended.signal });
  });
  try {
    // A browser allows few connections to one server, so a tab that is out of sight holds none.
    if (document.hidden) return await visibilityChange;
    const after = isConnected ? status.revision : undefined;
    return await Promise.race([call("page.status", { after }, ended.signal), visibilityChange]);
  } finally {
    ended.abort();
  }
}

async function follow() {
  for (;;) {
    try {
      const next = await nextStatus();
      if (!next) continue;
      const hasChanged = adopt(next);
      if (hasChanged || !isConnected) show();
      isConnected = true;
      showStatus();
    } catch {
      isConnected = false;
      showStatus();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem("theme", dataset.theme);
}

/** @param {KeyboardEvent} event */
function searchOnSlash(event) {
  const search = document.querySelector("main > :not([hidden]) input[type=search]");
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (event.key !== "/" || isTyping || !(search instanceof HTMLElement)) return;
  event.preventDefault();
  search.focus();
}

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
fill(
  byId("views"),
  views.map((view) => view.link),
);
fill(
  byId("main"),
  views.map((view) => view.element),
);
fill(byId("notice"), blocked, failure);
fill(
  byId("tools"),
  readOnly,
  health,
  button("◐", switchTheme, { class: "plain", "aria-label": "Switch between light and dark", title: "Light or dark" }),
);
addEventListener("hashchange", show);
addEventListener("keydown", searchOnSlash);
addEventListener("healthchange", showStatus);
ignoreRepeatedAnswers();
show();
follow();
