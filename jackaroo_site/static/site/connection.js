/** A socket that notices when it has died, silently or not, and reconnects by itself. */

const PING_MS = 3000;
const SILENCE_MS = 7000;
const RETRY_MS = [200, 600, 1200, 2000];

/**
 * @typedef {object} Listener
 * @property {(message: any) => void} onMessage
 * @property {(online: boolean) => void} onStatus
 */

/**
 * @param {string} path
 * @param {Listener} listener
 * @returns {(message: object) => boolean} Sends a message, and says whether there was a connection to send it on.
 */
export function connect(path, { onMessage, onStatus }) {
  /** @type {WebSocket | null} */
  let socket = null;
  let failures = 0;
  let retry = 0;
  let heardAt = 0;
  let pingedAt = 0;
  let checkedAt = 0;

  function open() {
    clearTimeout(retry);
    if (socket) return;
    heardAt = pingedAt = performance.now();
    socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${path}`);
    socket.onopen = () => onStatus(true);
    socket.onclose = drop;
    socket.onmessage = (event) => {
      failures = 0;
      heardAt = performance.now();
      onMessage(JSON.parse(event.data));
    };
  }

  /** A dead socket can take minutes to report that it has closed, so it is not waited for. */
  function drop() {
    if (!socket) return;
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
    socket = null;
    onStatus(false);
    // Jitter keeps a restarted server from meeting every phone in the same instant.
    retry = setTimeout(open, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)] * (0.7 + Math.random() * 0.6));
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
    if (now - checkedAt > PING_MS) heardAt = Math.max(heardAt, now - PING_MS);
    checkedAt = now;
    if (now - heardAt > SILENCE_MS) drop();
    else if (now - Math.max(heardAt, pingedAt) >= PING_MS && send({ type: "ping" })) pingedAt = now;
  }

  setInterval(check, 500);
  addEventListener("offline", drop);
  addEventListener("online", open);
  addEventListener("pagehide", drop);
  addEventListener("pageshow", open);
  document.addEventListener("visibilitychange", () => document.hidden || open());
  open();
  return send;
}
