/** A socket that notices when it has died, silently or not, reconnects by itself, and says why when it cannot. */

import { fetchInTime } from "./forms.js";
import { language, t } from "./i18n.js";

// These two add up to just under the 10 seconds in which a drop must be noticed. Earlier pings only cost the server.
const PING_MS = 5000;
const ANSWER_MS = 4000;
const STALL_MS = 2000;
const RETRY_MS = [200, 600, 1200, 2000];
const EXPLAIN_MS = 4000; // A shorter drop needs no more words than "Reconnecting".
const NAVIGATION_MS = 10_000; // A page that is still here after this was not left: the tap was on a download, say.
const OWN_NAVIGATION_MS = 30_000;
const IDENTITY_CHANGED = 4001;

/**
 * @typedef {object} Listener
 * @property {(message: any) => void} onMessage
 * @property {(online: boolean, trouble: string) => void} onStatus `trouble` says why a drop is lasting, and what to try.
 */

let leaving = 0; // A timer, while the browser is on its way to another page.
/** @type {(() => void) | null} */
let postponed = null;

/**
 * Go to another page, once. Firefox closes every socket as a navigation starts: a page that then reconnected, heard the
 * same news and navigated again would never arrive. A navigation that the player began comes first.
 * @param {string} url
 * @param {{replace?: boolean}} [options]
 */
export function leaveFor(url, { replace = false } = {}) {
  navigate(() => (replace ? location.replace(url) : location.assign(url)));
}

/** As `leaveFor`, to this same page. */
export const reloadPage = () => navigate(() => location.reload());

/** @param {() => void} go */
function navigate(go) {
  if (leaving) {
    postponed = go;
    return;
  }
  noteLeaving(OWN_NAVIGATION_MS);
  go();
}

function noteLeaving(patience = NAVIGATION_MS) {
  leaving ||= setTimeout(() => {
    const go = postponed;
    stay();
    if (go) navigate(go);
  }, patience);
}

function stay() {
  clearTimeout(leaving);
  leaving = 0;
  postponed = null;
}

// iOS never fires `beforeunload`, so a form that is sent counts too.
addEventListener("beforeunload", () => noteLeaving());
addEventListener("submit", (event) => event.defaultPrevented || noteLeaving());
addEventListener("pageshow", (event) => event.persisted && stay());

/**
 * @param {string} path
 * @param {Listener} listener
 * @param {{pingMs?: number, retryMs?: number[], explains?: boolean, signal?: AbortSignal}} [options] The first three
 *   are for a socket that can afford to notice late. The signal closes it for good.
 * @returns {(message: object) => boolean} Sends a message, and says whether there was a connection to send it on.
 */
export function connect(path, { onMessage, onStatus }, options = {}) {
  const { pingMs = PING_MS, retryMs = RETRY_MS, explains = true, signal } = options;
  /** @type {WebSocket | null} */
  let socket = null;
  let online = false;
  let failures = 0;
  let retry = 0;
  let heardAt = 0;
  let pingedAt = 0;
  let checkedAt = 0;
  let explainAt = performance.now() + EXPLAIN_MS;
  let siteAnswered = false;
  let trouble = "";
  let outdated = false;

  function open() {
    clearTimeout(retry);
    if (socket || outdated) return;
    if (leaving) {
      retry = setTimeout(open, RETRY_MS[1]);
      return;
    }
    heardAt = pingedAt = performance.now();
    const address = new URL(path, location.origin.replace(/^http/, "ws"));
    address.searchParams.set("lang", language); // A link may have given this page another than the browser's.
    socket = new WebSocket(address);
    socket.onclose = ({ code }) => (code === IDENTITY_CHANGED ? reload() : drop());
    socket.onmessage = (event) => {
      failures = 0;
      heardAt = performance.now();
      // Not when it opens: a proxy can accept a socket and then pass nothing on.
      if (!online) report(true);
      onMessage(JSON.parse(event.data));
    };
  }

  /** @param {boolean} isOnline */
  function report(isOnline) {
    if (isOnline !== online) [trouble, siteAnswered, explainAt] = ["", false, performance.now() + EXPLAIN_MS];
    online = isOnline;
    if ((online || !leaving) && !signal?.aborted) onStatus(online, trouble);
  }

  /** The page was made for somebody who has since signed out or in. The tab that did it is already on its way. */
  function reload() {
    socket = null;
    outdated = true;
    setTimeout(reloadPage, 1000);
  }

  /** A dead socket can take minutes to report that it has closed, so it is not waited for. */
  function drop() {
    if (!socket) return;
    socket.onclose = socket.onmessage = null;
    socket.close();
    socket = null;
    report(false);
    // Jitter keeps a restarted server from meeting every phone in the same instant.
    retry = setTimeout(open, retryMs[Math.min(failures++, retryMs.length - 1)] * (0.7 + Math.random() * 0.6));
  }

  /** @param {object} message */
  function send(message) {
    if (socket?.readyState !== WebSocket.OPEN) return false;
    socket.send(JSON.stringify(message));
    return true;
  }

  function check() {
    const now = performance.now();
    // A background tab's timers are stopped or slowed. That silence was ours, so ask before giving up.
    if (now - checkedAt > STALL_MS) heardAt = Math.max(heardAt, now - pingMs);
    checkedAt = now;
    if (now - heardAt > pingMs + ANSWER_MS) drop();
    else if (now - Math.max(heardAt, pingedAt) >= pingMs && send({ type: "ping" })) pingedAt = now;
    if (explains && !(online || outdated || leaving || document.hidden) && now >= explainAt) explain();
  }

  async function explain() {
    explainAt = Infinity;
    const fault = await lookForFault();
    if (online) return;
    // A site that has only just come back has not yet been tried with a socket.
    trouble = fault || (siteAnswered ? blockedWords() : trouble);
    siteAnswered = !fault;
    explainAt = performance.now() + EXPLAIN_MS;
    report(false);
  }

  /** iOS freezes a page while its owner is in another app, and leaves it a dead socket that still says it is open. */
  function thaw() {
    if (document.hidden) return;
    checkedAt = performance.now();
    if (send({ type: "ping" })) [heardAt, pingedAt] = [checkedAt - pingMs - ANSWER_MS / 2, checkedAt];
    else open();
  }

  const checking = setInterval(check, 500);
  addEventListener("offline", drop, { signal });
  addEventListener("online", open, { signal });
  addEventListener("pagehide", drop, { signal });
  addEventListener("pageshow", () => (outdated ? reloadPage() : open()), { signal });
  document.addEventListener("visibilitychange", thaw, { signal });
  signal?.addEventListener("abort", () => {
    outdated = true;
    clearInterval(checking);
    drop();
  });
  open();
  return send;
}

/** What keeps a plain request from the site, in the player's words. Nothing, if the site answers and is well. */
async function lookForFault() {
  if (!navigator.onLine) return t("You are offline. Check your Wi-Fi or mobile data.");
  try {
    const answer = await fetchInTime("/health/ready", { cache: "no-store", redirect: "manual" }, ANSWER_MS);
    if (answer.status >= 500) return t("The site is restarting or very busy. Stay on this page: it keeps trying.");
    if (answer.headers.get("Content-Type") === "application/json") return "";
    return t("This network is answering in the site’s place. Sign in to the Wi-Fi, or use mobile data.");
  } catch {
    return t("The site cannot be reached. Your signal may be weak, or the Wi-Fi may want you to sign in.");
  }
}

const blockedWords = () =>
  t("The site answers, but live play does not get through. Some networks and VPNs block it: try mobile data.");
