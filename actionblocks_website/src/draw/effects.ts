import { lookOf } from "../game/items";
import type { Moment } from "../game/moments";
import { drawItem, type Pen } from "./blocks";
import { ACCENT, colorOf, EFFECT_COLORS, font, INK, PAPER, reducedMotion } from "./theme";

interface Effect {
  milliseconds: number;
  /** With reduced motion, only effects that stand still and say something are shown. */
  still?: true;
  /** An effect replaces an earlier one in the same place, so that words stay legible and flashes do not add up. */
  place?: string;
  /** `progress` runs from 0 to 1. */
  draw(pen: Pen, cell: number, progress: number): void;
}

const CLEAR_NAMES = ["Single", "Double", "Triple", "Quad"];
const CAPTION_MS = 1100;
const SPARKS_PER_ROW = 14;

/** The short animations on top of one board. */
export class Effects {
  private running: (Effect & { startedAt: number })[] = [];

  add(moment: Moment): void {
    const effects = effectsFor(moment).filter(({ still }) => still || !reducedMotion.matches);
    const startedAt = performance.now();
    // A hidden tab draws nothing, so finished effects are dropped here too.
    const kept = this.unfinished(startedAt).filter((old) => !effects.some(({ place }) => place && place === old.place));
    this.running = [...kept, ...effects.map((effect) => ({ ...effect, startedAt }))];
  }

  /** Returns whether another frame is needed. */
  draw(pen: Pen, cell: number): boolean {
    const now = performance.now();
    this.running = this.unfinished(now);
    for (const { draw, startedAt, milliseconds } of this.running) {
      pen.save();
      draw(pen, cell, (now - startedAt) / milliseconds);
      pen.restore();
    }
    return this.running.length > 0;
  }

  private unfinished(now: number) {
    return this.running.filter(({ startedAt, milliseconds }) => now < startedAt + milliseconds);
  }
}

function effectsFor(moment: Moment): Effect[] {
  switch (moment.kind) {
    case "lock":
      return [dropTrail(moment)];
    case "clear": {
      const name = CLEAR_NAMES[moment.lines - 1] ?? `${moment.lines} lines`;
      return [
        ...moment.rows.map(rowBurst),
        caption(`${name} +${moment.points}`, moment.lines > 3 ? ACCENT : PAPER, 0.42),
      ];
    }
    case "hit": {
      const color = EFFECT_COLORS[lookOf(moment.itemId).effect];
      return [flash(color), caption(moment.itemName, color, 0.28), itemBadge(moment.itemId)];
    }
    case "levelUp":
      return [caption("Level up", ACCENT, 0.56)];
    case "out":
      return [flash(PAPER)];
    default:
      return [];
  }
}

function dropTrail({ piece, landing }: Extract<Moment, { kind: "lock" }>): Effect {
  return {
    milliseconds: 200,
    draw(pen, cell, progress) {
      landing.forEach(([x, y], index) => {
        const length = (y - (piece.cells[index]?.[1] ?? y)) * (1 - progress);
        pen.globalAlpha = 0.14 * (1 - progress);
        pen.fillStyle = colorOf(piece.type);
        pen.fillRect(x * cell, (y - length) * cell, cell, length * cell);
        pen.globalAlpha = 0.6 * (1 - progress);
        pen.fillStyle = PAPER;
        pen.fillRect(x * cell, y * cell, cell, cell);
      });
    },
  };
}

function rowBurst(row: number): Effect {
  const sparks = Array.from({ length: SPARKS_PER_ROW }, (_, index) => ({
    across: (index + 0.5) / SPARKS_PER_ROW,
    drift: (Math.random() - 0.5) * 4,
    lift: 3 + Math.random() * 7,
    color: colorOf(1 + (index % 7)),
  }));
  return {
    milliseconds: 550,
    draw(pen, cell, progress) {
      const beam = Math.max(0, 1 - progress * 2.5) * cell;
      pen.fillStyle = PAPER;
      pen.fillRect(0, (row + 0.5) * cell - beam / 2, pen.canvas.width, beam);
      const size = cell * 0.45 * (1 - progress);
      for (const { across, drift, lift, color } of sparks) {
        const y = row - lift * progress + 6 * progress ** 2;
        pen.fillStyle = color;
        pen.fillRect(across * pen.canvas.width + drift * progress * cell, y * cell, size, size);
      }
    },
  };
}

function flash(color: string): Effect {
  return {
    milliseconds: 400,
    place: "flash",
    draw(pen, _cell, progress) {
      pen.globalAlpha = 0.4 * (1 - progress);
      pen.fillStyle = color;
      pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    },
  };
}

function hasRoomForWords(pen: Pen): boolean {
  return pen.canvas.width >= 100 * devicePixelRatio;
}

/** Stands in for an item's name on a board too small for it. */
function itemBadge(itemId: string): Effect {
  return {
    milliseconds: CAPTION_MS,
    still: true,
    draw(pen) {
      const size = Math.round(pen.canvas.width / 2);
      if (!hasRoomForWords(pen)) drawItem(pen, itemId, size / 2, size, size);
    },
  };
}

/** A word across the board, at a share of its height. */
function caption(text: string, color: string, level: number): Effect {
  return {
    milliseconds: CAPTION_MS,
    still: true,
    place: `caption ${level}`,
    draw(pen, cell, progress) {
      if (!hasRoomForWords(pen)) return;
      const { width, height } = pen.canvas;
      const size = Math.max(12 * devicePixelRatio, cell);
      const rise = reducedMotion.matches ? 0 : cell * (1 - (1 - progress) ** 3);
      const words = [text.toUpperCase(), width / 2, height * level - rise, width - 4] as const;
      pen.globalAlpha = Math.min(1, 4 * (1 - progress));
      pen.font = font(size);
      pen.textAlign = "center";
      pen.lineJoin = "round";
      pen.lineWidth = size / 4;
      pen.strokeStyle = INK;
      pen.strokeText(...words);
      pen.fillStyle = color;
      pen.fillText(...words);
    },
  };
}
