const ARROWS: Record<string, string> = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

type LayoutMap = ReadonlyMap<string, string>;

// Only some browsers tell what the player's layout prints on a key. The rest get the US names.
let layout: LayoutMap | undefined;
(navigator as { keyboard?: { getLayoutMap?(): Promise<LayoutMap> } }).keyboard?.getLayoutMap?.().then(
  (map) => {
    layout = map;
  },
  () => {},
);

export function keyName(code: string): string {
  const spelled = code
    .replace(/^(Key|Digit)/, "")
    .replace("Control", "Ctrl")
    .replace(/^(Ctrl|Shift|Alt|Meta)(L|R).*/, "$2 $1");
  return ARROWS[code] ?? layout?.get(code)?.toUpperCase() ?? spelled;
}
