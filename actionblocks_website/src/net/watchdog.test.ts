import { beforeEach, expect, test, vi } from "vitest";
import { Watchdog } from "./watchdog";

const never = () => new Promise(() => {});

beforeEach(() => {
  vi.useFakeTimers();
});

test("a line that answers nothing is dead after 2.5 s, however many moves follow", async () => {
  const onDead = vi.fn();
  const watchdog = new Watchdog(never, onDead);
  watchdog.expectAnswer();
  await vi.advanceTimersByTimeAsync(2499);
  watchdog.expectAnswer();
  expect(onDead).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(onDead).toHaveBeenCalledOnce();
});

test("a quiet line that answers the probe lives", async () => {
  const onDead = vi.fn();
  new Watchdog(async () => {}, onDead).expectAnswer();
  await vi.runAllTimersAsync();
  expect(onDead).not.toHaveBeenCalled();
});

test("a line that is heard from is not probed", async () => {
  const probe = vi.fn(never);
  const watchdog = new Watchdog(probe, () => {});
  watchdog.expectAnswer();
  watchdog.reset();
  await vi.runAllTimersAsync();
  expect(probe).not.toHaveBeenCalled();
});
