/** A live table: the sitting's socket on one side, and the table, the chat and the result on the other. */

/** @import { GameEvent, OwnTurn, Prompt, TableState, View } from "./types" */
import { reloadPage } from "../../site/connection.js";
import { find, whenShown, write } from "../../site/dom.js";
import { isolate, t, tn } from "../../site/i18n.js";
import { recall, remember } from "../../site/stored.js";
import { sitting } from "../sitting.js";
import { banner, openSheet, play, showTrouble, tell } from "./page.js";
import { witness } from "./seed.js";
import { announce, showClock, URGENT_SECONDS } from "./stage.js";
import { Table } from "./table.js";
import { config, hasEnded, isDuel, outcomeWords, rankMark, signed } from "./words.js";

const SENDING_MS = 400; // A move that is taken sooner than this needs no word.
const OVERDUE_MS = 10_000;
const HINT_MS = 10_000;
const CARDS_ONLY_MS = 6 * 3600_000; // An evening. On another day there may be no television.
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
  /** @type {Map<number, Element | null>} The controls whose requests the server has yet to deal with. */
  #unanswered = new Map();
  #hint = document.querySelector("#hint");
  #hintTimer = 0;
  #hasShownStakes = false;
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
    this.extras = Promise.all([import("./company.js"), import("./result.js"), import("../../site/awake.js")]).then(
      ([{ Company }, { Result }, { stayAwake }]) => {
        if (signal.aborted) return null;
        this.#company = new Company(this.table.board, (message, control) => this.#request(message, control), signal);
        find("#unloaded").remove();
        return { company: this.#company, result: new Result(this.#company), stayAwake };
      },
      () => null, // The game can be played all the same, and the page says that it has not finished loading.
    );
    this.#listenToControls();
    const ticking = setInterval(() => this.#tick(), 250);
    signal.addEventListener("abort", () => {
      clearInterval(ticking);
      clearTimeout(this.#hintTimer);
    });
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
      // Nothing is sent again, since the table may have moved on by then.
      if (this.#unanswered.size) tell(t("The connection dropped, so your last tap may not have been done."));
      for (const ref of this.#unanswered.keys()) this.#answered(ref);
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
        this.#stopWaitingForHint();
        return table.chooser.suggest(message.version, message.move);
      case "pong":
        return this.#answered(message.ref);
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
    if (this.#fresh && view.pace) this.#sendPace(view);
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
    this.#stopWaitingForHint();
    this.table.rollBack();
    tell(message);
  }

  // What is asked of the server besides a move

  #listenToControls() {
    const { root, table } = this;
    for (const control of root.querySelectorAll("[data-sends]")) {
      control.addEventListener("click", () =>
        this.#request(JSON.parse(control.getAttribute("data-sends") ?? ""), control),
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
          this.#request({ type: "pace", pace: choice.value }, null);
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
    const pace = this.root.querySelector("[name=pace]:checked")?.getAttribute("value");
    if (pace && pace !== view.pace && view.seat !== null && !hasEnded(view)) send({ type: "pace", pace });
  }

  /**
   * The server takes a socket's messages in order, so the answer to a ping says that the one before it was handled.
   * @param {object} message
   * @param {Element | null} control It is busy until then.
   */
  #request(message, control) {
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
  #answered(ref) {
    this.#unanswered.get(ref)?.removeAttribute("aria-busy");
    this.#unanswered.delete(ref);
  }

  /** A worker thinks of it, so the answer comes well after the request was taken. */
  #askForHint() {
    const asking = { type: "hint", version: this.table.shown?.version, unrated: config().policy.solo };
    if (this.#hint?.hasAttribute("aria-busy") || !this.#request(asking, null)) return;
    this.#hint?.setAttribute("aria-busy", "true");
    this.#hintTimer = setTimeout(() => {
      this.#stopWaitingForHint();
      tell(t("The hint did not come. Try again."));
    }, HINT_MS);
  }

  #stopWaitingForHint() {
    clearTimeout(this.#hintTimer);
    this.#hint?.removeAttribute("aria-busy");
  }

  // What is shown besides the game

  /** @param {View} view */
  #onShown(view) {
    if (!view.moves.length) this.#stopWaitingForHint();
    showControls(view);
    const stakes = stakesWords(view);
    write(find("#stakes"), stakes.join(" ").trim());
    if (!this.#hasShownStakes && stakes.some(Boolean) && !view.seats[view.seat ?? 0]?.took_hint) {
      this.#hasShownStakes = true;
      banner(stakes[0] || stakes[1], 4000);
    }
    this.#catchUp();
    this.#tick();
    this.extras.then((extras) => {
      if (this.signal.aborted) return;
      extras?.stayAwake(!hasEnded(view) && !view.paused);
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
    const sends = (label, message) => [{ label, run: (button) => this.#request(message, button) }];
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
