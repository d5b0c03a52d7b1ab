import type { ActivePieceState, MatchState, PlayerState } from "../net/types";

type Cell = [number, number];

type PlayerMoment =
  | { kind: "move" | "turn" | "hold" | "collect" | "threat" | "levelUp" | "out" }
  | { kind: "lock"; piece: ActivePieceState; landing: Cell[] }
  | { kind: "clear"; lines: number; rows: number[]; points: number }
  | { kind: "hit"; itemId: string; itemName: string };

/** Something worth a sound or an effect. The server sends states, so most are read from two in a row. */
export type Moment =
  | (PlayerMoment & { playerId: string })
  | { kind: "count" | "go"; playerId: null }
  | { kind: "finish"; playerId: null; winnerId: string | null };

export function momentsBetween(before: MatchState | null, after: MatchState): Moment[] {
  const moments: Moment[] = [];
  if (after.phase === "countdown" && Math.ceil(after.countdown) !== Math.ceil(before?.countdown ?? 0)) {
    moments.push({ kind: "count", playerId: null });
  }
  if (before?.phase === "countdown" && after.phase === "running") moments.push({ kind: "go", playerId: null });
  if (before?.phase === "running" && after.phase === "finished") {
    moments.push({ kind: "finish", playerId: null, winnerId: after.players.length > 1 ? after.winnerId : null });
  }
  for (const { type, playerId, targetId, itemId, itemName } of after.events) {
    if (type === "eliminated" && playerId) moments.push({ kind: "out", playerId });
    if (targetId && itemId) moments.push({ kind: "hit", playerId: targetId, itemId, itemName: itemName ?? itemId });
  }
  after.players.forEach((player, index) => {
    const old = before?.players[index];
    if (old === player || old?.id !== player.id) return;
    for (const moment of changesOf(old, player, after)) moments.push({ ...moment, playerId: player.id });
  });
  return moments;
}

function* changesOf(old: PlayerState, now: PlayerState, match: MatchState): Generator<PlayerMoment> {
  const lines = now.lines - old.lines;
  if (lines > 0) yield { kind: "clear", lines, rows: completedRows(old, match.width), points: now.score - old.score };
  if (now.level > old.level) yield { kind: "levelUp" };
  if (now.inventory.length > old.inventory.length) yield { kind: "collect" };
  if (now.pendingGarbage > old.pendingGarbage) yield { kind: "threat" };
  if (!old.active || !now.active) return;
  if (now.holdUsed && !old.holdUsed) {
    yield { kind: "hold" };
  } else if (now.board !== old.board) {
    // Items change a board too, and so does the end of a Blackout.
    if (match.events.length === 0 && old.ghost) yield { kind: "lock", piece: old.active, landing: old.ghost };
  } else if (now.active.type === old.active.type) {
    if (shapeOf(now.active) !== shapeOf(old.active)) yield { kind: "turn" };
    else if (now.active.cells[0]?.[0] !== old.active.cells[0]?.[0]) yield { kind: "move" };
  }
}

/** The rows that the piece fills when it lands where its ghost is. */
function completedRows({ board, ghost }: PlayerState, width: number): number[] {
  const cells = ghost ?? [];
  const gapsIn = (row: number) => board.slice(row * width, (row + 1) * width).split("0").length - 1;
  const rows = new Set(cells.map(([, y]) => y));
  return [...rows].filter((row) => row >= 0 && gapsIn(row) === cells.filter(([, y]) => y === row).length);
}

function shapeOf({ cells }: ActivePieceState): string {
  const [left, top] = cells[0] ?? [0, 0];
  return cells.map(([x, y]) => [x - left, y - top]).join();
}
