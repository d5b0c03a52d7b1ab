// Small payloads for the unit tests.
import type { LobbyState, MatchState, PlayerState } from "./net/types";

export function player(id: string, changes: Partial<PlayerState> = {}): PlayerState {
  return {
    id,
    name: id,
    alive: true,
    place: null,
    board: "0".repeat(12),
    items: [],
    active: { type: 9, items: [null], itemIndex: -1, itemId: null, cells: [[1, 0]] },
    ghost: [[1, 2]],
    hold: null,
    holdUsed: false,
    next: [],
    inventory: [],
    score: 0,
    lines: 0,
    level: 1,
    pendingGarbage: 0,
    invisibleRemaining: 0,
    transformedRemaining: 0,
    ...changes,
  };
}

/** On a field of four by three. */
export function match(players: PlayerState[], changes: Partial<MatchState> = {}): MatchState {
  return { phase: "running", countdown: 0, winnerId: null, width: 4, height: 3, players, events: [], ...changes };
}

export function lobby(changes: Partial<LobbyState> = {}): LobbyState {
  const base = { code: "ABCDEF", hostId: "ada", maxPlayers: 8, players: [], lastResults: null, gameSpeed: 1 };
  return { ...base, phase: "playing", ...changes };
}
