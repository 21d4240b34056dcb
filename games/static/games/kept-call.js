/** A call that this tab takes up again after a reload. */

/** @typedef {{code: string | undefined, speaks: boolean, at: number}} KeptCall */

const KEY = "call";
const KEPT_MS = 60_000;

/** Coming back to a table from elsewhere opens no microphone: only a reload does. */
export function wasReloaded() {
  return performance.navigation.type === performance.navigation.TYPE_RELOAD; // Its successor is not in iOS 15.0.
}

/** @param {KeptCall | null} call */
export function keepCall(call) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(call));
  } catch {
    // Storage can be forbidden, and a reload then needs a tap.
  }
}

/** @param {string | undefined} code */
export function keptCall(code) {
  if (!wasReloaded() && window === window.top) keepCall(null);
  try {
    /** @type {KeptCall | null} */
    const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    return kept && kept.code === code && Date.now() - kept.at < KEPT_MS ? kept : null;
  } catch {
    return null;
  }
}
