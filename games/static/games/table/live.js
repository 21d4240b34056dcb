/** A live table: the sitting's socket on one side, and the table, the chat and the result on the other. */

/** @import { GameEvent, OwnTurn, Prompt, TableState, View } from "./types" */
import { reloadPage } from "../../site/connection.js";
import { find, whenShown, write } from "../../site/dom.js";
import { isolate, t, tn } from "../../site/i18n.js";
import { sitting } from "../sitting.js";
import { openSheet, play, showTrouble, tell } from "./page.js";
import { announce, showClock, URGENT_SECONDS } from "./parts.js";
import { witness } from "./seed.js";
import { Table } from "./table.js";
import { config, hasEnded, isDuel, outcomeWords, rankMark } from "./words.js";

const SENDING_MS = 400; // A move that is taken sooner than this needs no word.
const OVERDUE_MS = 10_000;
const { send } = sitting;

class LiveTable {
  #title = document.title;
  #online = false;
  #trouble = "";
  #fresh = true; // No view has come on this connection yet.
  #dueAt = Infinity;
  #clockEndsAt = 0;
  #called = { version: -1, second: 0 };
  #tapped = { version: -1, at: 0 }; // The latest move that was made here.
  #toldUpTo = -1; // The player knows of every turn that was made for them, up to this version.
  /** @type {{version: number, log: GameEvent[]} | null} The log as of a view that is still to be shown. */
  #missed = null;
  /** @type {import("./controls.js").Controls | undefined} */
  #controls;
  /** @type {import("./company.js").Company | undefined} */
  #company;

