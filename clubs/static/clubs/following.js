/** The socket of a club's night or of a tournament: docs/protocol.md describes its messages. */

import { connect } from "../site/connection.js";

/**
 * @param {string} page The path of the night's or the tournament's page.
 * @param {(path: string | null) => void} onCall Told where this player is wanted, whenever that may have changed.
 * @param {() => void} [onChange]
 */
export function follow(page, onCall, onChange) {
  /** @param {{type: string, table?: string | null, board?: number | null}} message */
  function onMessage({ type, table, board }) {
    if (table !== undefined) onCall(table ? `/t/${table}/` : board ? page : null);
    if (type === "changed") onChange?.();
  }
  const [, app, code] = page.split("/");
  const pace = { explains: false, pingMs: 15_000, retryMs: [1000, 2000, 5000] };
  connect(`/ws/${app}/${code}/`, { onMessage, onStatus() {} }, pace);
}
