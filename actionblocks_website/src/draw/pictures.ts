import { drawCell, type Pen } from "./blocks";

/** Rows of blocks: a digit is a piece type, and a letter is one of `ITEMS`. */
export type Picture = string[];

const ITEMS: Record<string, string> = { n: "nuke", s: "swap", a: "add_line", c: "clear_line" };

export const TITLE: Picture = [
  ".44...333.666.777..22..1...1",
  "4..4.3.....6...7..2..2.11..1",
  "4n44.3.....6...7..2..2.1.1.1",
  "4..4.3.....6...7..2..s.1..11",
  "4..4..333..6..777..22..1...1",
  "",
  "111..5....77...666.3..3..444",
  "1..1.5...7..7.6....3.3..4...",
  "111..5...7..7.6....3a....44.",
  "1..1.5...7..7.6....3.3.....4",
  "111..5c5..77...666.3..3.444.",
];

export const TROPHY: Picture = [
  "334444433",
  "3.44n44.3",
  ".3444443.",
  "...444...",
  "....4....",
  "...333...",
  "..88888..",
];

const DROP_MS = 450;
const COLUMN_DELAY_MS = 16;

/** The picture, centred, `elapsed` ms after its blocks began to drop into place. Returns whether any still falls. */
export function drawPicture(pen: Pen, picture: Picture, elapsed: number): boolean {
  const { width, height } = pen.canvas;
  const columns = Math.max(...picture.map((row) => row.length));
  const cell = Math.floor(Math.min(width / columns, height / picture.length));
  const left = Math.floor((width - cell * columns) / 2);
  const top = (height - cell * picture.length) / 2;
  picture.forEach((row, y) => {
    [...row].forEach((mark, x) => {
      const progress = Math.min(1, Math.max(0, (elapsed - x * COLUMN_DELAY_MS) / DROP_MS));
      const fallen = Math.round(top + y * cell - height * (1 - progress ** 2));
      if (mark !== ".") drawCell(pen, Number(mark), ITEMS[mark], left + x * cell, fallen, cell);
    });
  });
  return elapsed < DROP_MS + columns * COLUMN_DELAY_MS;
}
