import { levelOfBot, onlyBotsAreLeft } from "../game/bots";
import { LiveMatch, rivalsOf } from "../game/liveMatch";
import { load, save } from "../storage";
import { Store } from "../store";
import type { BotLevel, Hub, InputAction } from "./hubClient";
import type { ItemInfo, JoinResult, LobbyState, MatchState, PlayerState, SeatLost } from "./types";

/** Everything but the match itself. It changes seldom, so React renders from it. */
export interface View {
  connection: "connecting" | "online" | "offline";
  /** The lobby that the player is in, or was invited to, or may want to return to. */
  code: string;
  seat: JoinResult | null;
  /** Takes the seat back after a reload or a lost connection. Empty when there is nothing to take back. */
  token: string;
  joining: boolean;
  /** The rival that items go to. Empty for oneself. */
  targetId: string;
  /** The game's speed, or while it is paused the speed that it had. */
  speed: number;
  rematchWanted: boolean;
  items: ItemInfo[];
  error: string;
  notice: string;
}

const SAVED_SEAT = "actionblocks.seat";
const NO_SEAT = { code: "", token: "", targetId: "", speed: 1 };
const SEAT_HELD_MS = 30_000;
const REJOIN_RETRY_MS = 3000;
const QUICK_MATCH_BOTS = 3;

