// Single cells. Positions and sizes are in device pixels, here and in the rest of draw/.
import { lookOf } from "../game/items";
import { colorOf, EFFECT_COLORS, GARBAGE, INK, PAPER } from "./theme";

export type Pen = CanvasRenderingContext2D;

export function drawBlock(pen: Pen, type: number, x: number, y: number, size: number): void {
  stamp(pen, `block ${type}`, x, y, size, (sprite) => {
    const side = fillTile(sprite, size, colorOf(type));
    const edge = Math.max(1, Math.round(size / 9));
    sprite.globalCompositeOperation = "source-atop";
    sprite.fillStyle = "#ffffff59";
    sprite.fillRect(0, 0, side, edge);
    sprite.fillStyle = "#00000040";
    sprite.fillRect(0, side - edge, side, edge);
    sprite.lineWidth = edge;
    sprite.strokeStyle = type === GARBAGE ? "#00000040" : "#ffffff26";
    const mark =
      type === GARBAGE
        ? `M0 ${side}L${side} 0`
        : `M${side * 0.3} ${side * 0.3}h${side * 0.4}v${side * 0.4}h${-side * 0.4}z`;
    sprite.stroke(new Path2D(mark));
  });
}

export function drawGhost(pen: Pen, type: number, x: number, y: number, size: number): void {
  stamp(pen, `ghost ${type}`, x, y, size, (sprite) => outlineTile(sprite, size, `${colorOf(type)}24`, colorOf(type)));
}

export function drawItem(pen: Pen, itemId: string, x: number, y: number, size: number): void {
  stamp(pen, `item ${itemId}`, x, y, size, (sprite) => {
    const { effect, glyph } = lookOf(itemId);
    const side = outlineTile(sprite, size, PAPER, EFFECT_COLORS[effect]);
    sprite.translate(side * 0.19, side * 0.19);
    sprite.scale((side * 0.62) / 12, (side * 0.62) / 12);
    sprite.fillStyle = INK;
    sprite.fill(new Path2D(glyph));
  });
}

/** A cell of a piece or a stack: its item if it carries one. */
export function drawCell(
  pen: Pen,
  type: number,
  itemId: string | null | undefined,
  x: number,
  y: number,
  size: number,
) {
  if (itemId) drawItem(pen, itemId, x, y, size);
  else drawBlock(pen, type, x, y, size);
}

/** The game's shape, a square with two corners cut off, less the gap to its neighbours. Returns its side. */
function fillTile(pen: Pen, size: number, color: string): number {
  const side = size - Math.max(1, Math.round(size / 24));
  const cut = Math.floor(size / 6);
  pen.beginPath();
  pen.moveTo(cut, 0);
  pen.lineTo(side, 0);
  pen.lineTo(side, side - cut);
  pen.lineTo(side - cut, side);
  pen.lineTo(0, side);
  pen.lineTo(0, cut);
  pen.closePath();
  pen.fillStyle = color;
  pen.fill();
  return side;
}

function outlineTile(pen: Pen, size: number, fill: string, outline: string): number {
  const side = fillTile(pen, size, fill);
  pen.save();
  pen.clip();
  pen.lineWidth = 2 * Math.max(1, Math.round(size / 16));
  pen.strokeStyle = outline;
  pen.stroke();
  pen.restore();
  return side;
}

const sprites = new Map<string, HTMLCanvasElement>();
const MAX_SPRITES = 500; // Dragging a window's edge passes through many sizes.

/** Draws each look once per size, and copies it from then on. */
function stamp(pen: Pen, look: string, x: number, y: number, size: number, draw: (sprite: Pen) => void): void {
  const key = `${look} ${size}`;
  let sprite = sprites.get(key);
  if (!sprite) {
    if (sprites.size >= MAX_SPRITES) sprites.clear();
    sprite = document.createElement("canvas");
    sprite.width = sprite.height = Math.max(1, size);
    draw(sprite.getContext("2d") as Pen);
    sprites.set(key, sprite);
  }
  pen.drawImage(sprite, x, y);
}
