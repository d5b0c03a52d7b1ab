// The page's long-lived parts, wired together once.
import { playMoments } from "./game/sound";
import { Controls } from "./input/controls";
import { listenToGamepads } from "./input/gamepad";
import { listenToKeyboard } from "./input/keyboard";
import { invitedCode, showCodeInAddress } from "./invite";
import { GameClient } from "./net/gameClient";
import { HubClient } from "./net/hubClient";
import { preferences } from "./preferences";

export const client = new GameClient(new HubClient(), invitedCode());
export const controls = new Controls(client);

listenToKeyboard(controls, client);
listenToGamepads(controls, enterByGamepad);
client.match.moments.subscribe((moments) => playMoments(moments, client.view.get().seat?.playerId));
client.view.subscribe(({ code }) => showCodeInAddress(code));
client.view.subscribe(() => controls.renewSoftDrop());
client.match.outline.subscribe(() => controls.renewSoftDrop());

/** On the first screen, Start accepts the invitation, or else plays against bots. */
function enterByGamepad(): void {
  const { connection, seat, token, joining, code } = client.view.get();
  if (connection !== "online" || seat || token || joining) return;
  const { name, botLevel } = preferences.get();
  void (code ? client.joinLobby(code, name) : client.playAgainstBots(name, botLevel));
}
