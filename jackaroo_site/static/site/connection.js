/** A socket that notices when it has died, silently or not, and reconnects by itself. */

// These two add up to just under the 10 seconds in which a drop must be noticed. Earlier pings only cost the server.
const PING_MS = 5000;
const ANSWER_MS = 4000;
const STALL_MS = 2000;
const RETRY_MS = [200, 600, 1200, 2000];
const IDENTITY_CHANGED = 4001;

/**
 * @typedef {object} Listener
 * @property {(message: any) => void} onMessage
 * @property {(online: boolean) => void} onStatus
 */

/**
 * @param {string} path
 * @param {Listener} listener
 * @param {{pingMs?: number, retryMs?: number[]}} [pace] Slower, for a socket that can afford to notice late.
 * @returns {(message: object) => boolean} Sends a message, and says whether there was a connection to send it on.
 */
export function connect(path, { onMessage, onStatus }, { pingMs = PING_MS, retryMs = RETRY_MS } = {}) {
  /** @type {WebSocket | null} */
  let socket = null;
  let failures = 0;
  let retry = 0;
  let heardAt = 0;
  let pingedAt = 0;
  let checkedAt = 0;
  let outdated = false;
  let leaving = false;

  function open() {
    clearTimeout(retry);
    if (socket || outdated) return;
    heardAt = pingedAt = performance.now();
    socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${path}`);
    socket.onopen = () => onStatus(true);
    socket.onclose = ({ code }) => (code === IDENTITY_CHANGED ? reload() : drop());
    socket.onmessage = (event) => {
      failures = 0;
      heardAt = performance.now();
      onMessage(JSON.parse(event.data));
    };
  }

  /** The page was made for somebody who has since signed out or in. The tab that did it is already on its way. */
  function reload() {
    socket = null;
    outdated = true;
    setTimeout(() => leaving || location.reload(), 1000);
  }

  /** A dead socket can take minutes to report that it has closed, so it is not waited for. */
  function drop() {
    if (!socket) return;
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
    socket = null;
    onStatus(false);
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
  }

  setInterval(check, 500);
  addEventListener("offline", drop);
  addEventListener("online", open);
  addEventListener("pagehide", drop);
  addEventListener("beforeunload", () => {
    leaving = true;
  });
  addEventListener("pageshow", () => {
    leaving = false;
    if (outdated) location.reload();
    else open();
  });
  document.addEventListener("visibilitychange", () => document.hidden || open());
  open();
  return send;
}
