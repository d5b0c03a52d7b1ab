import type { GameClient } from "../net/gameClient";
import { preferences } from "../preferences";
import type { Action } from "./bindings";

type Player = Pick<GameClient, "input" | "targetNext" | "togglePause" | "startMatch">;
type Direction = "MoveLeft" | "MoveRight";

/** Turns presses and releases into inputs. A `source` is one key, finger or gamepad button. */
export class Controls {
  /** In the order pressed. */
  private readonly held = new Map<string, Action>();
  private direction: Direction | undefined;
  private shiftTimer: ReturnType<typeof setTimeout> | undefined;
  private softDropping = false;

  constructor(private readonly player: Player) {}

  press(source: string, action: Action): void {
    if (this.held.has(source)) return;
    this.held.set(source, action);
    if (action === "NextTarget") this.player.targetNext();
    else if (action === "Pause") this.player.togglePause();
    else if (action === "Rematch") this.player.startMatch();
    else if (action === "SoftDrop") this.updateSoftDrop();
    else if (isDirection(action)) this.shift(action, { moveNow: true });
    else this.player.input(action);
  }

  release(source: string): void {
    if (!this.held.delete(source)) return;
    this.updateSoftDrop();
    const direction = [...this.held.values()].findLast(isDirection);
    // Rolling from one key to the other overlaps them for an instant, which must not nudge the piece back.
    if (direction !== this.direction) this.shift(direction, { moveNow: false });
  }

  releaseAll(): void {
    for (const source of this.held.keys()) this.release(source);
  }

  /** The server forgets a held soft drop with a connection or a match, and ignores one that began in a pause. */
  renewSoftDrop(): void {
    if (this.softDropping) this.player.input("SoftDropStart");
  }

  private updateSoftDrop(): void {
    const wanted = [...this.held.values()].includes("SoftDrop");
    if (wanted !== this.softDropping) this.player.input(wanted ? "SoftDropStart" : "SoftDropStop");
    this.softDropping = wanted;
  }

  private shift(direction: Direction | undefined, { moveNow }: { moveNow: boolean }): void {
    clearTimeout(this.shiftTimer); // Clears an interval too.
    this.direction = direction;
    if (!direction) return;
    const { shiftDelayMs, shiftRepeatMs } = preferences.get();
    const move = () => this.player.input(direction);
    if (moveNow) move();
    this.shiftTimer = setTimeout(() => {
      move();
      this.shiftTimer = setInterval(move, shiftRepeatMs);
    }, shiftDelayMs);
  }
}

function isDirection(action: Action): action is Direction {
  return action === "MoveLeft" || action === "MoveRight";
}
