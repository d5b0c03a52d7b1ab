import { beforeEach, expect, test, vi } from "vitest";
import { lobby, match, player } from "../testStates";
import { GameClient } from "./gameClient";
import type { Hub, Pushes } from "./hubClient";

const SEAT = { playerId: "ada", lobby: lobby() };

let client: GameClient;
let push: Pushes;
let setOnline: (online: boolean) => void;
let answers: Record<string, () => unknown>;
let calls: unknown[][];

const callsOf = (method: string) => calls.filter(([name]) => name === method);
const refuse = (message: string) => () => Promise.reject(new Error(message));

beforeEach(() => {
  vi.useFakeTimers();
  calls = [];
  answers = { CreateLobby: () => SEAT, Rejoin: () => SEAT, HoldSeat: () => "token", GetItems: () => [] };
  const call = async (method: string, ...args: unknown[]) => {
    calls.push([method, ...args]);
    return answers[method]?.();
  };
  const start: Hub["start"] = (...handlers) => {
    [push, setOnline] = handlers;
  };
  client = new GameClient({ start, invoke: call, send: call } as Hub, "");
  setOnline(true);
});

test("pushes that overtake the join's result are kept", async () => {
  answers.CreateLobby = () => {
    push.LobbyUpdated(lobby({ hostId: "bob" }));
    push.MatchState(match([player("bob")]));
    return { ...SEAT, lobby: lobby({ phase: "waiting" }) };
  };
  await client.createLobby("Ada");
  expect(client.view.get().seat?.lobby.hostId).toBe("bob");
  expect(client.match.state.get()?.players).toHaveLength(1);
});

test("an unreachable lobby is tried until it answers", async () => {
  await client.createLobby("Ada");
  answers.Rejoin = refuse("No answer.");
  push.SeatLost({ reason: "unreachable", message: "No answer." });
  await vi.advanceTimersByTimeAsync(10_000);
  expect(client.view.get()).toMatchObject({ seat: null, error: "No answer." });
  answers.Rejoin = () => SEAT;
  await vi.advanceTimersByTimeAsync(3000);
  expect(client.view.get()).toMatchObject({ seat: SEAT, error: "" });
});

test("an unreachable lobby is given up after 30 s", async () => {
  await client.createLobby("Ada");
  answers.Rejoin = refuse("No answer.");
  push.SeatLost({ reason: "unreachable", message: "No answer." });
  await vi.advanceTimersByTimeAsync(30_000);
  expect([client.view.get().token, vi.getTimerCount()]).toEqual(["", 0]);
});

test("a new lobby ends the tries for the old one", async () => {
  await client.createLobby("Ada");
  push.SeatLost({ reason: "unreachable", message: "No answer." });
  await client.createLobby("Ada");
  await vi.advanceTimersByTimeAsync(30_000);
  expect(callsOf("Rejoin")).toEqual([]);
});

test("a seat that was left while the connection was down is not taken back", async () => {
  await client.createLobby("Ada");
  setOnline(false);
  client.leave();
  setOnline(true);
  expect(callsOf("Rejoin")).toEqual([]);
});

test("the target skips those who are out, and returns to oneself", async () => {
  await client.createLobby("Ada");
  push.MatchState(match([player("bob", { alive: false }), player("ada"), player("cy")]));
  client.targetNumber(2);
  client.targetNext();
  client.targetNext();
  client.targetNumber(3);
  expect(callsOf("SelectTarget").map(([, id]) => id)).toEqual(["cy", "ada", "cy"]);
  push.MatchDelta({ players: { 2: { alive: false } } });
  expect(client.view.get().targetId).toBe("");
});

test("a rematch cuts a match short only when no person is left in it, and spares the leading bot", async () => {
  const member = (id: string, isBot: boolean) => ({ id, name: id, isBot, isHost: false, connected: true, wins: 0 });
  await client.createLobby("Ada");
  push.LobbyUpdated(lobby({ players: [member("bob", false), member("Easy Bot", true), member("Hard Bot", true)] }));
  const bots = [player("Easy Bot", { score: 9 }), player("Hard Bot")];
  push.MatchState(match([player("ada", { alive: false }), player("bob"), ...bots]));
  calls = [];
  client.startMatch();
  expect(calls).toEqual([]);
  push.MatchDelta({ players: { 1: { alive: false } } });
  client.startMatch();
  client.startMatch();
  await vi.runAllTimersAsync();
  expect(calls).toEqual([
    ["Kick", "Hard Bot"],
    ["AddBot", "Hard"],
  ]);
});
