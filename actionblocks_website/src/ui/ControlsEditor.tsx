import { useEffect, useRef, useState } from "react";
import { ACTION_NAMES, ACTIONS, type Action, isReserved, withKey, withoutKey } from "../input/bindings";
import { GAMEPAD } from "../input/gamepad";
import { keyName } from "../input/keyNames";
import { DEFAULT_CONTROLS, preferences } from "../preferences";
import { useStore } from "./hooks";
import { Icon } from "./Icon";

export function ControlsEditor() {
  return (
    <>
      <div className="sliders">
        <Slider setting="shiftDelayMs" label="Auto-shift delay" min={50} max={400} />
        <Slider setting="shiftRepeatMs" label="Auto-shift repeat" min={10} max={150} />
      </div>
      <table className="bindings">
        <thead>
          <tr>
            <th>Action</th>
            <th>Keys</th>
            <th>Gamepad</th>
          </tr>
        </thead>
        <tbody>
          {ACTIONS.map((action) => (
            <tr key={action}>
              <th scope="row">{ACTION_NAMES[action]}</th>
              <td>
                <Keys action={action} />
              </td>
              <td className="dim">{GAMEPAD[action].name}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <div className="spread">
        <p className="dim">
          Target: pick a board, or <kbd>1</kbd> for you and <kbd>2</kbd> to <kbd>8</kbd> for rivals.
        </p>
        <button type="button" onClick={() => preferences.update(DEFAULT_CONTROLS)}>
          Reset
        </button>
      </div>
    </>
  );
}

function Keys({ action }: { action: Action }) {
  const { keys } = useStore(preferences);
  const [listening, setListening] = useState(false);
  const addButton = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!listening) return;
    const take = (event: KeyboardEvent) => {
      if (event.code !== "Tab") event.preventDefault();
      if (event.repeat) return;
      if (!isReserved(event.code)) preferences.update({ keys: withKey(keys, action, event.code) });
      setListening(false);
    };
    addEventListener("keydown", take);
    return () => removeEventListener("keydown", take);
  }, [listening, keys, action]);

  return (
    <div className="keys">
      {keys[action].map((code) => (
        <button
          key={code}
          type="button"
          aria-label={`Remove ${keyName(code)} from ${ACTION_NAMES[action]}`}
          onClick={() => {
            preferences.update({ keys: withoutKey(keys, code) });
            addButton.current?.focus(); // This button is about to go, and would take the focus with it.
          }}
        >
          {keyName(code)}
          <Icon name="close" />
        </button>
      ))}
      <button
        ref={addButton}
        type="button"
        className={listening ? "primary" : "quiet"}
        aria-label={listening ? undefined : `Add a key for ${ACTION_NAMES[action]}`}
        onClick={() => setListening(true)}
        onBlur={() => setListening(false)}
      >
        {listening ? "Press a key" : "Add"}
      </button>
    </div>
  );
}

interface SliderProps {
  setting: "shiftDelayMs" | "shiftRepeatMs";
  label: string;
  min: number;
  max: number;
}

function Slider({ setting, label, ...range }: SliderProps) {
  const value = useStore(preferences)[setting];
  return (
    <label>
      <span className="spread">
        {label} <b>{value} ms</b>
      </span>
      <input
        type="range"
        value={value}
        onChange={(event) => preferences.update({ [setting]: event.target.valueAsNumber })}
        {...range}
      />
    </label>
  );
}
