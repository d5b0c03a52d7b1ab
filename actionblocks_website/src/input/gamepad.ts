import type { Action } from "./bindings";
import type { Controls } from "./controls";

const STICK_THRESHOLD = 0.55;

const down = (pad: Gamepad, ...buttons: number[]) => buttons.some((button) => pad.buttons[button]?.pressed);
const tilted = (pad: Gamepad, axis: number, sign: number) => (pad.axes[axis] ?? 0) * sign > STICK_THRESHOLD;

/** Buttons are numbered as in the standard gamepad mapping. */
export const GAMEPAD: Record<Action, { name: string; isDown: (pad: Gamepad) => boolean }> = {
  MoveLeft: { name: "Left", isDown: (pad) => down(pad, 14) || tilted(pad, 0, -1) },
  MoveRight: { name: "Right", isDown: (pad) => down(pad, 15) || tilted(pad, 0, 1) },
  SoftDrop: { name: "Down", isDown: (pad) => down(pad, 13) || tilted(pad, 1, 1) },
  HardDrop: { name: "D-pad up", isDown: (pad) => down(pad, 12) },
  RotateCw: { name: "A", isDown: (pad) => down(pad, 0) },
  RotateCcw: { name: "B", isDown: (pad) => down(pad, 1) },
  Hold: { name: "Y or LB", isDown: (pad) => down(pad, 3, 4) },
  UseItem: { name: "X", isDown: (pad) => down(pad, 2) },
  NextTarget: { name: "RB", isDown: (pad) => down(pad, 5) },
  // Both apply only when a rematch cuts a match of bots short, and then the pause ends with that match.
  Pause: { name: "Start", isDown: (pad) => down(pad, 9) },
  Rematch: { name: "Start", isDown: (pad) => down(pad, 9) },
};

/** Gamepads send no events for their buttons, so they are read every frame for as long as one is connected. */
export function listenToGamepads(controls: Controls, onStart: () => void): void {
  const held = new Set<string>();
  let frame = 0;

  function poll(): void {
    const pads = navigator.getGamepads().filter((pad) => pad !== null);
    for (const [action, { isDown }] of Object.entries(GAMEPAD)) {
      const source = `gamepad ${action}`;
      if (!pads.some(isDown)) {
        if (held.delete(source)) controls.release(source);
      } else if (!held.has(source)) {
        held.add(source);
        if (document.querySelector("dialog[open]")) continue;
        controls.press(source, action as Action);
        if (action === "Rematch") onStart();
      }
    }
    if (pads.length > 0) frame = requestAnimationFrame(poll);
  }

  addEventListener("gamepadconnected", () => {
    cancelAnimationFrame(frame);
    poll();
  });
}
