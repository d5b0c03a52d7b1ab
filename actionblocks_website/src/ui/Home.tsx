import { useState } from "react";
import { client } from "../app";
import { TITLE } from "../draw/pictures";
import { preferences } from "../preferences";
import { BlockPicture } from "./BlockPicture";
import { BotLevelPicker } from "./BotLevelPicker";
import { useStore } from "./hooks";
import { ItemGuide } from "./ItemGuide";

export function Home() {
  const { items } = useStore(client.view);
  return (
    <main className="home">
      <div className="hero">
        <h1>
          <span className="unseen">Action Blocks</span>
          <BlockPicture picture={TITLE} />
        </h1>
        <p>
          Stack fast. Grab items. <b>Bury your friends.</b>
        </p>
        <p className="dim">A falling-block battle for up to 8 players.</p>
      </div>
      <EntryForm />
      {items.length > 0 && (
        <section className="home-items">
          <h2>Items</h2>
          <ItemGuide />
        </section>
      )}
    </main>
  );
}

function EntryForm() {
  const { connection, joining, code: invitation } = useStore(client.view);
  const { name, botLevel } = useStore(preferences);
  const [typedCode, setTypedCode] = useState<string>();
  const code = typedCode ?? invitation;
  const disabled = connection !== "online" || joining;

  const join = (
    <div className="row">
      <input
        className="code"
        aria-label="Lobby code"
        placeholder="Lobby code"
        value={code}
        onChange={(event) => setTypedCode(event.target.value.trim().toUpperCase().slice(0, 6))}
        autoCapitalize="characters"
        autoComplete="off"
        spellCheck={false}
      />
      <button type={code ? "submit" : "button"} className={code && "primary"} disabled={disabled || !code}>
        Join
      </button>
    </div>
  );

  return (
    <form
      className="panel entry"
      onSubmit={(event) => {
        event.preventDefault();
        void (code ? client.joinLobby(code, name) : client.createLobby(name));
      }}
    >
      <label>
        <span className="label">Your name</span>
        <input
          // biome-ignore lint/a11y/noAutofocus: typing a name and pressing Enter is all that this screen is for.
          autoFocus={matchMedia("(pointer: fine)").matches}
          value={name}
          onChange={(event) => preferences.update({ name: event.target.value })}
          maxLength={16}
          placeholder="Player"
          autoComplete="nickname"
        />
      </label>
      <h2 className="label rule">{invitation ? "You are invited" : "With friends"}</h2>
      {invitation && join}
      {/* Enter joins if there is a code, and creates a lobby if not. */}
      <button
        type={code ? "button" : "submit"}
        className={code ? undefined : "primary"}
        disabled={disabled}
        onClick={code ? () => client.createLobby(name) : undefined}
      >
        Create lobby
      </button>
      {!invitation && join}
      <h2 className="label rule">On your own</h2>
      <button
        type="button"
        className="second"
        disabled={disabled}
        onClick={() => client.playAgainstBots(name, botLevel)}
      >
        Play against bots
      </button>
      <BotLevelPicker />
    </form>
  );
}
