import { DEFAULT_KEYS } from "./input/bindings";
import type { BotLevel } from "./net/hubClient";
import { load, save } from "./storage";
import { Store } from "./store";

const KEY = "actionblocks.preferences";

export const DEFAULT_CONTROLS = { keys: DEFAULT_KEYS, shiftDelayMs: 167, shiftRepeatMs: 33 };

/** What this browser remembers about its player. */
export const preferences = new Store(
  load("localStorage", KEY, { name: "", muted: false, botLevel: "Easy" as BotLevel, ...DEFAULT_CONTROLS }),
);

preferences.subscribe((value) => save("localStorage", KEY, value));
