import { drawCell, type Pen } from "./blocks";

/** The game's name in blocks: a digit is a piece type, a letter an item. */
const TITLE = [
  ".44...333.666.777..22..1..1",
  "4..4.3.....6...7..2..2.11.1",
  "4n44.3.....6...7..2..2.1.11",
  "4..4.3.....6...7..2..s.1..1",
  "4..4..333..6..777..22..1..1",
  "",
  "111..5....77...666.3..3..444",
  "1..1.5...7..7.6....3.3..4...",
  "111..5...7..7.6....3a....44.",
  "1..1.5...7..7.6....3.3.....4",
  "111..5c5..77...666.3..3.444.",
];
const ITEMS: Record<string, string> = { n: "nuke", s: "swap", a: "add_line", c: "clear_line" };
const COLUMNS = Math.max(...TITLE.map((row) => row.length));
const DROP_MS = 450;
const COLUMN_DELAY_MS = 16;

export const TITLE_ASPECT = COLUMNS / TITLE.length;

/** The title `elapsed` milliseconds after its blocks began to drop into place. Returns whether any still falls. */
export function drawTitle(pen: Pen, elapsed: number): boolean {
  const cell = Math.floor(pen.canvas.width / COLUMNS);
  const left = Math.floor((pen.canvas.width - cell * COLUMNS) / 2);
  TITLE.forEach((row, y) => {
    [...row].forEach((mark, x) => {
      const progress = Math.min(1, Math.max(0, (elapsed - x * COLUMN_DELAY_MS) / DROP_MS));
      const top = Math.round((y - TITLE.length * (1 - progress ** 2)) * cell);
      if (mark !== ".") drawCell(pen, Number(mark), ITEMS[mark], left + x * cell, top, cell);
    });
  });
  return elapsed < DROP_MS + COLUMNS * COLUMN_DELAY_MS;
}
