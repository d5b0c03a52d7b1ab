export interface Layout {
  /** Upright screens have the rivals in a strip on top. With only a few there, names go beside the boards. */
  arrangement: "side-by-side" | "stacked" | "stacked few";
  /** Cell sizes in CSS pixels. */
  ownCell: number;
  rivalCell: number;
  rivalColumns: number;
}

interface Size {
  width: number;
  height: number;
}

// The room that styles/match.css takes around a board: in pixels, and in cells of that board.
const OWN = { pixels: { width: 16, height: 72 }, cells: { width: 7, height: 1 } };
const RIVAL = { pixels: { width: 22, height: 52 }, cells: { width: 0, height: 1 } };
const STRIP_RIVAL = { pixels: { width: 8, height: 44 }, cells: { width: 0, height: 0 } };
const ROOMY_STRIP_RIVAL = { pixels: { width: 116, height: 12 }, cells: { width: 0, height: 0 } };
const SIDE_PIXELS = 2 * 60; // The least that the hold and next columns need for their text.
const STRIP_SHARE = 0.22;
const OWN_SHARE = 0.5;

/** The largest boards that fit the area. Cells are a whole number of device pixels, so that they stay crisp. */
export function layoutFor(area: Size, board: Size, rivals: number, playing: boolean, pixelRatio: number): Layout {
  const fit = (width: number, height: number, { pixels, cells }: typeof OWN) => {
    const cell = Math.min(
      (width - pixels.width) / (board.width + cells.width),
      (height - pixels.height) / (board.height + cells.height),
    );
    return Math.max(1, Math.floor(cell * pixelRatio)) / pixelRatio;
  };
  const fitOwn = (width: number, height: number) =>
    Math.min(fit(width, height, OWN), fit(width - SIDE_PIXELS, height, { ...OWN, cells: { width: 0, height: 1 } }));

  if (playing && area.width < area.height) {
    const [arrangement, room] =
      rivals > 2 ? (["stacked", STRIP_RIVAL] as const) : (["stacked few", ROOMY_STRIP_RIVAL] as const);
    const rivalCell = fit(area.width / Math.max(rivals, 1), area.height * STRIP_SHARE, room);
    const strip = rivals > 0 ? rivalCell * board.height + room.pixels.height : 0;
    return { arrangement, ownCell: fitOwn(area.width, area.height - strip), rivalCell, rivalColumns: rivals };
  }

  const ownCell = fitOwn(area.width * (rivals > 0 ? OWN_SHARE : 1), area.height);
  const ownWidth = board.width * ownCell + Math.max(OWN.cells.width * ownCell, SIDE_PIXELS) + OWN.pixels.width;
  const rivalsWidth = area.width - (playing ? ownWidth : 0);
  let best = { rivalCell: 0, rivalColumns: 1 };
  for (let rivalColumns = 1; rivalColumns <= rivals; rivalColumns++) {
    const cell = fit(rivalsWidth / rivalColumns, area.height / Math.ceil(rivals / rivalColumns), RIVAL);
    const rivalCell = playing ? Math.min(cell, ownCell) : cell;
    if (rivalCell > best.rivalCell) best = { rivalCell, rivalColumns };
  }
  return { arrangement: "side-by-side", ownCell, ...best };
}
