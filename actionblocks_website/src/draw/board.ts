import type { PlayerState } from "../net/types";
import { drawBlock, drawCell, drawGhost, drawItem, type Pen } from "./blocks";
import { EFFECT_COLORS, GRID, WELL } from "./theme";

const DANGER_ROWS = 4;

export function drawBoard(pen: Pen, player: PlayerState, columns: number, cell: number): void {
  const { board, items, active, ghost } = player;
  drawWell(pen, cell);
  if (/[^0]/.test(board.slice(0, DANGER_ROWS * columns))) drawDanger(pen, cell);
  for (let index = 0; index < board.length; index++) {
    const type = board.charCodeAt(index) - 48;
    if (type > 0) drawBlock(pen, type, (index % columns) * cell, Math.floor(index / columns) * cell, cell);
  }
  for (const { itemId, x, y } of items) drawItem(pen, itemId, x * cell, y * cell, cell);
  if (active) {
    for (const [x, y] of ghost ?? []) drawGhost(pen, active.type, x * cell, y * cell, cell);
    active.cells.forEach(([x, y], index) => {
      drawCell(pen, active.type, active.items[index], x * cell, y * cell, cell);
    });
  }
  drawGarbageMeter(pen, player.pendingGarbage, cell);
}

function drawWell(pen: Pen, cell: number): void {
  const { width, height } = pen.canvas;
  pen.fillStyle = WELL;
  pen.fillRect(0, 0, width, height);
  pen.fillStyle = GRID;
  for (let x = cell; x < width; x += cell) pen.fillRect(x - 1, 0, 1, height);
  for (let y = cell; y < height; y += cell) pen.fillRect(0, y - 1, width, 1);
}

function drawDanger(pen: Pen, cell: number): void {
  const glow = pen.createLinearGradient(0, 0, 0, 2 * DANGER_ROWS * cell);
  glow.addColorStop(0, `${EFFECT_COLORS.harms}59`);
  glow.addColorStop(1, `${EFFECT_COLORS.harms}00`);
  pen.fillStyle = glow;
  pen.fillRect(0, 0, pen.canvas.width, 2 * DANGER_ROWS * cell);
}

/** One notch up the left wall for each row that is waiting to rise. */
function drawGarbageMeter(pen: Pen, rows: number, cell: number): void {
  const width = Math.ceil(cell / 4);
  const top = pen.canvas.height - rows * cell;
  pen.fillStyle = WELL;
  pen.fillRect(0, top, width + 2, rows * cell);
  pen.fillStyle = EFFECT_COLORS.harms;
  for (let row = 0; row < rows; row++) pen.fillRect(0, top + row * cell + 1, width, cell - 2);
}
