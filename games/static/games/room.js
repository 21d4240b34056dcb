/** A private table's room. The server draws it; this listens to the table's socket and says when to draw again. */

import "../site/page.js";
import { connect } from "../site/connection.js";
import { find } from "../site/dom.js";

const LOOK_AGAIN_MS = 10_000;

const room = find("#room");
const live = find("#live");
const error = find("#room-error");
const { table = "", watching, waiting, hosting } = room.dataset;
let revision = -1;
/** @type {number | null} */
let seat = null;
let stale = false;
let errorTimer = 0;

// htmx listens only once the page is whole, and the first view must not come before that.
await new Promise((resolve) => addEventListener("load", resolve));

if (watching) {
  // `seed` asks the deal to wait for the table page, which sends this browser's seed.
  const send = connect(`/ws${table}?seed=1`, {
    onStatus: () => {},
    onMessage(message) {
      if (message.type === "pong" && message.revision > revision) send({ type: "sync" });
      if (message.type === "view") seat = message.seat;
      if (message.type === "view" || message.type === "table") onTable(message);
    },
  });
} else {
  setInterval(redraw, LOOK_AGAIN_MS);
}

/** @param {{revision: number, status: string, host: number | null}} state */
function onTable(state) {
  revision = state.revision;
  const isOver = !["waiting", "starting", "playing"].includes(state.status);
  if (isOver || (waiting && state.status !== "waiting")) return location.replace(table);
  const isHost = seat !== null && seat === state.host;
  const wasSeated = Boolean(document.querySelector(".room-panels"));
  if (isHost !== Boolean(hosting) || wasSeated !== (seat !== null)) return location.replace(location.href);
  redraw();
}

function redraw() {
  live.dispatchEvent(new Event("changed-table"));
  document.dispatchEvent(new Event("live:friends"));
}

/** @param {string} text */
function complain(text) {
  error.textContent = text;
  error.hidden = !text;
  clearTimeout(errorTimer);
  if (text) errorTimer = setTimeout(complain, 5000, "");
}

/** Some house rules mean nothing without another. */
function hideIdleSwitches() {
  for (const input of document.querySelectorAll("[data-needs]:not([data-needs=''])")) {
    const needs = (input.getAttribute("data-needs") ?? "").split(" ");
    input
      .closest("label")
      ?.toggleAttribute("hidden", !needs.some((name) => room.querySelector(`[name=${name}]:checked`)));
  }
}

// An open menu is not pulled from under the host's finger: the room is fetched again when it closes.
live.addEventListener("htmx:beforeSwap", (event) => {
  if (event.target !== live) return;
  stale = Boolean(live.querySelector("details[open]"));
  if (stale) event.preventDefault();
});
live.addEventListener("toggle", () => stale && redraw(), true);
document.addEventListener("click", ({ target }) => {
  const menu = live.querySelector("details[open]");
  if (target instanceof Element && !menu?.querySelector("summary")?.contains(target)) menu?.removeAttribute("open");
});
room.addEventListener("change", hideIdleSwitches);
room.addEventListener("htmx:afterSwap", hideIdleSwitches);
room.addEventListener("htmx:sendError", ({ target }) => target === live || complain(error.dataset.offline ?? ""));
room.addEventListener("htmx:responseError", (event) => {
  /** @type {XMLHttpRequest} */
  const request = /** @type {CustomEvent} */ (event).detail.xhr;
  const isRefusal = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
  complain(isRefusal ? request.responseText : (error.dataset.offline ?? ""));
});
hideIdleSwitches();

// A choice that was made before htmx listened would be on show, but not in force.
for (const form of room.querySelectorAll("form[hx-trigger=change]")) {
  const isChanged = [...form.querySelectorAll("input")].some((input) => input.checked !== input.defaultChecked);
  if (isChanged) form.dispatchEvent(new Event("change"));
}
