// The shapes of docs/protocol.md, and of the settings that the page gives its scripts.

/** "0" to "75", "S1" to "S4", or "home". */
export type Cell = string;
/** One place on the board: a track cell as it is, or a colour's own cell, such as "S2@1" or "home@3". */
export type Spot = string;
export type Point = [number, number];
export type Names = Record<string, string>;

export interface Marble {
  colour: number;
  cell: Cell;
}
export interface Leg {
  colour: number;
  from: Cell;
  to: Cell;
  path: Cell[];
  kills: Marble[];
}
export type Kind = "field" | "forward" | "back" | "swap" | "split" | "sweep" | "push" | "strike" | "burn";
export interface Play {
  card: string;
  kind: Kind;
  legs: Leg[];
}
export interface Move extends Play {
  id: number;
  board: string;
  /** Other orders in which a split's legs may be made, as indexes into `legs`. */
  orders?: number[][];
}

export interface MoveEvent extends Play {
  type: "move";
  seat: number;
  board?: string;
}
export interface DealEvent {
  type: "deal";
  dealer: number;
  shuffled: boolean;
  size: number;
  hands: string[][];
  board: string;
}
export interface FoldEvent {
  type: "fold";
  seat: number;
  cards: string[];
}
export interface RoundEvent {
  type: "round";
  team: number;
  score: number[];
}
export type GameEvent = MoveEvent | DealEvent | FoldEvent | RoundEvent;

export interface Rating {
  rating: number;
  provisional: boolean;
  win: number;
  loss: number;
  damped?: boolean;
  change?: number;
  taken_back?: "voided" | "refunded";
  unearned?: boolean;
}
export interface Commitment {
  terms: string;
  digest: string;
}

/** Somebody at the table or watching it. */
export interface Person {
  player: number | null;
  seat: number | null;
  name: Names;
  avatar?: string | null;
  profile?: string | null;
  rating?: Rating | null;
}

export interface Occupant extends Omit<Person, "seat"> {
  abandoned?: "no_show" | "away" | "idle" | "resigned" | null;
  offers_resignation?: boolean;
  took_hint?: boolean;
  has_walkover?: boolean;
  bot: boolean;
  held: boolean;
  away: boolean;
}

/** The fields of `games.policy.TablePolicy` that scripts ask for. */
export interface Policy {
  has_host: boolean;
  all_must_arrive: boolean;
  solo: boolean;
  rated: boolean;
  strict_attendance: boolean;
  forces_only_last_card: boolean;
}

/** What everyone may know about the table. It can change while the version stays the same. */
export interface TableState {
  version: number;
  revision: number;
  status: "waiting" | "starting" | "playing" | "finished" | "abandoned" | "void";
  kind?: "public" | "bots" | "private" | "ranked" | "solo" | "club" | "tournament" | "public_cup";
  voice?: boolean;
  guests_may_type?: boolean;
  host?: number | null;
  paused?: boolean;
  resigned?: boolean;
  commitment?: Commitment | null;
  seats: (Occupant | null)[];
  clock: { left: number; total: number } | null;
  rematch: number[];
  /** Seconds until the server must act unasked. */
  due_in?: number | null;
  /** As chosen by the one person at a table of bots. */
  pace?: "slow" | "normal" | "quick" | null;
  /** The bots' pause just now, as a share of the usual. */
  tempo?: number;
}

export interface View extends TableState {
  seat: number | null;
  turn: number | null;
  board: string;
  hand: string[];
  hand_sizes: number[];
  winner: number | null;
  score: number[];
  dealer: number;
  struck: boolean;
  fire: string[];
  colours: number[];
  walls: Cell[][];
  protected: Cell[];
  events: GameEvent[];
  moves: Move[];
  dead: Record<string, string>;
  /** The ranks whose colour matters. */
  coloured?: string[];
  /** Even an only move is made in full, as in a lesson. */
  practice?: boolean;
}

