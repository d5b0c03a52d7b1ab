import { expect, test } from "vitest";
import { player } from "../testStates";
import { adviceFor } from "./items";

const me = player("ada", { board: "000000001100" });

test.each([
  ["nuke", me, "good"],
  ["nuke", player("bob"), "bad"],
  ["blind", me, "bad"],
  ["blind", player("bob"), "good"],
  ["swap", me, "bad"],
  ["swap", player("bob"), "good"],
  ["swap", player("bob", { board: "000000001110" }), "bad"],
])("advice for %s, case %#", (itemId, target, verdict) => {
  expect(adviceFor(itemId, "Item", me, target).verdict).toBe(verdict);
});

test("a name cannot turn the words around it", () => {
  expect(adviceFor("nuke", "Item", me, player("\u202ebob")).text).toContain("\u2068\u202ebob\u2069. Target");
});
