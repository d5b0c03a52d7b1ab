import type { PlayerState } from "../net/types";

export interface ItemLook {
  effect: "helps" | "harms" | "trades";
  description: string;
  /** A filled path in a 12 by 12 box. */
  glyph: string;
}

/** What the server does not say about its items. */
const LOOKS: Record<string, ItemLook> = {
  add_line: {
    effect: "harms",
    description: "A garbage row rises at once.",
    glyph: "M6 0l5 5H7.5v3h-3V5H1zM0 9.5h12V12H0z",
  },
  clear_line: { effect: "helps", description: "The bottom row goes.", glyph: "M0 4.5h12v3H0z" },
  nuke: {
    effect: "helps",
    description: "The whole stack goes.",
    glyph: "M6 -.5l1.7 4.8 4.8 1.7-4.8 1.7-1.7 4.8-1.7-4.8-4.8-1.7 4.8-1.7z",
  },
  swap: {
    effect: "trades",
    description: "You and the target trade stacks.",
    glyph: "M0 2h7.5v-2.5l4.5 3.5-4.5 3.5V4H0zM12 8H4.5V5.5L0 9l4.5 3.5V10H12z",
  },
  blind: {
    effect: "harms",
    description: "Hides stack and ghost.",
    glyph: "M5.5 0A6 6 0 1 0 12 7A4.8 4.8 0 0 1 5.5 0z",
  },
  transform: {
    effect: "harms",
    description: "Coming pieces turn into odd shapes.",
    glyph: "M0 0h4v4h4v4h4v4H4V8H0z",
  },
};
const UNKNOWN: ItemLook = { effect: "harms", description: "Try it and see.", glyph: "M4.5 0h3v8h-3zM4.5 9h3v3h-3z" };

export function lookOf(itemId: string): ItemLook {
  return LOOKS[itemId] ?? UNKNOWN;
}

/** Like `<bdi>`, for plain text: a right-to-left name must not turn the words around it. */
function isolated(name: string): string {
  return `\u2068${name}\u2069`;
}

export interface Advice {
  text: string;
  verdict: "good" | "bad" | "neutral";
}

/** What using the item on the target would do. */
export function adviceFor(itemId: string, itemName: string, me: PlayerState, target: PlayerState): Advice {
  const say = (verdict: Advice["verdict"], words: string) => ({ verdict, text: `${itemName} ${words}` });
  const onSelf = target.id === me.id;
  const name = isolated(target.name);
  switch (lookOf(itemId).effect) {
    case "helps":
      return onSelf ? say("good", "helps you") : say("bad", `helps ${name}. Target yourself!`);
    case "harms":
      return onSelf ? say("bad", "harms you. Target a rival!") : say("good", `harms ${name}`);
    case "trades":
      if (onSelf) return say("bad", "does nothing on you. Target a rival!");
      if (me.invisibleRemaining > 0 || filledCells(me) === filledCells(target)) {
        return say("neutral", `trades stacks with ${name}`);
      }
      return filledCells(target) < filledCells(me)
        ? say("good", `helps you: ${name} has fewer blocks`)
        : say("bad", `harms you: ${name} has more blocks`);
  }
}

function filledCells({ board }: PlayerState): number {
  return board.replaceAll("0", "").length;
}
