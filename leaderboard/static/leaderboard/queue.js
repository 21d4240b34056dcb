/** Holds the player's place in the ranked queue, on the queue's page and on any that they go to from it. */

import { connect } from "../site/connection.js";
import { find, write } from "../site/dom.js";
import { prepareReadyCheck, showReadyCheck } from "./ready-check.js";

/**
 * @typedef {object} State
 * @property {"idle" | "inviting" | "searching" | "playing"} phase
 * @property {number} [ticket]
 * @property {number} [waited]
 * @property {number} [window]
 * @property {number} [searching]
 * @property {import("./ready-check.js").Check | null} [check]
 * @property {string} [url]
 * @property {boolean} [starting]
 */

const dock = find("#queue-dock");
/** @type {State | null} */
let state = null;
let since = 0;
let redrawing = false;
let going = false;

const send = connect("/ws/ranked/", {
  onMessage: (message) => message.type === "queue" && show(message),
  onStatus: (online) => document.body.classList.toggle("queue-offline", !online),
});
prepareReadyCheck(send);
find("button", dock).addEventListener("click", () => send({ type: "leave" }));
setInterval(tick, 250);

/** @param {State} next */
function show(next) {
  const wasQueuing = Boolean(state?.ticket);
  state = next;
  since = performance.now() - (next.waited ?? 0) * 1000;
  // The cookie has the server put this script on other pages, which otherwise pay nothing for the queue.
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS, which a home network lacks.
  document.cookie = `queuing=1; path=/; samesite=lax${next.ticket ? "" : "; max-age=0"}`;
  showReadyCheck(next.check ?? null);
  if (next.url && (next.starting || wasQueuing)) {
    if (location.pathname !== next.url) goTo(next.url);
    return;
  }
  const panel = document.getElementById("queue");
  dock.hidden = Boolean(panel) || !next.ticket;
  if (panel && panel.dataset.shows !== `${next.phase}${next.ticket ?? ""}`) redraw(panel);
  tick();
}

/**
 * Asking again would begin a slow page's load afresh.
 * @param {string} url
 */
function goTo(url) {
  if (!going) location.assign(url);
  going = true;
}
addEventListener("pageshow", () => {
  going = false;
});

/** @param {HTMLElement} panel */
async function redraw(panel) {
  if (redrawing) return;
  redrawing = true;
  try {
    const page = await (await fetch(location.href)).text();
    panel.replaceWith(find("#queue", new DOMParser().parseFromString(page, "text/html")));
  } catch {
    // The next heartbeat tries again.
  }
  redrawing = false;
}

function tick() {
  if (!state?.ticket) return;
  const seconds = Math.floor((performance.now() - since) / 1000);
  const figures = {
    waited: `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`,
    window: `±${state.window}`,
    searching: String(state.searching),
  };
  for (const [name, figure] of Object.entries(figures)) {
    for (const element of document.querySelectorAll(`[data-queue="${name}"]`)) write(element, figure);
  }
}
