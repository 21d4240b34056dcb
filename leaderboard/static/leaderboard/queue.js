/**
 * Holds the player's place in the ranked queue, on the queue's page and on any that they go to from it. Joining and
 * leaving happen in place: iOS gives sound and the wake lock only to a page that has been tapped.
 */

import { canSound, playNotes, soundIsOn } from "../site/audio.js";
import { stayAwake } from "../site/awake.js";
import { connect, leaveFor } from "../site/connection.js";
import { find, write } from "../site/dom.js";
import { sendForm } from "../site/forms.js";
import { t } from "../site/i18n.js";
import { drawPage, panelShows, redrawPage } from "./queue-page.js";
import { prepareReadyCheck, showConnection, showReadyCheck } from "./ready-check.js";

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
 * @property {boolean} [forfeited]
 * @property {boolean} [on_call]
 */

const FAILURE_MS = 8000;
const LOOK_AGAIN_MS = 15_000;

const dock = find("#queue-dock");
const note = find("#queue-note");
const isQueuePage = panelShows() !== undefined;
const isTable = document.body.classList.contains("table-page");
/** @type {State | null} */
let state = null;
let since = 0;
let line = { online: true, trouble: "" };
let failure = { text: "", until: 0 };
let sending = false;

const send = connect("/ws/ranked/", {
  onMessage: (message) => message.type === "queue" && show(message),
  onStatus(online, trouble) {
    line = { online, trouble };
    showConnection(online, trouble);
    draw();
  },
});
prepareReadyCheck(send);
playNotes([]); // Chromium needs no tap on this page if there was one on the last.
setInterval(draw, 250);
// With no socket to hold it, the place is soon lost, and only the page can tell.
setInterval(() => line.trouble && isQueuePage && isQueuing() && redrawPage().then(draw), LOOK_AGAIN_MS);

document.addEventListener("submit", (event) => {
  if (!(event.target instanceof HTMLFormElement && event.target.hasAttribute("data-queue-form"))) return;
  event.preventDefault();
  if (!sending) act(event.target, event.submitter);
});

/** @param {State} next */
function show(next) {
  const wasQueuing = Boolean(state?.ticket);
  state = next;
  since = performance.now() - (next.waited ?? 0) * 1000;
  // The cookie has the server put this script on other pages, which otherwise pay nothing for the queue.
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS, which a home network lacks.
  document.cookie = `queuing=1; path=/; samesite=lax${next.ticket ? "" : "; max-age=0"}`;
  showReadyCheck(next.check ?? null);
  if (next.url && !next.forfeited && (next.starting || wasQueuing)) {
    if (location.pathname !== next.url) leaveFor(next.url);
  } else if (isQueuePage && panelShows() !== panelFor(next)) {
    redrawPage().then(draw);
  }
  draw();
}

/** @param {State} next */
const panelFor = (next) =>
  `${next.phase}${next.ticket ?? ""}${next.forfeited ? "-forfeited" : ""}${next.on_call ? "-on-call" : ""}`;

/**
 * Join or leave. It is a plain request, so that leaving works where the socket does not.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function act(form, button) {
  [sending, failure.until] = [true, 0];
  draw();
  const outcome = await sendForm(form, button);
  if (!outcome.ok) {
    const text = outcome.error ?? t("That did not reach the site. Try again.");
    failure = { text, until: performance.now() + FAILURE_MS };
    if (outcome.error && isQueuePage) await redrawPage();
  } else if (new URL(outcome.response.url).pathname !== dock.dataset.page) {
    leaveFor(outcome.response.url); // To sign in.
  } else {
    if (isQueuePage) await drawPage(outcome.response);
    if (form.dataset.queueForm === "leave" && state?.phase !== "playing") show({ phase: "idle" });
  }
  sending = false;
  draw();
}

/** Until the socket has spoken, a page other than the queue's has only the cookie's word for it. */
function isQueuing() {
  if (isQueuePage) return /^(inviting|searching)/.test(panelShows() ?? "");
  return state ? Boolean(state.ticket) : Boolean(line.trouble);
}

function draw() {
  if (!isTable) stayAwake(sending || isQueuing()); // A table sees to that itself.
  document.body.classList.toggle("queue-offline", !line.online);
  dock.hidden = isQueuePage || !isQueuing();
  write(note, noteWords());
  if (line.online && !state?.ticket) return;
  const seconds = Math.floor((performance.now() - since) / 1000);
  const figures = {
    waited: `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`,
    window: `±${state?.window}`,
    searching: String(state?.searching),
  };
  for (const [name, figure] of Object.entries(figures)) {
    for (const element of document.querySelectorAll(`[data-queue="${name}"]`))
      write(element, line.online ? figure : "–");
  }
}

function noteWords() {
  if (state?.check && line.online) return "";
  if (performance.now() < failure.until) return failure.text;
  if (!isQueuing()) return isQueuePage ? line.trouble : "";
  if (line.trouble) return `${t("No match can be found for you just now.")} ${line.trouble}`;
  if (!line.online) return t("Reconnecting…");
  return soundIsOn() && !canSound() ? t("Tap anywhere to turn sound on, and hear when your match is ready.") : "";
}
