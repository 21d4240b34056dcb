/** This browser's share in the shuffles, and its own copy of what the server promised before it had that share. */

/** @import { Commitment } from "./types" */
import { recall, remember } from "../../site/stored.js";

/** @typedef {Commitment & {code: string, seat: number | null, seed: string | null}} Receipt */

const KEPT = 50;

/** @returns {Receipt[]} */
const receipts = () => recall("receipts", []);

/**
 * What this browser saw at a table before the deal.
 * @param {string} code
 */
export const receiptFor = (code) => receipts().find((receipt) => receipt.code === code);

/**
 * The seed to send. A server that has changed its promise gets none, and the first promise is kept as evidence.
 * @param {string} code
 * @param {Commitment} commitment
 * @param {number} seat
 */
export function seedFor(code, commitment, seat) {
  const known = receiptFor(code);
  if (known && known.digest !== commitment.digest) return null;
  if (known?.seed) return known.seed;
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const seed = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  keep({ code, ...commitment, seat, seed });
  return seed;
}

/**
 * For a page that came too late to add a seed.
 * @param {string} code
 * @param {Commitment} commitment
 * @param {number | null} seat
 */
export function witness(code, commitment, seat) {
  if (!receiptFor(code)) keep({ code, ...commitment, seat, seed: null });
}

/** @param {Receipt} receipt */
function keep(receipt) {
  remember("receipts", [...receipts().filter(({ code }) => code !== receipt.code), receipt].slice(-KEPT));
}
