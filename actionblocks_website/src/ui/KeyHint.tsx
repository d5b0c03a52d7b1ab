import type { Action } from "../input/bindings";
import { keyName } from "../input/keyNames";
import { preferences } from "../preferences";
import { useStore } from "./hooks";

/** The first key that the player has for an action. */
export function KeyHint({ action }: { action: Action }) {
  const [code] = useStore(preferences).keys[action];
  return code ? <kbd className="key-hint">{keyName(code)}</kbd> : null;
}
