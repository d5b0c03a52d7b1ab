import { expect, test } from "vitest";
import { match, player } from "../testStates";
import { applyDelta } from "./delta";

test("objects merge, players go by index, and the rest keeps its identity", () => {
  const before = match([player("ada"), player("bob")]);
  const after = applyDelta(before, { players: { 1: { active: { cells: [[2, 0]] }, ghost: null } } });
  expect(after.players[1]).toMatchObject({ name: "bob", active: { type: 9, cells: [[2, 0]] }, ghost: null });
  expect(after.players[0]).toBe(before.players[0]);
  expect(before).toEqual(match([player("ada"), player("bob")]));
});

test("a list replaces a list, and an object replaces null", () => {
  const hold = { type: 1, items: [], itemIndex: -1, itemId: null };
  const before = match([player("ada", { inventory: ["nuke", "swap"] })]);
  const [after] = applyDelta(before, { players: { 0: { inventory: ["swap"], hold } } }).players;
  expect([after?.inventory, after?.hold]).toEqual([["swap"], hold]);
});

test("events last for one state", () => {
  const withEvent = applyDelta(match([]), { events: [{ type: "eliminated" }] });
  expect(withEvent.events).toHaveLength(1);
  expect(applyDelta(withEvent, {}).events).toEqual([]);
});
