import { BOT_LEVELS, type BotLevel } from "../net/hubClient";
import type { LobbyState } from "../net/types";

/** The server names a bot after its level, as in "Hard Bot 2". */
export function levelOfBot(name: string): BotLevel | undefined {
  return BOT_LEVELS.find((level) => name.startsWith(level));
}

export function onlyBotsAreLeft({ players: members }: LobbyState, players: { id: string; alive: boolean }[]): boolean {
  return players.every(({ id, alive }) => !alive || members.some((member) => member.id === id && member.isBot));
}