/** The player's side of the protocol: getting a seat, keeping it, and acting from it. */
export class GameClient {
  readonly view: Store<View>;
  readonly match = new LiveMatch();
  /** A push can be dispatched before the call that joined resolves, and is then newer than that call's result. */
  private lastPushed: LobbyState | null = null;
  private rejoinTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly hub: Hub,
    invitedCode: string,
  ) {
    const saved = load("sessionStorage", SAVED_SEAT, NO_SEAT);
    const resumes = saved.token && (!invitedCode || invitedCode === saved.code);
    this.view = new Store<View>({
      ...(resumes ? saved : { ...NO_SEAT, code: invitedCode }),
      connection: "connecting",
      seat: null,
      joining: false,
      rematchWanted: false,
      items: [],
      error: "",
      notice: "",
    });
    this.view.subscribe(({ code, token, targetId, speed }) =>
      save("sessionStorage", SAVED_SEAT, { code, token, targetId, speed }),
    );
    this.match.state.subscribe((state) => this.dropTargetIfOut(state));
    hub.start(
      {
        LobbyUpdated: (lobby) => this.onLobby(lobby),
        MatchState: (state) => this.match.show(state),
        MatchDelta: (patch) => this.match.patch(patch),
        Kicked: () => this.standUp({ error: "The host removed you from the lobby." }),
        SeatLost: (loss) => this.onSeatLost(loss),
        ServerNotice: (notice) => this.view.update({ notice }),
      },
      (online) => this.onConnection(online),
    );
  }

  createLobby(name: string): Promise<void> {
    return this.attempt(() => this.enter(() => this.hub.invoke("CreateLobby", name)));
  }

  joinLobby(code: string, name: string): Promise<void> {
    return this.attempt(() => this.enter(() => this.hub.invoke("JoinLobby", code, name)));
  }

  playAgainstBots(name: string, level: BotLevel): Promise<void> {
    return this.attempt(async () => {
      await this.enter(() => this.hub.invoke("CreateLobby", name));
      for (let bots = 0; bots < QUICK_MATCH_BOTS; bots++) await this.hub.invoke("AddBot", level);
      await this.hub.invoke("StartGame");
    });
  }

  leave(): void {
    this.hub.send("LeaveLobby");
    this.standUp({ error: "" });
  }

  addBot(level: BotLevel): Promise<void> {
    return this.attempt(() => this.hub.invoke("AddBot", level));
  }

  kick(playerId: string): Promise<void> {
    return this.attempt(() => this.hub.invoke("Kick", playerId));
  }

  setSpeed(speed: number): Promise<void> {
    return this.attempt(() => this.hub.invoke("SetGameSpeed", speed));
  }

  togglePause(): void {
    const { seat, speed } = this.view.get();
    if (seat && isHost(seat) && this.match.state.get()?.phase === "running") {
      void this.setSpeed(seat.lobby.gameSpeed === 0 ? speed : 0);
    }
  }

  /** Starts a match. The server refuses while it shows results, so then it starts as soon as they are over. */
  startMatch(): void {
    const { seat, rematchWanted } = this.view.get();
    const match = this.match.state.get();
    if (!seat || !isHost(seat) || rematchWanted) return;
    if (seat.lobby.phase === "waiting") void this.attempt(() => this.hub.invoke("StartGame"));
    else if (match?.phase === "finished") this.view.update({ rematchWanted: true });
    else if (match && onlyBotsAreLeft(seat.lobby, match.players)) {
      this.view.update({ rematchWanted: true });
      void this.attempt(() => this.endMatchOfBots(match.players));
    }
  }

  input(action: InputAction): void {
    if (this.match.state.get()) this.hub.send("Input", action);
  }

  /** 1 is oneself, then come the rivals in match order. */
  targetNumber(number: number): void {
    const chosen = this.targets()[number - 1];
    if (!chosen?.alive) return;
    this.view.update({ targetId: number === 1 ? "" : chosen.id });
    this.hub.send("SelectTarget", chosen.id);
  }

  targetNext(): void {
    const targets = this.targets();
    const current = targets.findIndex(({ id }) => id === this.view.get().targetId);
    const next = targets.findIndex(({ alive }, index) => alive && index > Math.max(current, 0));
    this.targetNumber(Math.max(next, 0) + 1);
  }

  /** A match ends only when one player is left, so every bot but the leader makes way for a fresh one. */
  private async endMatchOfBots(players: PlayerState[]): Promise<void> {
    const trailing = players.filter(({ alive }) => alive).sort((one, other) => one.score - other.score);
    for (const { id, name } of trailing.slice(0, -1)) {
      await this.hub.invoke("Kick", id);
      await this.hub.invoke("AddBot", levelOfBot(name) ?? "Normal");
    }
  }

  private targets() {
    const players = this.match.state.get()?.players ?? [];
    const me = players.find(({ id }) => id === this.view.get().seat?.playerId);
    return me?.alive ? [me, ...rivalsOf(players, me.id)] : [];
  }

  private dropTargetIfOut(state: MatchState | null): void {
    const { targetId } = this.view.get();
    if (state && targetId && !state.players.some(({ id, alive }) => id === targetId && alive)) {
      this.view.update({ targetId: "" });
    }
  }

  private async attempt(action: () => Promise<unknown>): Promise<void> {
    this.view.update({ error: "" });
    try {
      await action();
    } catch (error) {
      this.view.update({ error: (error as Error).message, joining: false, rematchWanted: false });
    }
  }

  private async enter(join: () => Promise<JoinResult>): Promise<void> {
    if (this.view.get().token) this.leave(); // Gives up the seat that is still being tried in the background.
    this.view.update({ joining: true });
    this.lastPushed = null;
    this.sitDown(await join());
    const token = await this.hub.invoke("HoldSeat");
    if (this.view.get().seat) this.view.update({ token });
  }

  private async rejoin(giveUpAt = Date.now() + SEAT_HELD_MS): Promise<void> {
    const { token } = this.view.get();
    const stillWanted = () => this.view.get().token === token && this.view.get().connection === "online";
    if (!token || !stillWanted()) return;
    this.lastPushed = null;
    try {
      const seat = await this.hub.invoke("Rejoin", token);
      if (!stillWanted()) return;
      this.sitDown(seat);
      if (seat.lobby.phase === "playing") this.hub.send("SelectTarget", this.view.get().targetId || seat.playerId);
    } catch (error) {
      if (!stillWanted()) return;
      const { message } = error as Error;
      if (message === "Seat not found." || Date.now() >= giveUpAt) this.loseSeat("Your seat in the lobby is gone.");
      else this.rejoinLater(message, giveUpAt);
    }
  }

  private rejoinLater(error: string, giveUpAt: number): void {
    this.match.clear();
    this.view.update({ seat: null, error });
    clearTimeout(this.rejoinTimer);
    this.rejoinTimer = setTimeout(() => this.rejoin(giveUpAt), REJOIN_RETRY_MS);
  }

  private sitDown({ playerId, lobby }: JoinResult): void {
    this.view.update({ seat: { playerId, lobby }, code: lobby.code, joining: false, error: "" });
    this.onLobby(this.lastPushed?.code === lobby.code ? this.lastPushed : lobby);
  }

  private standUp(changes: Partial<View>): void {
    clearTimeout(this.rejoinTimer);
    this.view.update({ ...NO_SEAT, seat: null, rematchWanted: false, ...changes });
    this.match.clear();
  }

  /** Keeps the code, so that joining again is one click. */
  private loseSeat(error: string): void {
    this.standUp({ error, code: this.view.get().code });
  }

  private onLobby(lobby: LobbyState): void {
    this.lastPushed = lobby;
    const { seat, speed, rematchWanted } = this.view.get();
    if (seat?.lobby.code !== lobby.code) return;
    this.view.update({ seat: { ...seat, lobby }, speed: lobby.gameSpeed || speed });
    if (lobby.phase === "waiting") {
      this.match.clear();
      this.view.update({ targetId: "", rematchWanted: false });
      if (rematchWanted) this.startMatch();
    }
  }

  private onSeatLost({ reason, message }: SeatLost): void {
    if (reason === "replaced") this.loseSeat(message);
    else this.rejoinLater(message, Date.now() + SEAT_HELD_MS);
  }

  private onConnection(online: boolean): void {
    clearTimeout(this.rejoinTimer);
    if (!online) {
      this.view.update({ connection: "offline" });
      return;
    }
    this.view.update({ connection: "online", notice: "" });
    this.hub.send("UseDeltas");
    const { seat, token } = this.view.get();
    if (seat && !token) this.loseSeat("The connection was lost before your seat was saved.");
    void this.rejoin();
    this.hub.invoke("GetItems").then(
      (items) => this.view.update({ items }),
      () => {}, // The next connection asks again.
    );
  }
}

export function isHost({ playerId, lobby }: JoinResult): boolean {
  return lobby.hostId === playerId;
}
