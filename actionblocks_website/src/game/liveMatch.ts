import { applyDelta, type Patch } from "../net/delta";
import type { MatchState } from "../net/types";
import { Store } from "../store";
import { type Moment, momentsBetween } from "./moments";

export type Outline = ReturnType<typeof outlineOf>;
export type Contestant = Outline["players"][number];

/** The match as the server last sent it. */
export class LiveMatch {
  /** Changes with every snapshot. Canvases and counters watch it directly, never React. */
  readonly state = new Store<MatchState | null>(null);
  /** What React lays out. It changes a handful of times in a match. */
  readonly outline = new Store<Outline | null>(null);
  /** What the last snapshot brought about, for sounds and effects. */
  readonly moments = new Store<Moment[]>([]);

  show(state: MatchState): void {
    const before = this.state.get();
    const outline = outlineOf(state);
    this.state.set(state);
    if (JSON.stringify(outline) !== JSON.stringify(this.outline.get())) this.outline.set(outline);
    this.moments.set(momentsBetween(before, state));
  }

  patch(patch: Patch): void {
    const state = this.state.get();
    if (state) this.show(applyDelta(state, patch));
  }

  clear(): void {
    this.state.set(null);
    this.outline.set(null);
  }
}

function outlineOf({ phase, countdown, winnerId, width, height, players }: MatchState) {
  return {
    phase,
    countdown: Math.ceil(countdown),
    winnerId,
    width,
    height,
    previews: Math.max(...players.map(({ next }) => next.length)),
    players: players.map(({ id, name, alive, place }) => ({ id, name, alive, place })),
  };
}

export function rivalsOf<T extends { id: string }>(players: T[], playerId: string): T[] {
  return players.filter(({ id }) => id !== playerId);
}
