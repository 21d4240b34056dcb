// What /t/CODE/review.json and the "try again" page give their scripts. See docs/protocol.md.

import type { Play, View } from "../table/types";

export type Grade = "inaccuracy" | "mistake" | "blunder";

/** A graded move. Its version is the one that it led to. */
export interface Slip {
  version: number;
  seat: number;
  grade: Grade;
  lost: number;
  better: Play;
}

export interface Review {
  status: "done";
  /** Team 0's chance of the match. Version N is at index N - 1. */
  chances: number[];
  /** By version, the points lost by each move that was a real choice. */
  losses: Record<string, number>;
  errors: Slip[];
  /** At most one for each seat. */
  best_moves: { version: number; seat: number }[];
  /** By version, why an error was one, or a best move the best. */
  reasons: Record<string, string>;
  /** The errors whose reason speaks of the move that was played. The others' speaks of the better one. */
  faults: number[];
  /** By version, the marbles that the move moved, and then those of the better move. */
  marbles: Record<string, string[]>;
  /** An older method made it. */
  outdated: boolean;
  players: { choices: number; accuracy: number | null; grades: Record<Grade, number> }[];
  luck: { cards: number; choices: number; share: number };
}

export type Answer = Review | { status: "pending"; percent: number; ahead: number } | { status: "failed" | "unasked" };

export interface Verdict {
  lost: number;
  grade: Grade | null;
  best: boolean;
  played: boolean;
}

export interface Exercise {
  view: View;
  /** By the move's id. Null for a move that the rules did not offer when the review was made. */
  verdicts: (Verdict | null)[];
  marbles: string[];
  grade: Grade;
  reason: string;
  /** The reason speaks of the move that was played, and not of the best. */
  reason_is_fault: boolean;
  next: number | null;
}
