import { BOT_LEVELS } from "../net/hubClient";
import { preferences } from "../preferences";
import { useStore } from "./hooks";

export function BotLevelPicker() {
  const { botLevel } = useStore(preferences);
  return (
    <fieldset className="segments" aria-label="Bot level">
      {BOT_LEVELS.map((level) => (
        <label key={level}>
          <input
            type="radio"
            name="bot-level"
            checked={level === botLevel}
            onChange={() => preferences.update({ botLevel: level })}
          />
          {level}
        </label>
      ))}
    </fieldset>
  );
}
