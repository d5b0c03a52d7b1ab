import { type PointerEvent, useEffect } from "react";
import { controls } from "../app";
import { ACTION_NAMES, type Action } from "../input/bindings";
import { Icon, type IconName } from "./Icon";

/** Buttons for two thumbs. CSS shows them only on touch screens. */
export function TouchPad() {
  // A button that vanishes under a finger is never released.
  useEffect(() => () => controls.releaseAll(), []);
  return (
    <>
      <div className="pad left">
        <PadButton action="Hold" />
        <PadButton action="SoftDrop" />
        <PadButton action="MoveLeft" />
        <PadButton action="MoveRight" />
      </div>
      <div className="pad right">
        <PadButton action="UseItem" className="second" />
        <PadButton action="HardDrop" className="primary" />
        <PadButton action="RotateCcw" />
        <PadButton action="RotateCw" />
      </div>
    </>
  );
}

function PadButton({ action, className }: { action: Action & (IconName | "Hold" | "UseItem"); className?: string }) {
  const release = ({ pointerId }: PointerEvent) => controls.release(`pointer ${pointerId}`);
  return (
    <button
      type="button"
      className={className}
      aria-label={ACTION_NAMES[action]}
      onPointerDown={({ pointerId }) => controls.press(`pointer ${pointerId}`, action)}
      onPointerUp={release}
      onPointerLeave={release}
      onPointerCancel={release}
      onContextMenu={(event) => event.preventDefault()}
    >
      {action === "Hold" || action === "UseItem" ? ACTION_NAMES[action] : <Icon name={action} />}
    </button>
  );
}
