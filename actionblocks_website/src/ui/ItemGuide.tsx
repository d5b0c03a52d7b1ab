import { client } from "../app";
import { lookOf } from "../game/items";
import { useStore } from "./hooks";

const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });

export function ItemGuide() {
  const items = useStore(client.view).items.filter(({ share }) => share > 0);
  return (
    <>
      <p className="dim">Clear a row to collect the items in it, then use them on yourself or on a rival.</p>
      <ul className="item-guide">
        {items.map(({ id, name, share, durationSeconds }) => {
          const { effect, glyph, description } = lookOf(id);
          return (
            <li key={id} className={effect}>
              <svg viewBox="-4 -4 20 20" aria-hidden="true">
                <path d={glyph} />
              </svg>
              <div>
                <b>{name}</b>
                <p className="label">
                  <span className="effect">{effect}</span> · {percent.format(share)} odds
                </p>
                <p className="dim">
                  {description}
                  {durationSeconds !== null && ` Lasts ${durationSeconds}\u00a0s.`}
                </p>
              </div>
            </li>
          );
        })}
      </ul>
    </>
  );
}
