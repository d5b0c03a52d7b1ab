// Generated from actionblocks_server/dtos/payloads.py. To update it, run in the project's root:
// python actionblocks_website/scripts/generate_types.py > actionblocks_website/src/net/types.ts

export interface LobbyPlayer {
  id: string;
  name: string;
  isHost: boolean;
  isBot: boolean;
  connected: boolean;
  wins: number;
}

export interface MatchResult {
  id: string;
  name: string;
  place: number;
  score: number;
  lines: number;
}

export interface LobbyState {
  code: string;
  hostId: string;
  phase: "waiting" | "playing";
  maxPlayers: number;
  players: LobbyPlayer[];
  lastResults: MatchResult[] | null;
  gameSpeed: number;
}

export interface JoinResult {
  playerId: string;
  lobby: LobbyState;
}

export interface SeatLost {
  reason: "replaced" | "unreachable";
  message: string;
}

export interface ItemInfo {
  id: string;
  name: string;
  share: number;
  durationSeconds: number | null;
}

export interface ItemCell {
  x: number;
  y: number;
  itemId: string;
}

export interface PieceState {
  type: number;
  items: (string | null)[];
  itemIndex: number;
  itemId: string | null;
}

export interface ActivePieceState {
  type: number;
  items: (string | null)[];
  itemIndex: number;
  itemId: string | null;
  cells: [number, number][];
}

export interface PlayerState {
  id: string;
  name: string;
  alive: boolean;
  place: number | null;
  board: string;
  items: ItemCell[];
  hold: PieceState | null;
  holdUsed: boolean;
  next: PieceState[];
  inventory: string[];
  lines: number;
  level: number;
  pendingGarbage: number;
  active: ActivePieceState | null;
  ghost: [number, number][] | null;
  score: number;
  invisibleRemaining: number;
  transformedRemaining: number;
}

export interface MatchEvent {
  type: "itemUsed" | "eliminated";
  playerId: string | null;
  place: number | null;
  targetId: string | null;
  itemId: string | null;
  itemName: string | null;
}

export interface MatchHeader {
  phase: "countdown" | "running" | "finished";
  countdown: number;
  winnerId: string | null;
  width: number;
  height: number;
}

export interface MatchState {
  phase: "countdown" | "running" | "finished";
  countdown: number;
  winnerId: string | null;
  width: number;
  height: number;
  players: PlayerState[];
  events: MatchEvent[];
}
