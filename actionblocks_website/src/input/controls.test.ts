import { beforeEach, expect, test, vi } from "vitest";
import { Controls } from "./controls";

let sent: string[];
let controls: Controls;

beforeEach(() => {
  vi.useFakeTimers();
  sent = [];
  controls = new Controls({ input: (action) => sent.push(action), targetNext() {}, togglePause() {}, startMatch() {} });
});

test("a held direction repeats after 167 ms, every 33 ms, until it is released", () => {
  controls.press("key", "MoveLeft");
  const movesAfter = (milliseconds: number) => vi.advanceTimersByTime(milliseconds) && sent.length;
  expect([166, 1, 32, 1].map(movesAfter)).toEqual([1, 2, 2, 3]);
  controls.release("key");
  expect(movesAfter(1000)).toBe(3);
});

test("the later direction wins, and the earlier one takes over after a delay", () => {
  controls.press("left", "MoveLeft");
  controls.press("right", "MoveRight");
  vi.advanceTimersByTime(167);
  controls.release("right");
  expect(sent).toEqual(["MoveLeft", "MoveRight", "MoveRight"]);
  vi.advanceTimersByTime(167);
  expect(sent.slice(3)).toEqual(["MoveLeft"]);
});

test("soft drop lasts until its last key is released", () => {
  controls.press("arrow", "SoftDrop");
  controls.press("letter", "SoftDrop");
  controls.release("arrow");
  expect(sent).toEqual(["SoftDropStart"]);
  controls.releaseAll();
  expect(sent).toEqual(["SoftDropStart", "SoftDropStop"]);
});
