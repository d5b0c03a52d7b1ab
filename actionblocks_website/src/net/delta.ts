import type { MatchState } from "./types";

export type Patch = Record<string, unknown>;

/** The next state. Whatever the patch leaves alone keeps its identity, which is how a canvas knows not to repaint. */
export function applyDelta(state: MatchState, patch: Patch): MatchState {
  return patched({ ...state, events: [] }, patch) as MatchState;
}

function patched(old: unknown, patch: unknown): unknown {
  if (!isContainer(old) || !isContainer(patch) || Array.isArray(patch)) return patch;
  const copy = (Array.isArray(old) ? [...old] : { ...old }) as Patch;
  for (const [key, value] of Object.entries(patch)) copy[key] = patched(old[key], value);
  return copy;
}

function isContainer(value: unknown): value is Patch {
  return typeof value === "object" && value !== null;
}
