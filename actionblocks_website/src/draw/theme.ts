// The canvases' side of the palette in styles/base.css.
export const INK = "#0c0e1c";
export const WELL = "#070812";
export const GRID = "#161a30";
export const PAPER = "#f4f2ea";
export const ACCENT = "#ffd23f";
export const EFFECT_COLORS = { helps: "#4be3a0", harms: "#ff5d73", trades: "#6cc7ff" };

export const GARBAGE = 8;

const BLOCK_COLORS: Record<number, string> = {
  1: "#35d6ed",
  2: "#5580ff",
  3: "#ff9440",
  4: "#ffd23f",
  5: "#62dd62",
  6: "#ff5d73",
  7: "#b877ff",
  [GARBAGE]: "#69708f",
  9: "#f4f2ea",
  10: "#ff8fd0",
  11: "#2cc4a8",
  12: "#cbe84a",
  13: "#d9a577",
};

export function colorOf(type: number): string {
  return BLOCK_COLORS[type] ?? PAPER;
}

export function font(pixels: number): string {
  return `700 ${pixels}px "Chakra Petch", system-ui, sans-serif`;
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
