import { preferences } from "../preferences";
import { lookOf } from "./items";
import type { Moment } from "./moments";

/** Notes in semitones from concert A, played one after another. */
interface Tune {
  notes: number[];
  seconds: number;
  wave: OscillatorType;
  volume: number;
}

const tune = (wave: OscillatorType, seconds: number, volume: number, ...notes: number[]): Tune => ({
  notes,
  seconds,
  wave,
  volume,
});

const OWN_TUNES = {
  move: tune("square", 0.025, 0.02, -5),
  turn: tune("triangle", 0.05, 0.08, 5),
  hold: tune("triangle", 0.05, 0.1, 0, -5),
  lock: tune("triangle", 0.045, 0.25, -22, -29),
  collect: tune("sine", 0.07, 0.12, 19, 26),
  threat: tune("sawtooth", 0.08, 0.06, -17, -16),
  levelUp: tune("square", 0.08, 0.05, 3, 7, 10, 15),
  out: tune("sawtooth", 0.16, 0.08, -5, -9, -12, -21),
};
const CLEAR_NOTES = [3, 7, 10, 15, 19, 22];

function tuneFor(moment: Moment, playerId: string | undefined): Tune | null {
  if (moment.playerId === null) {
    if (moment.kind !== "finish") return tune("square", 0.16, 0.05, moment.kind === "go" ? 15 : 3);
    return moment.winnerId === playerId ? tune("square", 0.13, 0.06, 3, 7, 10, 15, 10, 15, 19) : null;
  }
  if (moment.playerId !== playerId) {
    if (moment.kind === "out") return tune("triangle", 0.09, 0.12, -2, -14);
    return moment.kind === "hit" ? tune("square", 0.04, 0.03, 12, 0) : null;
  }
  if (moment.kind === "clear") return tune("square", 0.06, 0.06, ...CLEAR_NOTES.slice(0, moment.lines + 1));
  if (moment.kind !== "hit") return OWN_TUNES[moment.kind];
  return lookOf(moment.itemId).effect === "helps"
    ? tune("sine", 0.06, 0.15, 7, 12, 16, 24)
    : tune("sawtooth", 0.06, 0.09, -6, -12, -18);
}

let audio: AudioContext | undefined;

// Browsers allow sound only from inside a gesture of the player's.
for (const gesture of ["keydown", "pointerup"]) {
  addEventListener(gesture, () => {
    audio ??= new AudioContext();
    void audio.resume();
  });
}

export function playMoments(moments: Moment[], playerId: string | undefined): void {
  if (preferences.get().muted || audio?.state !== "running") return;
  for (const moment of moments) {
    const found = tuneFor(moment, playerId);
    if (found) play(audio, found);
  }
}

function play(context: AudioContext, { notes, seconds, wave, volume }: Tune): void {
  const oscillator = new OscillatorNode(context, { type: wave });
  const envelope = new GainNode(context, { gain: 0 });
  notes.forEach((note, index) => {
    const start = context.currentTime + index * seconds;
    oscillator.frequency.setValueAtTime(440 * 2 ** (note / 12), start);
    envelope.gain.setValueAtTime(volume, start).setTargetAtTime(0, start + seconds / 2, seconds / 3);
  });
  oscillator.connect(envelope).connect(context.destination);
  oscillator.start();
  oscillator.stop(context.currentTime + (notes.length + 1) * seconds);
}
