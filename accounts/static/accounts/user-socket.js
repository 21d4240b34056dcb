/**
 * The socket that every page of a registered player opens. Each message becomes a `live:TYPE` event on the document,
 * and `live:stale` says that some may have been missed.
 */

import { connect } from "../site/connection.js";
import { recall, remember } from "../site/stored.js";
import { sendFormsInPlace } from "./in-place.js";
import { steadyLists } from "./lists.js";
import { showNotification, withdrawToasts } from "./toasts.js";

const STALE_MS = 60_000;
const GATHER_MS = 400;

let gathering = false;

/**
 * @param {string} type
 * @param {object} [detail]
 */
function announce(type, detail) {
  document.dispatchEvent(new CustomEvent(`live:${type}`, { detail }));
}

/** @param {number} unread */
function showUnread(unread) {
  for (const badge of document.querySelectorAll("[data-unread-count]")) {
    badge.textContent = String(unread);
    badge.toggleAttribute("hidden", unread === 0);
  }
}

/** @param {number} id */
function toast(id) {
  remember("toast", id);
  if (!document.getElementById("inbox")) showNotification(id);
}

/** However many friends come and go at once, a list is fetched once, and not at all for a tab out of sight. */
function friendsChanged() {
  if (gathering) return;
  gathering = true;
  setTimeout(() => {
    gathering = false;
    if (!document.hidden) announce("friends");
  }, GATHER_MS);
}

/** @param {{type: string, unread?: number, latest?: number | null, id: number, ids: number[]}} message */
function onMessage(message) {
  if (message.unread !== undefined) showUnread(message.unread);
  if (message.type === "hello") announce("stale");
  // What came while the phone was in another app is shown on coming back, unless some page has shown it.
  if (message.type === "hello" && message.latest && message.latest > recall("toast", 0)) toast(message.latest);
  if (message.type === "notification") toast(message.id);
  if (message.type === "withdrawn") withdrawToasts(message.ids);
  if (message.type === "friends") friendsChanged();
  else announce(message.type, message);
}

connect(
  "/ws/me/",
  { onMessage, onStatus() {} },
  { explains: false, pingMs: 25_000, retryMs: [1000, 3000, 8000, 15_000] },
);
sendFormsInPlace(() => announce("stale"));
steadyLists(() => announce("stale"));

// Redis replays nothing, so what is on show is also asked for now and then.
setInterval(() => document.hidden || announce("stale"), STALE_MS);
document.addEventListener("visibilitychange", () => document.hidden || announce("stale"));
