/** What a report and this browser's own receipt come to: one outcome, and the state of each check. */

/** @import { Receipt } from "../table/seed.js" */
/** @import { MatchRecord, Report } from "./types" */

/** @typedef {"good" | "bad" | "doubt" | "skipped"} State */

/** @type {Record<string, [check: string, outcome: string]>} */
const FAULTS = {
  commitment: ["commitment", "promise"],
  terms: ["terms", "promise"],
  seed: ["terms", "promise"],
  dealer: ["deals", "course"],
  hand: ["deals", "card"],
  card: ["cards", "card"],
  strike: ["cards", "card"],
  checksum: ["cards", "card"],
  order: ["cards", "course"],
  ending: ["cards", "course"],
};

/**
 * @param {MatchRecord} record
 * @param {Report} report
 * @param {Receipt | undefined} receipt
 * @returns {{outcome: string, tone: State, checks: Record<string, State>}}
 */
export function judge(record, report, receipt) {
  const own = ownChecks(record, receipt);
  const [failed, outcome] = report.fault ? FAULTS[report.fault.code] : [];
  // Deals and plays are followed together, so a fault in either leaves the other unfinished.
  const passed = { commitment: failed !== "commitment", terms: outcome !== "promise", deals: !failed, cards: !failed };
  /** @type {Record<string, State>} */
  const checks = { ...own };
  for (const [name, isGood] of Object.entries(passed)) checks[name] = isGood ? "good" : "skipped";
  if (failed && outcome) return { outcome, tone: "bad", checks: { ...checks, [failed]: "bad" } };
  if (own.witness === "bad") return { outcome: "changed", tone: "bad", checks };
  if (own.seed === "doubt") return { outcome: "left_out", tone: "doubt", checks };
  return { outcome: own.seed === "good" ? "proved" : receipt ? "unseeded" : "absent", tone: "good", checks };
}

/**
 * @param {MatchRecord} record
 * @param {Receipt | undefined} receipt
 * @returns {{witness: State, seed: State}}
 */
function ownChecks({ shuffle }, receipt) {
  if (!receipt) return { witness: "skipped", seed: "skipped" };
  const witness = receipt.digest === shuffle.commitment && receipt.terms === shuffle.terms ? "good" : "bad";
  if (!receipt.seed || receipt.seat === null) return { witness, seed: "skipped" };
  return { witness, seed: shuffle.seeds[receipt.seat] === receipt.seed ? "good" : "doubt" };
}
