/** The details under the verdict: each check, the hands that were found right, and the numbers behind them. */

/** @import { Receipt } from "../table/seed.js" */
/** @import { State } from "./judging.js" */
/** @import { Deal, MatchRecord, Report } from "./types" */
import { find, html, svg } from "../../site/dom.js";
import { isolate, t, tn } from "../../site/i18n.js";
import { cardFace, cardName } from "../table/words.js";

const LONGEST_NAME = 40;
const MOST_DEALS = 300;

/**
 * @param {MatchRecord} record
 * @param {Report} report
 * @param {Receipt | undefined} receipt
 * @param {Record<string, State>} checks
 */
export function showFindings(record, report, receipt, checks) {
  const labels = { good: t("Passed"), bad: t("Failed"), doubt: t("Failed"), skipped: t("Not checked") };
  const notes = notesOn(record, report, receipt, checks);
  for (const [name, state] of Object.entries(checks)) {
    const row = find(`[data-check="${name}"]`);
    row.dataset.state = state;
    find("i", row).ariaLabel = labels[state];
    find("small", row).textContent = notes[name] || (state === "skipped" ? labels.skipped : "");
  }
  const deals = record.events.filter((event) => event.type === "deal").slice(0, Math.min(report.deals, MOST_DEALS));
  find("#deals").replaceChildren(...deals.map((deal, index) => dealItem(record, deal, index + 1)));
  find("#dealt").hidden = !deals.length;
  find("#evidence").replaceChildren(...evidence(record, receipt));
}

/**
 * @param {MatchRecord} record
 * @param {Report} report
 * @param {Receipt | undefined} receipt
 * @param {Record<string, State>} checks
 * @returns {Record<string, string | false>}
 */
function notesOn(record, report, receipt, checks) {
  const unknown = !receipt && t("This browser was not there, or has forgotten it.");
  const own = { witness: unknown, seed: unknown || (checks.seed === "skipped" && t("This browser sent no seed.")) };
  if (report.fault) {
    const failed = Object.keys(checks).find((name) => checks[name] === "bad" && !(name in own));
    return { ...own, [String(failed)]: faultWords(record, report) };
  }
  const cards = tn("%(count)s card", "%(count)s cards", report.cards);
  const strikes = report.strikes && tn("%(count)s random strike", "%(count)s random strikes", report.strikes);
  return {
    ...own,
    deals: tn("%(count)s deal", "%(count)s deals", report.deals),
    cards: strikes ? `${cards} · ${strikes}` : cards,
  };
}

/**
 * @param {MatchRecord} record
 * @param {Report} report
 */
function faultWords(record, { fault, events, deals }) {
  if (!fault) return "";
  const [expected, found] = [fault.expected, fault.found].map((card) => (card ? cardName(card) : t("no card")));
  const deal = record.events[events]?.type === "deal" ? deals + 1 : Math.max(deals, 1);
  const values = { deal, expected, found, name: isolate(nameOf(record, fault.seat ?? 0)) };
  /** @type {Record<string, string>} */
  const words = {
    seed: t("%(name)s is a bot, and a bot may add no seed.", values),
    dealer: t("In deal %(deal)s, the dealer should be %(name)s.", values),
    hand: t("In deal %(deal)s, the shuffle gives %(name)s: %(expected)s. The record has: %(found)s.", values),
    card: t("In deal %(deal)s, this does not fit the hand of %(name)s: %(found)s.", values),
    strike: t("In deal %(deal)s, the random strike takes: %(expected)s. The record has: %(found)s.", values),
    order: t("In deal %(deal)s, something was added, removed or moved.", values),
    ending: t("The moves do not end with the record’s result."),
    checksum: t("A card that was played has been exchanged for another of the same hand."),
  };
  return words[fault.code] ?? "";
}

/**
 * @param {MatchRecord} record
 * @param {number} seat
 */
function nameOf(record, seat) {
  const name = record.seats?.[seat]?.name;
  return name && typeof name === "string" ? name.slice(0, LONGEST_NAME) : t("Seat %(number)s", { number: seat + 1 });
}

/**
 * @param {MatchRecord} record
 * @param {Deal} deal
 * @param {number} number
 */
function dealItem(record, { hands }, number) {
  const rows = hands.map((hand, seat) => {
    const marble = svg(
      "svg",
      { viewBox: "-24 -24 48 48", "aria-hidden": "true" },
      svg("use", { href: `#marble-${seat}` }),
    );
    const cards = html("span", { dir: "ltr" }, ...hand.map((card) => cardFace(card)));
    return html("p", {}, marble, html("bdi", {}, nameOf(record, seat)), cards);
  });
  return html("li", {}, html("h3", {}, t("Deal %(number)s", { number })), ...rows);
}

/**
 * @param {MatchRecord} record
 * @param {Receipt | undefined} receipt
 */
function evidence(record, receipt) {
  const { commitment, secret, seeds, terms } = record.shuffle;
  const rows = [
    [t("The commitment"), commitment],
    [t("The commitment that this browser kept"), receipt?.digest],
    [t("The secret"), secret],
    ...seeds.map((seed, seat) => [t("The seed of %(name)s", { name: isolate(nameOf(record, seat)) }), seed]),
    [t("The seed that this browser sent"), receipt?.seed],
    [t("The terms"), terms],
  ];
  return rows.flatMap(([label, value]) =>
    value ? [html("dt", {}, String(label)), html("dd", { dir: "ltr" }, value)] : [],
  );
}
