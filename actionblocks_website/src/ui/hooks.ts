import { type RefObject, useEffect, useLayoutEffect, useRef, useState, useSyncExternalStore } from "react";
import { client } from "../app";
import type { MatchState, PlayerState } from "../net/types";
import type { Store } from "../store";

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}

/** Calls `show` after each render and with each snapshot, which is how snapshots reach the page without React. */
export function useSnapshots(show: (match: MatchState) => void): void {
  useLayoutEffect(() => {
    const update = (match: MatchState | null) => match && show(match);
    update(client.match.state.get());
    return client.match.state.subscribe(update);
  });
}

/** Like `useSnapshots`, but only when that player changed. */
export function usePlayer(playerId: string, show: (player: PlayerState) => void): void {
  let shown: PlayerState | undefined;
  useSnapshots(({ players }) => {
    const player = players.find(({ id }) => id === playerId);
    if (player && player !== shown) show(player);
    shown = player;
  });
}

export function useSize(ref: RefObject<HTMLElement | null>): DOMRectReadOnly | undefined {
  const [size, setSize] = useState<DOMRectReadOnly>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setSize(entry?.contentRect));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, [ref]);
  return size;
}

/** For a screen's heading: takes the focus when the screen appears, so that keyboards and readers start there. */
export function useInitialFocus() {
  const ref = useRef<HTMLHeadingElement>(null);
  useEffect(() => ref.current?.focus({ preventScroll: true }), []);
  return { ref, tabIndex: -1 };
}
