// A station is one player's board with everything around it.
import { client } from "../app";
import { drawInventory, drawPieces } from "../draw/trays";
import { levelOfBot, onlyBotsAreLeft } from "../game/bots";
import type { Contestant, Outline } from "../game/liveMatch";
import { isHost } from "../net/gameClient";
import { useStore } from "./hooks";
import { Icon } from "./Icon";
import { KeyHint } from "./KeyHint";
import { BoardCanvas, ItemAdvice, PlayerText, Tray } from "./live";
import { placeName } from "./words";

interface Props {
  player: Contestant;
  outline: Outline;
}

const STATS = ["score", "lines", "level"] as const;

export function OwnStation({ player, outline }: Props) {
  const { id } = player;
  return (
    <section className="own" aria-label="Your board">
      <div className="side">
        <p className="label">Hold</p>
        <Tray
          playerId={id}
          className="hold"
          paint={(pen, { hold, holdUsed }) => {
            pen.globalAlpha = holdUsed ? 0.35 : 1;
            drawPieces(pen, hold ? [hold] : []);
          }}
        />
        <dl>
          {STATS.map((stat) => (
            <div key={stat}>
              <dt className="label">{stat}</dt>
              <dd>
                <PlayerText playerId={id} className={stat} text={(state) => state[stat]} />
              </dd>
            </div>
          ))}
        </dl>
        {player.alive && (
          <p className="conditions">
            <PlayerText playerId={id} text={({ pendingGarbage: rows }) => rows > 0 && `${rows} incoming`} />
            <EffectTimers playerId={id} />
          </p>
        )}
      </div>
      <Board player={player} outline={outline} number={1} />
      <div className="side">
        {outline.previews > 0 && (
          <>
            <p className="label">Next</p>
            <Tray playerId={id} className="next" paint={(pen, { next }) => drawPieces(pen, next)} />
          </>
        )}
        <ul className="item-keys key-hint">
          <li>
            <KeyHint action="UseItem" /> Use item
          </li>
          <li>
            <KeyHint action="NextTarget" /> Next target
          </li>
        </ul>
      </div>
      {player.alive ? <ItemAdvice playerId={id} /> : <OutNote outline={outline} />}
    </section>
  );
}

/** Nobody has to watch bots play on. */
function OutNote({ outline }: { outline: Outline }) {
  const { seat } = useStore(client.view);
  const canCutShort =
    seat && isHost(seat) && outline.phase === "running" && onlyBotsAreLeft(seat.lobby, outline.players);
  return (
    <>
      <p className="advice">{canCutShort ? "You are out. Only bots are left." : "You are out."}</p>
      {canCutShort && (
        <button type="button" className="primary again" onClick={() => client.startMatch()}>
          Rematch <KeyHint action="Rematch" />
        </button>
      )}
    </>
  );
}

/** `number` is the key that targets this player. Someone who only watches has none. */
export function Board({ player, outline, number }: Props & { number: number | undefined }) {
  const { seat, targetId } = useStore(client.view);
  const { id, name, alive, place } = player;
  const member = seat?.lobby.players.find((member) => member.id === id);
  const level = (member?.isBot && levelOfBot(name)) || "";
  const isMine = id === seat?.playerId;
  const canAim = outline.phase !== "finished" && outline.players.some((one) => one.alive && one.id === seat?.playerId);
  const isTarget = canAim && (targetId ? id === targetId : isMine);
  return (
    <button
      type="button"
      className={alive ? "board" : "board out"}
      aria-pressed={isTarget}
      disabled={!canAim || !alive}
      onClick={() => number && client.targetNumber(number)}
    >
      <span className="nameplate">
        {number && <kbd className="key-hint">{number}</kbd>}
        <span className="unseen">Target </span>
        <b className="name">
          <span className="bot-level">{level}</span>
          {name.slice(level.length)}
        </b>
        {!isMine && <PlayerText playerId={id} className="points" text={({ score }) => score} />}
        {!!member?.wins && <span className="wins">★{member.wins}</span>}
        {isTarget && <Icon name="target" />}
      </span>
      <span className="well">
        <BoardCanvas playerId={id} columns={outline.width} />
        {alive && !isMine && (
          <span className="conditions">
            {member?.connected === false && <span>Away</span>}
            <EffectTimers playerId={id} />
          </span>
        )}
        {isMine && outline.phase === "countdown" && (
          <span key={outline.countdown} className="stamp count">
            {outline.countdown || ""}
          </span>
        )}
        {place !== null && outline.players.length > 1 && <span className="stamp">{placeName(place)}</span>}
      </span>
      <Tray playerId={id} className="inventory" paint={(pen, { inventory }) => drawInventory(pen, inventory)} />
    </button>
  );
}

function EffectTimers({ playerId }: { playerId: string }) {
  const timer = (name: string, seconds: number) => seconds > 0 && `${Math.ceil(seconds)}\u00a0s ${name}`;
  return (
    <>
      <PlayerText playerId={playerId} text={(state) => timer("Blackout", state.invisibleRemaining)} />
      <PlayerText playerId={playerId} text={(state) => timer("Odd shapes", state.transformedRemaining)} />
    </>
  );
}
