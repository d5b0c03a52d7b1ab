// The parts of the page that follow snapshots by themselves.
import { useLayoutEffect, useRef } from "react";
import { client } from "../app";
import type { Pen } from "../draw/blocks";
import { drawBoard } from "../draw/board";
import { Effects } from "../draw/effects";
import { Surface } from "../draw/surface";
import { adviceFor } from "../game/items";
import type { PlayerState } from "../net/types";
import { usePlayer, useSnapshots, useStore } from "./hooks";

interface TextProps {
  playerId: string;
  className?: string;
  text: (player: PlayerState) => string | number | false;
}

export function PlayerText({ playerId, className, text }: TextProps) {
  const ref = useRef<HTMLSpanElement>(null);
  usePlayer(playerId, (player) => {
    const value = text(player);
    setText(ref.current, value === false ? "" : String(value));
  });
  return <span ref={ref} className={className} />;
}

type PaintPlayer = (pen: Pen, player: PlayerState) => unknown;

/** Returns the canvas's ref, and its surface. `paint` returns true while it animates. */
function usePlayerCanvas(playerId: string, paint: PaintPlayer) {
  const ref = useRef<HTMLCanvasElement>(null);
  const surface = useRef<Surface>(null);
  const paintLatest = useRef<(pen: Pen) => boolean>(null);
  useLayoutEffect(() => {
    surface.current = new Surface(ref.current as HTMLCanvasElement, (pen) => paintLatest.current?.(pen));
    return () => surface.current?.close();
  }, []);
  usePlayer(playerId, (player) => {
    paintLatest.current = (pen) => paint(pen, player) === true;
    surface.current?.repaint();
  });
  return { ref, surface };
}

export function Tray({ playerId, className, paint }: { playerId: string; className: string; paint: PaintPlayer }) {
  return <canvas ref={usePlayerCanvas(playerId, paint).ref} className={className} />;
}

export function BoardCanvas({ playerId, columns }: { playerId: string; columns: number }) {
  const effects = useRef(new Effects()).current;
  const { ref, surface } = usePlayerCanvas(playerId, (pen, player) => {
    const cell = Math.max(1, Math.round(pen.canvas.width / columns));
    drawBoard(pen, player, columns, cell);
    return effects.draw(pen, cell);
  });
  useLayoutEffect(
    () =>
      client.match.moments.subscribe((moments) => {
        for (const moment of moments.filter((moment) => moment.playerId === playerId)) {
          effects.add(moment);
          surface.current?.repaint();
        }
      }),
    [playerId, effects, surface],
  );
  return <canvas ref={ref} />;
}

/** Says what the next item would do to the target. */
export function ItemAdvice({ playerId }: { playerId: string }) {
  const { targetId, items } = useStore(client.view);
  const ref = useRef<HTMLParagraphElement>(null);
  useSnapshots(({ players }) => {
    const me = players.find(({ id }) => id === playerId);
    const target = players.find(({ id }) => id === targetId) ?? me;
    if (!me || !target || !ref.current) return;
    const [itemId] = me.inventory;
    const { text, verdict } = itemId
      ? adviceFor(itemId, items.find(({ id }) => id === itemId)?.name ?? itemId, me, target)
      : { text: "Clear rows to collect items", verdict: "neutral" };
    if (ref.current.dataset.verdict !== verdict) ref.current.dataset.verdict = verdict;
    setText(ref.current, text);
  });
  return <p ref={ref} className="advice" aria-live="polite" />;
}

function setText(element: HTMLElement | null, text: string): void {
  if (element && element.textContent !== text) element.textContent = text;
}
