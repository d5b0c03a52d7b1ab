import { client } from "../app";
import { Header } from "./Header";
import { Home } from "./Home";
import { useStore } from "./hooks";
import { IconButton } from "./Icon";
import { Lobby } from "./Lobby";
import { Match } from "./Match";

export function Page() {
  const { seat, token, error } = useStore(client.view);
  const outline = useStore(client.match.outline);

  function screen() {
    if (seat) return outline ? <Match seat={seat} outline={outline} /> : <Lobby seat={seat} />;
    return token && !error ? <Rejoining /> : <Home />;
  }

  return (
    <div className={seat && outline ? "page in-match" : "page"}>
      <Header />
      <Banners />
      {screen()}
    </div>
  );
}

function Banners() {
  const { connection, seat, token, error, notice } = useStore(client.view);
  return (
    <div className="banners" role="alert">
      {connection === "offline" && (
        <p className="banner bad offline">
          {token ? "Connection lost. Getting you back in…" : "Cannot reach the server. Still trying…"}
        </p>
      )}
      {error && (
        <p className="banner bad">
          {error}
          {seat && <IconButton icon="close" label="Dismiss" onClick={() => client.view.update({ error: "" })} />}
        </p>
      )}
      {notice && <p className="banner">{notice}</p>}
    </div>
  );
}

function Rejoining() {
  return (
    <main className="rejoining">
      <h1>Taking you back to your seat…</h1>
      <button type="button" onClick={() => client.leave()}>
        Give it up
      </button>
    </main>
  );
}
