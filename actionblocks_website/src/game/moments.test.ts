import { expect, test } from "vitest";
import { match, player } from "../testStates";
import { momentsBetween } from "./moments";

test("a clear names the row that the ghost completed", () => {
  const before = match([player("ada", { board: "000000001011" })]);
  const after = match([player("ada", { lines: 1, score: 104 })]);
  expect(momentsBetween(before, after)).toMatchObject([
    { kind: "clear", playerId: "ada", lines: 1, rows: [2], points: 104 },
    { kind: "lock", landing: [[1, 2]] },
  ]);
});

test("a board that an item changed is a hit and no lock", () => {
  const hit = { playerId: null, place: null, targetId: "ada", itemId: "add_line", itemName: "Add Line" };
  const after = match([player("ada", { board: "000000008808" })], { events: [{ type: "itemUsed", ...hit }] });
  expect(momentsBetween(match([player("ada")]), after).map(({ kind }) => kind)).toEqual(["hit"]);
});

test("the countdown ticks once a second", () => {
  const at = (countdown: number) => match([], { phase: "countdown", countdown });
  expect(momentsBetween(at(2.5), at(2.01))).toEqual([]);
  expect(momentsBetween(at(2.01), at(2))).toMatchObject([{ kind: "count" }]);
  expect(momentsBetween(at(0.01), match([]))).toMatchObject([{ kind: "go" }]);
});
