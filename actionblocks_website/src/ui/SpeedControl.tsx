import { client } from "../app";
import { isHost } from "../net/gameClient";
import type { JoinResult } from "../net/types";
import { useStore } from "./hooks";
import { IconButton } from "./Icon";

const SPEEDS = [0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8];

/** The host sets the speed; the others see it. */
export function SpeedControl({ seat }: { seat: JoinResult }) {
  const { speed } = useStore(client.view);
  const step = (icon: "minus" | "plus", label: string, to: number | undefined) =>
    isHost(seat) && (
      <IconButton
        icon={icon}
        label={label}
        disabled={!to || seat.lobby.gameSpeed === 0}
        onClick={() => to && client.setSpeed(to)}
      />
    );
  const slower = SPEEDS.findLast((choice) => choice < speed);
  const faster = SPEEDS.find((choice) => choice > speed);
  return (
    <div className="speed">
      {step("minus", "Slower", slower)}
      <output>
        <span className="label">Speed </span>
        {speed}×
      </output>
      {step("plus", "Faster", faster)}
    </div>
  );
}

export function PauseButton({ seat, disabled }: { seat: JoinResult; disabled: boolean }) {
  if (!isHost(seat)) return null;
  const [icon, label] = seat.lobby.gameSpeed === 0 ? (["play", "Resume"] as const) : (["pause", "Pause"] as const);
  return <IconButton icon={icon} label={label} worded disabled={disabled} onClick={() => client.togglePause()} />;
}
