import { expect, test, vi } from "vitest";
import { load } from "./storage";

const DEFAULTS = { name: "", delay: 167, keys: { left: ["KeyA"], right: ["KeyD"] } };

test.each([
  ["not JSON", DEFAULTS],
  ["null", DEFAULTS],
  ['{"name": 7, "delay": 90, "old": 1}', { ...DEFAULTS, delay: 90 }],
  ['{"keys": {"left": ["KeyJ"], "right": {}}}', { ...DEFAULTS, keys: { left: ["KeyJ"], right: ["KeyD"] } }],
])("what is usable of %s is kept", (saved, expected) => {
  vi.stubGlobal("window", { localStorage: { getItem: () => saved } });
  expect(load("localStorage", "key", DEFAULTS)).toEqual(expected);
});