/** The moves that a seat would have, were it its turn. */
export interface Preview {
  version: number;
  moves: Move[];
  dead: Record<string, string>;
}

export interface ChatLine extends Person {
  id: number;
  phrase: string;
  text: string;
}

/** One of this seat's latest turns, and who chose its move. */
export interface OwnTurn {
  version: number;
  by: "player" | "bot" | "stand_in" | "clock" | "forced";
  rank: string;
}

export interface Lesson {
  title: string;
  task: string;
  praise: string;
  view: View;
  outcomes: { right: boolean; view: View }[];
}

/** Where the holes are, from `games.layout`. */
export interface Layout {
  track: Point[];
  sides: { safe: Point[]; home: Point[] }[];
}

export interface BoardOptions {
  layout: Layout;
  bottom?: number;
  /** On a marble, or on something that is on offer. `unsure` if the finger came down well off it. */
  onTap?: (tap: { spot: Spot; unsure?: boolean }) => void;
  /** A finger has come down, on this marble or on none. */
  onTouch?: (marble: Marble | null) => void;
  onSound?: (name: "hop" | "field" | "kill" | "swap" | "sweep" | "safe" | "finish", delay?: number) => void;
}

/** What a board offers to be tapped. Each `label` is for a screen reader. */
export interface Marks {
  trails: [Leg, Kind][];
  /** The parts of a move that are already chosen. */
  made: Leg[];
  /** The trails' ends are chosen, and only shown. */
  placed: boolean;
  sources: { leg: Leg; label: string; chosen: boolean }[];
  targets: { leg: Leg; label: string; style: string; text: string }[];
}

/** The program round a `Table`. */
export interface Owner {
  onMove: (version: number, move: Move) => void;
  onShown?: (view: View) => void;
  /** Something to say in place of the usual prompt. */
  prompt?: (view: View) => Prompt | undefined;
  /** Ask for a `Preview`, and say whether that could be done. Without it, no move can be set out of turn. */
  lookAhead?: () => boolean;
  /** How long a move that was set waits, once its turn has come. */
  planWait?: () => number;
}

export interface Config extends Layout {
  policy: Policy;
  bottom: number;
  gates: number[];
  backStopsAtBase: boolean;
  twoFields: boolean;
  shortPowers: Record<string, string[]>;
  longPowers: Record<string, string[]>;
  /** For the big screen. */
  socket: string;
  /** For the big screen: the table was still a room when the page was made. */
  waiting?: boolean;
  player: number | null;
  phrases: Record<string, string>;
  lessons: Lesson[];
  /** What the bot of a solo table says. */
  quips?: Record<"greeting" | "killing" | "killed", string> | null;
}

/** How far a player has got in choosing a move. */
export interface Pick {
  card?: string;
  marble?: Spot;
  target?: Spot;
  /** The parts of a split seven that are already chosen. */
  legs?: Leg[];
  /** A whole move that waits for a yes: it kills the player's own team, is a hint, or may not have been meant. */
  asking?: Move;
  /** The card was not lifted by a tap on this turn, so a touch on a marble may only be counting. */
  unasked?: boolean;
  /** What else the last tap could have meant. */
  other?: Choice;
}
/** A move to play, or a state to go to. */
export type Choice = Move | Pick;
export type Tap = { card: string } | { spot: Spot; unsure?: boolean } | { button: number } | { back: true };

/** What can be tapped next. */
export interface Offer {
  /** Those that still fit. */
  moves: Move[];
  marbles: Map<Spot, Leg>;
  targets: Map<Spot, Move[]>;
  /** The marble that moves, once that is known. */
  marble?: Spot;
  buttons: Choice[];
}

export interface Action {
  label: string;
  run: (button: HTMLElement) => void;
  style?: "primary" | "danger" | "";
}
export interface Prompt {
  text: string;
  actions?: Action[];
  warning?: boolean;
}
