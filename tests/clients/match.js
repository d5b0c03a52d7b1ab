// Plays a match between two official clients, and prints what each of them saw.
// node match.js HUB_URL TRANSPORT PROTOCOL [stateful]

import { EventEmitter, once } from "node:events";
import { HttpTransportType, HubConnectionBuilder, LogLevel } from "@microsoft/signalr";
import { MessagePackHubProtocol } from "@microsoft/signalr-protocol-msgpack";

const [url, transport, protocol, stateful] = process.argv.slice(2);

class Player {
  events = [];
  #states = new EventEmitter();

  constructor() {
    const builder = new HubConnectionBuilder().withUrl(url, HttpTransportType[transport]).configureLogging(LogLevel.Error);
    if (protocol === "messagepack") builder.withHubProtocol(new MessagePackHubProtocol());
    if (stateful) builder.withStatefulReconnect();
    this.hub = builder.build();
    this.hub.on("LobbyUpdated", () => {});
    this.hub.on("MatchState", (state) => {
      this.state = state;
      this.events.push(...state.events.map((event) => [event.type, event.targetId ?? event.playerId]));
      this.#states.emit("state");
    });
  }

  get self() {
    return this.state.players.find((player) => player.id === this.id);
  }

  async join(method, ...parameters) {
    await this.hub.start();
    const { playerId, lobby } = await this.hub.invoke(method, ...parameters);
    this.id = playerId;
    return lobby.code;
  }

  async until(condition) {
    while (!this.state || !condition()) await once(this.#states, "state");
  }

  async dropUntil(condition) {
    while (!condition()) {
      const score = this.self.score;
      await this.hub.invoke("Input", "HardDrop");
      await this.until(() => this.self.score > score || condition());
    }
  }

  async earnAndUseItem(target) {
    await this.until(() => this.state.phase === "running");
    await this.dropUntil(() => this.self.inventory.length > 0);
    await this.hub.invoke("SelectTarget", target.id);
    if (stateful) this.#cutAfterNextSend();
    await this.hub.invoke("Input", "UseItem");
  }

  // The call then arrives or not, and its answer never does. The client offers no public way to its socket.
  #cutAfterNextSend() {
    const socket = this.hub.connection.transport._webSocket;
    const send = socket.send.bind(socket);
    socket.send = (data) => {
      send(data);
      socket.terminate();
    };
  }
}

const [host, guest] = [new Player(), new Player()];
const code = await host.join("CreateLobby", "Zoë");
await guest.join("JoinLobby", code, "Guest");
const error = await guest.hub.invoke("StartGame").catch((error) => error.message);
await host.hub.invoke("StartGame");
await host.earnAndUseItem(guest);
await guest.earnAndUseItem(host);
await guest.dropUntil(() => !guest.self.alive);
for (const player of [host, guest]) await player.until(() => player.state.phase === "finished");

const views = [host, guest].map(({ id, self, events, state }) => ({ id, name: self.name, events, winner: state.winnerId }));
console.log(JSON.stringify({ error, views }));
for (const player of [host, guest]) await player.hub.stop();
