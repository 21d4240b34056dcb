/** What a live table offers besides moves: its menu, hints, the pace, pausing and resigning. */

/** @import { Table } from "./table.js" */
/** @import { View } from "./types" */
import { find, write } from "../../site/dom.js";
import { isolate, t } from "../../site/i18n.js";
import { recall, remember } from "../../site/stored.js";
import { sitting } from "../sitting.js";
import { banner, openSheet, tell } from "./page.js";
import { config, hasEnded, signed } from "./words.js";

const HINT_MS = 10_000;
const CARDS_ONLY_MS = 6 * 3600_000; // An evening. On another day there may be no television.
const { send } = sitting;

export class Controls {
  /** @type {Map<number, Element | null>} The controls whose requests the server has yet to deal with. */
  #unanswered = new Map();
  #hint = document.querySelector("#hint");
  #hintTimer = 0;
  #hasShownStakes = false;
  #hasSentPace = false;

  /**
   * @param {Table} table
   * @param {AbortSignal} signal
   */
  constructor(table, signal) {
    this.table = table;
    this.#listenToControls();
    if (document.querySelector("[data-cards-only]")) table.chooser.draw();
    signal.addEventListener("abort", () => clearTimeout(this.#hintTimer));
  }

  /** @param {View} view */
  show(view) {
    if (!view.moves.length) this.stopWaitingForHint();
    showControls(view);
    const stakes = stakesWords(view);
    write(find("#stakes"), stakes.join(" ").trim());
    if (!this.#hasShownStakes && stakes.some(Boolean) && !view.seats[view.seat ?? 0]?.took_hint) {
      this.#hasShownStakes = true;
      banner(stakes[0] || stakes[1], 4000);
    }
    if (view.pace && !this.#hasSentPace) this.#sendPace(view);
  }

  disconnected() {
    // Nothing is sent again, since the table may have moved on by then.
    if (this.#unanswered.size) tell(t("The connection dropped, so your last tap may not have been done."));
    for (const ref of this.#unanswered.keys()) this.answered(ref);
  }

  #listenToControls() {
    const [root, { table }] = [find("#table"), this];
    for (const control of root.querySelectorAll("[data-sends]")) {
      control.addEventListener("click", () =>
        this.request(JSON.parse(control.getAttribute("data-sends") ?? ""), control),
      );
    }
    const mustAgree = () => config().policy.solo && !table.latest?.seats[0]?.took_hint;
    this.#hint?.addEventListener("click", () => (mustAgree() ? openSheet("unrating") : this.#askForHint()));
    root.querySelector("#unrate")?.addEventListener("click", () => this.#askForHint());
    for (const choice of root.querySelectorAll("input")) {
      if (choice.name === "pace") {
        choice.checked = choice.value === recall("pace", "normal");
        choice.addEventListener("change", () => {
          remember("pace", choice.value);
          this.request({ type: "pace", pace: choice.value }, null);
        });
      } else if (choice.id === "cards-only") {
        choice.checked = root.toggleAttribute("data-cards-only", Date.now() < recall("cards-only-until", 0));
        choice.addEventListener("change", () => {
          remember("cards-only-until", choice.checked ? Date.now() + CARDS_ONLY_MS : 0);
          root.toggleAttribute("data-cards-only", choice.checked);
          table.chooser.draw();
        });
      }
    }
  }

  /** @param {View} view The pace that this browser remembers is brought to each new table. */
  #sendPace(view) {
    const pace = document.querySelector("[name=pace]:checked")?.getAttribute("value");
    const isSettled = !pace || pace === view.pace || view.seat === null || hasEnded(view);
    this.#hasSentPace = isSettled || send({ type: "pace", pace });
  }

  /**
   * The server takes a socket's messages in order, so the answer to a ping says that the one before it was handled.
   * @param {object} message
   * @param {Element | null} control It is busy until then.
   */
  request(message, control) {
    const ref = Math.max(0, ...this.#unanswered.keys()) + 1;
    if (control?.hasAttribute("aria-busy")) return false;
    if (!(send(message) && send({ type: "ping", ref }))) {
      tell(t("That was not done: there is no connection just now."));
      return false;
    }
    this.#unanswered.set(ref, control);
    control?.setAttribute("aria-busy", "true");
    return true;
  }

  /** @param {number} ref */
  answered(ref) {
    this.#unanswered.get(ref)?.removeAttribute("aria-busy");
    this.#unanswered.delete(ref);
  }

  /** A worker thinks of it, so the answer comes well after the request was taken. */
  #askForHint() {
    const asking = { type: "hint", version: this.table.shown?.version, unrated: config().policy.solo };
    if (this.#hint?.hasAttribute("aria-busy") || !this.request(asking, null)) return;
    this.#hint?.setAttribute("aria-busy", "true");
    this.#hintTimer = setTimeout(() => {
      this.stopWaitingForHint();
      tell(t("The hint did not come. Try again."));
    }, HINT_MS);
  }

  stopWaitingForHint() {
    clearTimeout(this.#hintTimer);
    this.#hint?.removeAttribute("aria-busy");
  }
}

/** @param {View} view The menu offers only what this table allows just now. */
function showControls(view) {
  const { seat, seats, status } = view;
  const [own, partner] = seat === null ? [] : [seats[seat], seats[(seat + 2) % 4]];
  const playing = status === "playing";
  const canResign = playing && own && !own.abandoned;
  const canAsk = partner && !partner.bot && !partner.abandoned && !partner.offers_resignation;
  const shown = {
    "#paused": view.paused,
    "[data-if-guests-type]": view.guests_may_type,
    "#chat-sign-in": !(own && view.guests_may_type),
    "#pause": playing && own && seat === view.host && !view.paused && !config().policy.strict_attendance,
    "#pace": own && view.pace && !hasEnded(view),
    "#leave": !hasEnded(view) && !own?.abandoned,
    "#go-home": !own || hasEnded(view) || own.abandoned,
    "#leave-note": status !== "waiting",
    "#resign-opener": canResign,
    "#resign-asking": canAsk,
    "#resign-alone": canAsk,
    "#resign-now": !canAsk,
    "#own-offer": canResign && own.offers_resignation,
    "#partner-offer": canResign && partner?.offers_resignation,
  };
  for (const [part, wanted] of Object.entries(shown)) document.querySelector(part)?.toggleAttribute("hidden", !wanted);
  find("#table").toggleAttribute("data-paused", Boolean(view.paused));
  const isAlone = seats.every((occupant) => occupant === own || !occupant?.player);
  const waits = playing && (isAlone || !view.clock);
  const meanwhile = document.querySelector("#meanwhile");
  if (meanwhile) write(meanwhile, waits ? t("The game waits for you.") : t("A bot plays for you meanwhile."));
}

/** @param {View} view Gives what is at stake, and why it is not more. */
function stakesWords(view) {
  const own = view.seat === null ? null : view.seats[view.seat];
  if (own?.took_hint) return ["", t("With a hint, a win counts for nothing. A loss still counts.")];
  if (!own?.rating || hasEnded(view)) return [];
  const { win, loss, damped } = own.rating;
  if (!(win || loss)) return [];
  return [
    t("Win: %(win)s · Lose: %(loss)s", { win: isolate(signed(win)), loss: isolate(signed(-Math.abs(loss))) }),
    damped ? t("You have met lately, so less is at stake.") : "",
  ];
}
