// The page's long-lived parts, wired together once.
import { playMoments } from "./game/sound";
import { Controls } from "./input/controls";
import { listenToGamepads } from "./input/gamepad";
import { listenToKeyboard } from "./input/keyboard";
import { invitedCode, showCodeInAddress } from "./invite";
import { GameClient } from "./net/gameClient";
import { HubClient } from "./net/hubClient";

export const client = new GameClient(new HubClient(), invitedCode());
export const controls = new Controls(client);

listenToKeyboard(controls, client);
listenToGamepads(controls);
client.match.moments.subscribe((moments) => playMoments(moments, client.view.get().seat?.playerId));
client.view.subscribe(({ code }) => showCodeInAddress(code));
