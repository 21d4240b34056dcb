// The parts of a record (docs/records.md) that the verifier reads, and what it answers.

export interface Deal {
  type: "deal";
  dealer: number;
  shuffled: boolean;
  hands: string[][];
}
export type Spending =
  { type: "move"; seat: number; card: string; kind: string } | { type: "fold"; seat: number; cards: string[] };
export interface Round {
  type: "round";
  score: number[];
}
export type Fact = Deal | Spending | Round;

export interface MatchRecord {
  code: string;
  status: string;
  resigned: boolean;
  score: number[];
  rules: object;
  shuffle: { secret: string; seeds: string[]; terms: string; commitment: string };
  events: Fact[];
  checksum?: string | null;
  /** Not checked, so it may be anything. */
  seats?: { name?: unknown }[];
}

export interface Fault {
  code: string;
  seat: number | null;
  expected: string | null;
  found: string | null;
}

/** The counts are of what was found right, so a fault among the events lies at `events[report.events]`. */
export interface Report {
  fault: Fault | null;
  events: number;
  deals: number;
  cards: number;
  strikes: number;
}
