import { useEffect, useState } from "react";
import { client } from "../app";
import { preferences } from "../preferences";
import { ControlsEditor } from "./ControlsEditor";
import { Dialog } from "./Dialog";
import { useStore } from "./hooks";
import { IconButton } from "./Icon";
import { ItemGuide } from "./ItemGuide";
import { PauseButton, SpeedControl } from "./SpeedControl";

export function Header() {
  const { seat } = useStore(client.view);
  const outline = useStore(client.match.outline);
  const { muted } = useStore(preferences);
  const [dialog, setDialog] = useState<"controls" | "items">();
  const close = () => setDialog(undefined);
  const wouldForfeit =
    outline?.phase !== "finished" && !!outline?.players.some(({ id, alive }) => alive && id === seat?.playerId);

  return (
    <header>
      <p className="brand">
        <img src="./assets/icon.svg" alt="" />
        <span>Action Blocks</span>
      </p>
      {seat && outline && (
        <div className="row">
          <SpeedControl seat={seat} />
          <PauseButton seat={seat} disabled={outline.phase !== "running"} />
        </div>
      )}
      <nav className="row" aria-label="Game">
        {seat && <IconButton icon="items" label="Items" worded onClick={() => setDialog("items")} />}
        <IconButton icon="controls" label="Controls" worded onClick={() => setDialog("controls")} />
        <IconButton
          icon={muted ? "muted" : "sound"}
          label={muted ? "Unmute" : "Mute"}
          onClick={() => preferences.update({ muted: !muted })}
        />
        {seat && <LeaveButton key={String(wouldForfeit)} asksFirst={wouldForfeit} />}
      </nav>
      {dialog === "controls" && (
        <Dialog title="Controls" onClose={close}>
          <ControlsEditor />
        </Dialog>
      )}
      {dialog === "items" && (
        <Dialog title="Items" onClose={close}>
          <ItemGuide />
        </Dialog>
      )}
    </header>
  );
}

function LeaveButton({ asksFirst }: { asksFirst: boolean }) {
  const [asking, setAsking] = useState(false);
  useEffect(() => {
    if (!asksFirst) return;
    // Ctrl turns left and W turns right; together they would close the tab.
    const ask = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [asksFirst]);

  return (
    <>
      <IconButton icon="leave" label="Leave" worded onClick={() => (asksFirst ? setAsking(true) : client.leave())} />
      {asking && (
        <Dialog title="Leave the match?" onClose={() => setAsking(false)}>
          <p>You will forfeit it, and give up your seat.</p>
          <form method="dialog" className="row end">
            <button type="submit">Keep playing</button>
            <button type="button" className="danger" onClick={() => client.leave()}>
              Leave match
            </button>
          </form>
        </Dialog>
      )}
    </>
  );
}