  /**
   * @param {HTMLElement} root
   * @param {AbortSignal} signal
   */
  constructor(root, signal) {
    this.root = root;
    this.signal = signal;
    const { policy } = config();
    /** @type {Table} */
    this.table = new Table(
      {
        onMove: (version, move) => {
          this.#tapped = { version, at: performance.now() };
          send({ type: "play", version, move: move.id });
          tell("");
        },
        onShown: (view) => signal.aborted || this.#onShown(view),
        prompt: (view) => this.#prompt(view),
        lookAhead: () => send({ type: "preview" }),
        // Where a prompt move would say something of a hand, one that was set takes as long as a choice does.
        planWait: () => (policy.rated || policy.forces_only_last_card ? 1500 + 2500 * Math.random() : 300),
      },
      signal,
    );
    // A move needs none of these, so they come after the table.
    this.extras = Promise.all([
      import("./controls.js"),
      import("./company.js"),
      import("./result.js"),
      import("../../site/awake.js"),
    ]).then(
      ([{ Controls }, { Company }, { Result }, { stayAwake }]) => {
        if (signal.aborted) return null;
        const controls = new Controls(this.table, signal);
        const company = new Company(this.table.board, (message, control) => controls.request(message, control), signal);
        [this.#controls, this.#company] = [controls, company];
        find("#unloaded").remove();
        return { controls, company, result: new Result(company), stayAwake };
      },
      () => null, // The game can be played all the same, and the page says that it has not finished loading.
    );
    const ticking = setInterval(() => this.#tick(), 250);
    signal.addEventListener("abort", () => clearInterval(ticking));
    // A phone's clocks stand still while it sleeps, so the time that is left must be asked for again.
    document.addEventListener("visibilitychange", () => document.hidden || send({ type: "sync" }), { signal });
    sitting.listen(this, signal);
  }

  /**
   * @param {boolean} online
   * @param {string} why
   */
  onStatus(online, why) {
    if (this.#online && !online) {
      this.#controls?.disconnected();
      this.#company?.chat.disconnected();
    }
    [this.#fresh, this.#online, this.#dueAt] = [true, online, Infinity];
    this.#trouble = online ? "" : why || t("Reconnecting…");
    if (online && this.table.shown) this.table.chooser.foresee(null);
    this.#tick();
  }

  /** @param {string} words */
  onTrouble(words) {
    tell(words);
    if (find("#result").hasAttribute("open")) write(find("#rematch-note"), words);
  }

  /** @param {any} message */
  onMessage(message) {
    const { table } = this;
    switch (message.type) {
      case "view":
        return this.#onView(message);
      case "table":
        this.#setTimes(message);
        return table.update(message);
      case "preview":
        return table.chooser.foresee(message);
      case "hint":
        this.#controls?.stopWaitingForHint();
        return table.chooser.suggest(message.version, message.move);
      case "pong":
        return this.#controls?.answered(message.ref);
      case "error":
        return this.#onRefusal(message);
      case "history":
        // The site has been upgraded since this page was loaded.
        if (!new URL(import.meta.url).pathname.startsWith(message.release)) return reloadPage();
        if (message.commitment && table.latest && !hasEnded(table.latest)) {
          witness(sitting.code, message.commitment, table.latest.seat);
        }
        this.#tellOfLostTurns(message.own, message.version);
        this.#missed = message;
        this.#catchUp();
    }
    this.extras.then((extras) => this.signal.aborted || extras?.company.hear(message));
  }

  /** @param {View} view */
  #onView(view) {
    const { latest, pending } = this.table;
    // The menu and the result were made for one seat. And where no card was dealt, there is no result.
    const wasNeverDealt = view.status === "abandoned" && !view.fire.length && !view.hand_sizes.some(Boolean);
    if (wasNeverDealt || String(view.seat ?? "") !== this.root.dataset.ownSeat) {
      sitting.follow(location.href, `${view.revision}`);
    }
    const gap = view.version > (latest?.version ?? -2) + 1;
    // Neither tapped here nor an only move, so the history must say who made it.
    const [last] = view.events;
    const wasOurTurn = last?.type === "move" && last.seat === view.seat && latest?.moves.length !== 1;
    const wasMadeForUs = wasOurTurn && !(last.card === pending?.move.card && last.board === pending.move.board);
    this.#setTimes(view);
    // A move made as the line went dead is sent again. If it did arrive, its version has passed and nothing happens.
    if (this.#fresh && pending?.version === view.version)
      send({ type: "play", version: view.version, move: pending.move.id });
    this.table.push(view);
    if (this.#fresh || gap || wasMadeForUs) send({ type: "history" });
    this.#fresh = false;
  }

  /** @param {TableState} state Taken as a message arrives, so that the clock is right however long it takes to show. */
  #setTimes({ clock, due_in }) {
    this.#clockEndsAt = performance.now() + (clock?.left ?? 0) * 1000;
    this.#dueAt = performance.now() + (due_in ?? Infinity) * 1000;
  }

  get #secondsLeft() {
    return Math.max(0, (this.#clockEndsAt - performance.now()) / 1000);
  }

  /**
   * @param {OwnTurn[]} turns
   * @param {number} version
   */
  #tellOfLostTurns(turns, version) {
    const since = turns.filter((turn) => turn.version > this.#toldUpTo);
    const lost = since.filter((turn) => turn.by === "clock" || turn.by === "stand_in");
    const last = lost[lost.length - 1];
    this.#toldUpTo = version;
    if (!last || since.some((turn) => turn.version > last.version && turn.by === "player")) return;
    const card = isolate(rankMark(`${last.rank}S`));
    if (lost.some((turn) => turn.version === this.#tapped.version + 1)) {
      tell(t("Your move did not arrive in time, so a bot played for you: %(card)s.", { card }));
    } else if (last.by === "clock") {
      tell(t("Your time ran out, so a bot played for you: %(card)s.", { card }));
    } else if (!this.table.latest?.seats[Number(this.root.dataset.ownSeat)]?.held) {
      tell(t("A bot played for you while you were away."));
    }
  }

  /** @param {{code: string, message: string}} refusal */
  #onRefusal({ code, message }) {
    if (code.startsWith("voice")) return;
    if (code === "stale") return send({ type: "sync" }); // The view that overtook our move puts the table right.
    if (!this.table.pending && this.#company?.chat.waiting) return this.#company.chat.refused(message);
    this.#controls?.stopWaitingForHint();
    this.table.rollBack();
    tell(message);
  }

  // What is shown besides the game

  /** @param {View} view */
  #onShown(view) {
    this.#catchUp();
    this.#tick();
    this.extras.then((extras) => {
      if (this.signal.aborted) return;
      extras?.stayAwake(!hasEnded(view) && !view.paused);
      extras?.controls.show(view);
      extras?.company.show(view);
      if (hasEnded(view)) extras?.result.show(view);
    });
  }

  #catchUp() {
    const [view, missed] = [this.table.shown, this.#missed];
    if (!missed || !view || view.version < missed.version) return;
    if (view.version === missed.version && view.status === "playing") this.table.recall(missed.log);
    this.#missed = null;
  }

  #tick() {
    const { shown: view, latest, pending, chooser, board } = this.table;
    const isOverdue = performance.now() > this.#dueAt + OVERDUE_MS;
    showTrouble(
      this.#trouble || (isOverdue ? t("The site is slow just now. Stay on this page: the game will go on.") : ""),
    );
    if (!view) return;
    this.#callAttention(pending || view !== latest ? null : view);
    if (view.status === "waiting" || view.status === "starting") chooser.draw();
    // Our move is drawn at once, but until the server has it, it is only a wish.
    const isLate = !this.#online || performance.now() - this.#tapped.at > SENDING_MS;
    const unsent = isLate && view === latest ? pending?.move : undefined;
    for (const { colour, cell, element } of board.pieces) {
      element.classList.toggle("unsent", Boolean(unsent?.legs.some((leg) => leg.colour === colour && leg.to === cell)));
    }
    if (unsent && this.#online) chooser.say({ text: t("Sending your move…") });
    else if (unsent) chooser.say({ text: t("Not played yet: waiting for a connection."), warning: true });
  }

  /** @param {View | null} view One that waits for a move. The clock, a chime, a buzz and the tab's title say so. */
  #callAttention(view) {
    const isTimed = showClock(view, this.#secondsLeft);
    const second = Math.ceil(this.#secondsLeft);
    // A forced move plays itself, as does one that was set, and they call nobody.
    const isChoosing =
      view && view.moves.length > 1 && !(view.seats[view.turn ?? 0]?.held || view.paused || this.table.chooser.plan);
    const title = isChoosing ? `● ${t("Your turn!")} · ${this.#title}` : this.#title;
    if (document.title !== title) document.title = title;
    if (!isChoosing) return;
    if (this.#called.version !== view.version) {
      play("turn");
      buzz([60]);
    } else if (isTimed && second > 0 && second <= URGENT_SECONDS && second !== this.#called.second) {
      if (this.#called.second > URGENT_SECONDS) {
        announce(t("Five seconds left!"));
        buzz([80, 60, 80]);
      }
      play("tick");
    }
    this.#called = { version: view.version, second };
  }

  /**
   * What the prompt says when the table is not simply waiting for a move.
   * @param {View} view
   * @returns {Prompt | undefined}
   */
  #prompt(view) {
    /** @type {(label: string, message: object) => Prompt["actions"]} */
    const sends = (label, message) => [{ label, run: (button) => this.#controls?.request(message, button) }];
    if (hasEnded(view)) {
      return { text: outcomeWords(view), actions: [{ label: t("The result"), run: () => openSheet("result") }] };
    }
    if (view.status !== "playing") return { text: startingWords(view, Math.ceil(this.#secondsLeft)) };
    if (view.paused) {
      const text = t("The game is paused.");
      if (!config().policy.has_host) return { text };
      if (view.seat === null || view.seat !== view.host) return { text: t("The host has paused the game.") };
      return { text, actions: sends(t("Resume"), { type: "pause", paused: false }) };
    }
    const own = view.seat === null ? null : view.seats[view.seat];
    if (own?.abandoned) return { text: t("You have left this match. A bot is finishing it."), warning: true };
    if (own?.held) {
      return { text: t("A bot is playing for you."), actions: sends(t("I’m back"), { type: "return" }), warning: true };
    }
    const room = document.getElementById("room-link");
    if (room && view.seat === null && !config().policy.strict_attendance && view.seats.some((each) => each?.bot)) {
      return { text: t("You are watching."), actions: [{ label: t("Take a bot’s seat"), run: () => room.click() }] };
    }
  }
}

/** @param {number[]} pattern */
function buzz(pattern) {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(pattern);
}

/**
 * @param {View} view
 * @param {number} seconds
 */
function startingWords({ status }, seconds) {
  if (seconds && status === "waiting" && isDuel()) {
    return tn(
      "Waiting for an opponent. A bot joins in %(count)s second.",
      "Waiting for an opponent. A bot joins in %(count)s seconds.",
      seconds,
    );
  }
  if (seconds && status === "waiting") {
    return tn(
      "Waiting for players. Bots join in %(count)s second.",
      "Waiting for players. Bots join in %(count)s seconds.",
      seconds,
    );
  }
  const left = seconds < 60 ? seconds : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  if (seconds && config().policy.all_must_arrive)
    return t("Waiting for everyone to connect: %(seconds)s", { seconds: left });
  return t("Dealing…");
}

whenShown("#table[data-sitting]", (root, signal) => new LiveTable(root, signal));
