import type { GameClient } from "../net/gameClient";
import { preferences } from "../preferences";
import { actionOf, targetNumberOf } from "./bindings";
import type { Controls } from "./controls";

export function listenToKeyboard(controls: Controls, client: GameClient): void {
  /** What the key does in the game, or nothing if it belongs to a menu or the browser just now. */
  function commandFor({ code, ctrlKey, metaKey }: KeyboardEvent): (() => void) | undefined {
    if (metaKey || !client.view.get().seat || document.querySelector("dialog[open]")) return;
    const action = actionOf(preferences.get().keys, code);
    // Ctrl may be held to turn a piece, but with these it is the browser's reload or print.
    if (ctrlKey && (action === "Rematch" || action === "Pause")) return;
    if (action !== "Rematch" && !client.match.state.get()) return;
    if (action) return () => controls.press(code, action);
    const number = targetNumberOf(code);
    return number ? () => client.targetNumber(number) : undefined;
  }

  addEventListener("keydown", (event) => {
    const command = commandFor(event);
    if (command) event.preventDefault();
    if (!event.repeat) command?.();
  });
  addEventListener("keyup", (event) => {
    if (commandFor(event)) event.preventDefault(); // Or Space would click the focused button.
    controls.release(event.code);
  });
  // A button that was clicked in a match must not keep the focus: the next key would ring it, and Enter press it.
  addEventListener("mousedown", (event) => {
    if (client.match.state.get() && !document.querySelector("dialog[open]")) event.preventDefault();
  });
  // A key that is let go in another window sends no keyup here.
  addEventListener("blur", () => controls.releaseAll());
}
