/** Keys are `KeyboardEvent.code`s: positions on the keyboard, whatever its layout prints there. */
export const DEFAULT_KEYS = {
  MoveLeft: ["ArrowLeft", "KeyA"],
  MoveRight: ["ArrowRight", "KeyD"],
  SoftDrop: ["ArrowDown", "KeyS"],
  HardDrop: ["Space"],
  RotateCw: ["ArrowUp", "KeyW", "KeyX"],
  RotateCcw: ["KeyZ", "KeyQ", "ControlLeft", "ControlRight"],
  Hold: ["KeyC", "ShiftLeft", "ShiftRight"],
  UseItem: ["KeyF"],
  NextTarget: ["KeyE"],
  Pause: ["KeyP"],
  Rematch: ["KeyR"],
};

export type Keys = typeof DEFAULT_KEYS;
export type Action = keyof Keys;

export const ACTION_NAMES: Record<Action, string> = {
  MoveLeft: "Move left",
  MoveRight: "Move right",
  SoftDrop: "Soft drop",
  HardDrop: "Hard drop",
  RotateCw: "Turn right",
  RotateCcw: "Turn left",
  Hold: "Hold",
  UseItem: "Use item",
  NextTarget: "Next target",
  Pause: "Pause",
  Rematch: "Rematch",
};
export const ACTIONS = Object.keys(ACTION_NAMES) as Action[];

export function actionOf(keys: Keys, code: string): Action | undefined {
  return ACTIONS.find((action) => keys[action].includes(code));
}

export function targetNumberOf(code: string): number | undefined {
  const digit = /^(?:Digit|Numpad)([1-8])$/.exec(code)?.[1];
  return digit ? Number(digit) : undefined;
}

/** Menus need Tab and Escape, the system needs Meta, and the row of digits picks targets. */
export function isReserved(code: string): boolean {
  return /^(|Tab|Escape|Meta.*|Digit[1-8])$/.test(code);
}

export function withoutKey(keys: Keys, code: string): Keys {
  return Object.fromEntries(ACTIONS.map((action) => [action, keys[action].filter((key) => key !== code)])) as Keys;
}

/** A key does one thing, so it leaves the action that had it. */
export function withKey(keys: Keys, action: Action, code: string): Keys {
  const others = withoutKey(keys, code);
  return { ...others, [action]: [...others[action], code] };
}
