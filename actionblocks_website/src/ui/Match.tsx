import { type CSSProperties, useRef } from "react";
import { client } from "../app";
import { type Outline, rivalsOf } from "../game/liveMatch";
import { isHost } from "../net/gameClient";
import type { JoinResult } from "../net/types";
import { useInitialFocus, useSize, useStore } from "./hooks";
import { KeyHint } from "./KeyHint";
import { layoutFor } from "./layout";
import { Board, OwnStation } from "./Stations";
import { TouchPad } from "./TouchPad";
import { placeName } from "./words";

interface Props {
  seat: JoinResult;
  outline: Outline;
}

export function Match({ seat, outline }: Props) {
  const arena = useRef<HTMLDivElement>(null);
  const area = useSize(arena);
  const me = outline.players.find(({ id }) => id === seat.playerId);
  const rivals = rivalsOf(outline.players, seat.playerId);
  const layout = area && layoutFor(area, outline, rivals.length, !!me, devicePixelRatio);
  const sizes = layout && {
    "--columns": outline.width,
    "--rows": outline.height,
    "--previews": outline.previews,
    "--own-cell": `${layout.ownCell}px`,
    "--rival-cell": `${layout.rivalCell}px`,
    "--rival-columns": layout.rivalColumns,
  };

  return (
    <main className="match" data-phase={outline.phase}>
      <h1 className="unseen" {...useInitialFocus()}>
        Match
      </h1>
      {!me && <p className="watching">You are watching. You play from the next match.</p>}
      <div ref={arena} className={`arena ${layout?.arrangement ?? ""}`} style={sizes as CSSProperties}>
        {layout && me && <OwnStation player={me} outline={outline} />}
        {layout && rivals.length > 0 && (
          <div className="rivals">
            {rivals.map((rival, index) => (
              <Board key={rival.id} player={rival} outline={outline} number={me && index + 2} />
            ))}
          </div>
        )}
        <div role="status" className="announcement">
          <Announcement seat={seat} outline={outline} />
        </div>
      </div>
      {me && <TouchPad />}
    </main>
  );
}

function Announcement({ seat, outline }: Props) {
  if (outline.phase === "finished") return <Ending seat={seat} outline={outline} />;
  if (seat.lobby.gameSpeed !== 0) return null;
  return (
    <div className="ribbon">
      <h2>Paused</h2>
      {isHost(seat) ? (
        <button type="button" className="primary" onClick={() => client.togglePause()}>
          Resume <KeyHint action="Pause" />
        </button>
      ) : (
        <p>The host paused the match.</p>
      )}
    </div>
  );
}

function Ending({ seat, outline: { players, winnerId } }: Props) {
  const { rematchWanted } = useStore(client.view);
  const isSolo = players.length === 1;
  const winner = isSolo ? undefined : players.find(({ id }) => id === winnerId);
  const place = players.find(({ id }) => id === seat.playerId)?.place;
  const won = winner?.id === seat.playerId;
  return (
    <div className={won ? "ribbon won" : "ribbon"}>
      <h2>
        {!winner && "Game over"}
        {won && "You win!"}
        {winner && !won && (
          <>
            <bdi>{winner.name}</bdi> wins
          </>
        )}
      </h2>
      {winner && !won && place && <p>You came {placeName(place)}.</p>}
      {isHost(seat) &&
        (rematchWanted ? (
          <p>Rematch coming up…</p>
        ) : (
          <button type="button" className={won ? undefined : "primary"} onClick={() => client.startMatch()}>
            {isSolo ? "Play again" : "Rematch"} <KeyHint action="Rematch" />
          </button>
        ))}
    </div>
  );
}
