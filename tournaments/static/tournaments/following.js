/** A tournament's socket: docs/protocol.md describes its messages. */

import { connect } from "../site/connection.js";

/**
 * @param {string} code
 * @param {(table: string | null) => void} onTable Told where this player is wanted, whenever that may have changed.
 * @param {() => void} [onChange]
 */
export function follow(code, onTable, onChange) {
  /** @param {{type: string, table?: string | null}} message */
  function onMessage({ type, table }) {
    if (table !== undefined) onTable(table && `/t/${table}/`);
    if (type === "changed") onChange?.();
  }
  const pace = { explains: false, pingMs: 15_000, retryMs: [1000, 2000, 5000] };
  connect(`/ws/tournaments/${code}/`, { onMessage, onStatus() {} }, pace);
}
