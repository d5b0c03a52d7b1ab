import { HubConnectionBuilder, LogLevel } from "@microsoft/signalr";
import type { Patch } from "./delta";
import type { ItemInfo, JoinResult, LobbyState, MatchState, SeatLost } from "./types";
import { Watchdog } from "./watchdog";

export const BOT_LEVELS = ["Easy", "Normal", "Hard"] as const;
export type BotLevel = (typeof BOT_LEVELS)[number];

export type InputAction =
  | "MoveLeft"
  | "MoveRight"
  | "RotateCw"
  | "RotateCcw"
  | "SoftDropStart"
  | "SoftDropStop"
  | "HardDrop"
  | "Hold"
  | "UseItem";

export interface Methods {
  CreateLobby(name: string): JoinResult;
  JoinLobby(code: string, name: string): JoinResult;
  LeaveLobby(): void;
  HoldSeat(): string;
  Rejoin(token: string): JoinResult;
  UseDeltas(): void;
  GetItems(): ItemInfo[];
  StartGame(): void;
  SetGameSpeed(speed: number): void;
  AddBot(level: BotLevel): void;
  Kick(playerId: string): void;
  Input(action: InputAction): void;
  SelectTarget(targetId: string): void;
}

export interface Pushes {
  LobbyUpdated(lobby: LobbyState): void;
  MatchState(state: MatchState): void;
  MatchDelta(patch: Patch): void;
  Kicked(): void;
  SeatLost(loss: SeatLost): void;
  ServerNotice(message: string): void;
}

export interface Hub {
  /** Connects, and connects again whenever the connection is lost or refused. */
  start(pushes: Pushes, onConnection: (online: boolean) => void): void;
  /** Rejects with an error whose message is fit to show to the player. */
  invoke<M extends keyof Methods>(method: M, ...args: Parameters<Methods[M]>): Promise<ReturnType<Methods[M]>>;
  /** Fire and forget: lost while there is no connection. */
  send<M extends keyof Methods>(method: M, ...args: Parameters<Methods[M]>): void;
}

declare global {
  interface Window {
    __ACTIONBLOCKS_CONFIG__?: { serverUrl?: string; hubPath?: string };
  }
}

const RETRY_MS = 1000;
// A hidden tab's timers may run only once a minute, but the library also pings when a message finds a ping overdue.
// With an interval this short, each of the server's own pings (every 15 s) does, so no timer is needed.
const KEEP_ALIVE_MS = 5000;

function hubUrl(): string {
  const config = window.__ACTIONBLOCKS_CONFIG__;
  return new URL(config?.serverUrl || config?.hubPath || "hub", location.href).href;
}

export class HubClient implements Hub {
  private readonly connection = new HubConnectionBuilder()
    .withUrl(hubUrl(), { timeout: 10_000 })
    .withKeepAliveInterval(KEEP_ALIVE_MS)
    .configureLogging(LogLevel.None) // Its lines hold the connection's secret URL.
    .build();
  private readonly watchdog = new Watchdog(
    () => this.connection.invoke("GetItems"),
    () => void this.connection.stop(),
  );

  start(pushes: Pushes, onConnection: (online: boolean) => void): void {
    for (const [name, handle] of Object.entries(pushes)) {
      this.connection.on(name, (payload) => {
        this.watchdog.reset();
        try {
          handle(payload);
        } catch (error) {
          reportError(error); // The library would only pass it to the log that is turned off.
        }
      });
    }
    let lastAttempt = 0;
    const connect = () => {
      lastAttempt = performance.now();
      this.connection.start().then(() => onConnection(true), retry);
    };
    const retry = () => {
      onConnection(false);
      setTimeout(connect, lastAttempt + RETRY_MS - performance.now());
    };
    this.connection.onclose(retry);
    // After a change of network the old socket is dead, and would take 30 s to time out.
    addEventListener("online", () => void this.connection.stop());
    connect();
  }

  async invoke<M extends keyof Methods>(method: M, ...args: Parameters<Methods[M]>): Promise<ReturnType<Methods[M]>> {
    try {
      return await this.connection.invoke(method, ...args);
    } catch (error) {
      throw new Error(/HubException: (.*)/s.exec(String(error))?.[1] ?? "The server did not answer. Try again.");
    }
  }

  send<M extends keyof Methods>(method: M, ...args: Parameters<Methods[M]>): void {
    this.connection.send(method, ...args).catch(() => {});
    if (method === "Input") this.watchdog.expectAnswer();
  }
}
