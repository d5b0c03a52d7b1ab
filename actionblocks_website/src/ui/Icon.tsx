/** Strokes in a 24 by 24 box. */
const PATHS = {
  MoveLeft: "M15 4l-8 8 8 8",
  MoveRight: "M9 4l8 8-8 8",
  SoftDrop: "M4 8l8 8 8-8",
  HardDrop: "M6 3l6 6 6-6M6 10l6 6 6-6M4 21h16",
  RotateCw: "M19 15a7.5 7.5 0 1 1-1-7.5L20 10M20 4v6h-6",
  RotateCcw: "M5 15a7.5 7.5 0 1 0 1-7.5L4 10M4 4v6h6",
  sound: "M3 9h4l5-4v14l-5-4H3zM16 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  muted: "M3 9h4l5-4v14l-5-4H3zM16 9l6 6M22 9l-6 6",
  controls: "M3 7h18M3 17h18M9 3v8M15 13v8",
  items: "M12 3l2.5 6.5L21 12l-6.5 2.5L12 21l-2.5-6.5L3 12l6.5-2.5z",
  leave: "M10 4H4v16h6M10 12h10M16 7l5 5-5 5",
  pause: "M8 5v14M16 5v14",
  play: "M7 4l12 8-12 8z",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M5 12h14M12 5v14",
  minus: "M5 12h14",
  target: "M12 2v6M12 16v6M2 12h6M16 12h6M19 12a7 7 0 1 1-14 0 7 7 0 0 1 14 0",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps {
  icon: IconName;
  label: string;
  onClick: () => void;
  /** Shows the label too, where there is room. */
  worded?: boolean;
  disabled?: boolean;
}

export function IconButton({ icon, label, worded, ...button }: ButtonProps) {
  return (
    <button type="button" className="quiet" aria-label={label} title={label} {...button}>
      <Icon name={icon} />
      {worded && <span className="roomy">{label}</span>}
    </button>
  );
}
