import { useEffect, useRef, useState } from "react";
import { client } from "../app";
import { TROPHY } from "../draw/pictures";
import { ACTION_NAMES, type Action } from "../input/bindings";
import { inviteLink, isOnThisComputerOnly } from "../invite";
import { isHost } from "../net/gameClient";
import type { JoinResult, LobbyPlayer, MatchResult } from "../net/types";
import { preferences } from "../preferences";
import { BlockPicture } from "./BlockPicture";
import { BotLevelPicker } from "./BotLevelPicker";
import { useInitialFocus } from "./hooks";
import { IconButton } from "./Icon";
import { ItemGuide } from "./ItemGuide";
import { KeyHint } from "./KeyHint";
import { SpeedControl } from "./SpeedControl";
import { placeName, winCount } from "./words";

const BASICS: Action[] = ["MoveLeft", "MoveRight", "RotateCw", "SoftDrop", "HardDrop", "Hold", "UseItem", "NextTarget"];

export function Lobby({ seat }: { seat: JoinResult }) {
  const { code, players, maxPlayers, lastResults } = seat.lobby;
  const openSeats = Array.from({ length: maxPlayers - players.length }, (_, index) => players.length + index + 1);
  return (
    <main className="lobby">
      <div className="stack">
        <Invitation code={code} />
        <section className="panel">
          <div className="spread wrap">
            <h2>
              Players{" "}
              <span className="dim">
                {players.length}/{maxPlayers}
              </span>
            </h2>
            {isHost(seat) && (
              <div className="row">
                <BotLevelPicker />
                <button
                  type="button"
                  disabled={openSeats.length === 0}
                  onClick={() => client.addBot(preferences.get().botLevel)}
                >
                  Add bot
                </button>
              </div>
            )}
          </div>
          <ul className="seats">
            {players.map((player) => (
              <Seat key={player.id} player={player} seat={seat} />
            ))}
            {openSeats.map((number) => (
              <li key={number} className="open">
                Open seat
              </li>
            ))}
          </ul>
          <div className="spread start">
            <SpeedControl seat={seat} />
            <StartButton seat={seat} />
          </div>
        </section>
      </div>
      {lastResults ? (
        <Results results={lastResults} playerId={seat.playerId} />
      ) : (
        <section className="panel">
          <h2>Items</h2>
          <ItemGuide />
        </section>
      )}
      <ul className="basics key-hint" aria-label="Keys">
        {BASICS.map((action) => (
          <li key={action}>
            <KeyHint action={action} /> {ACTION_NAMES[action]}
          </li>
        ))}
      </ul>
    </main>
  );
}

function Invitation({ code }: { code: string }) {
  const link = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(inviteLink(code));
      setCopied(true);
    } catch {
      // Over plain HTTP, as on a LAN, there is no clipboard API.
      link.current?.select();
      setCopied(document.execCommand("copy"));
    }
  }

  return (
    <section className="panel invitation">
      <h1 {...useInitialFocus()}>
        <span className="label">Lobby </span>
        <span className="lobby-code">{code}</span>
      </h1>
      <div className="row">
        <input ref={link} aria-label="Invite link" readOnly value={inviteLink(code)} />
        <button type="button" className="second" aria-live="polite" onClick={copy}>
          {copied ? "Copied!" : "Copy link"}
        </button>
      </div>
      {isOnThisComputerOnly() && (
        <p className="dim">
          This link works on this computer only. For friends, start the server with <code>--host 0.0.0.0</code> and open
          the address that it prints.
        </p>
      )}
    </section>
  );
}

function Seat({ player, seat }: { player: LobbyPlayer; seat: JoinResult }) {
  const isMe = player.id === seat.playerId;
  const roles = [isMe && "You", player.isHost && "Host", player.isBot && "Bot", !player.connected && "Away"];
  return (
    <li>
      <div>
        <b className="name">{player.name}</b>
        <p className="label">{roles.filter(Boolean).join(" · ") || "Guest"}</p>
      </div>
      {player.wins > 0 && <span className="wins">{winCount(player.wins)}</span>}
      {isHost(seat) && !isMe && (
        <IconButton icon="close" label={`Remove ${player.name}`} onClick={() => client.kick(player.id)} />
      )}
    </li>
  );
}

function StartButton({ seat }: { seat: JoinResult }) {
  const { phase, players, lastResults } = seat.lobby;
  if (phase === "playing") return <p className="dim">The match is on…</p>;
  if (!isHost(seat)) return <p className="dim">Waiting for the host to start…</p>;
  const firstMatch = players.length > 1 ? "Start match" : "Start solo";
  return (
    <button type="button" className="primary big" onClick={() => client.startMatch()}>
      {lastResults ? "Rematch" : firstMatch} <KeyHint action="Rematch" />
    </button>
  );
}

function Results({ results, playerId }: { results: MatchResult[]; playerId: string }) {
  return (
    <section className="panel last-match">
      <h2>Last match</h2>
      {results.length > 1 && (
        <div className="trophy">
          <BlockPicture picture={TROPHY} />
        </div>
      )}
      <table className="results">
        <thead>
          <tr>
            <th>Place</th>
            <th>Player</th>
            <th>Lines</th>
            <th>Score</th>
          </tr>
        </thead>
        <tbody>
          {results.map(({ id, name, place, lines, score }) => (
            <tr key={id} className={place === 1 && results.length > 1 ? "first" : undefined}>
              <td>{placeName(place)}</td>
              <th scope="row" className="name">
                <bdi>{name}</bdi> {id === playerId && <span className="label">You</span>}
              </th>
              <td>{lines}</td>
              <td>{score}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
