// What lies beside a board: pieces that wait, and items.
import type { PieceState } from "../net/types";
import { drawCell, drawItem, type Pen } from "./blocks";
import { font, GRID, PAPER } from "./theme";

/** The cells of each piece type as "xy", in the order of a piece's `items`. */
const SHAPES: Record<number, string> = {
  1: "00 10 20 30",
  2: "00 01 11 21",
  3: "20 01 11 21",
  4: "00 10 01 11",
  5: "10 20 01 11",
  6: "00 10 11 21",
  7: "10 01 11 21",
  9: "00",
  10: "00 01 11",
  11: "00 20 01 11 21",
  12: "10 01 11 21 12",
  13: "00 01 11 12 22",
};

/** One piece above another, each centred in an equal share of the canvas. */
export function drawPieces(pen: Pen, pieces: PieceState[]): void {
  const { width, height } = pen.canvas;
  const slot = height / pieces.length;
  pieces.forEach(({ type, items }, position) => {
    const cells = (SHAPES[type] ?? "00").split(" ").map((xy) => ({ x: Number(xy[0]), y: Number(xy[1]) }));
    const columns = Math.max(...cells.map(({ x }) => x)) + 1;
    const rows = Math.max(...cells.map(({ y }) => y)) + 1;
    const cell = Math.floor(Math.min(width / 4.6, slot / (Math.max(rows, 2) + 0.5)));
    const left = Math.round((width - columns * cell) / 2);
    const top = Math.round(position * slot + (slot - rows * cell) / 2);
    cells.forEach(({ x, y }, index) => {
      drawCell(pen, type, items[index], left + x * cell, top + y * cell, cell);
    });
  });
}

/** A row of square slots, the next item first. If they do not all fit, the last slot counts the rest. */
export function drawInventory(pen: Pen, inventory: string[]): void {
  const { width, height: size } = pen.canvas;
  const slots = Math.floor(width / size);
  const shown = inventory.length > slots ? slots - 1 : slots;
  for (let slot = 0; slot < shown; slot++) {
    const itemId = inventory[slot];
    pen.fillStyle = GRID;
    if (itemId) drawItem(pen, itemId, slot * size, 0, size);
    else pen.fillRect(slot * size + 1, 1, size - 2, size - 2);
  }
  if (shown < slots) {
    pen.font = font(Math.max(12 * devicePixelRatio, size / 2));
    pen.fillStyle = PAPER;
    pen.textBaseline = "middle";
    pen.fillText(`+${inventory.length - shown}`, shown * size, size / 2, width - shown * size);
  }
}
