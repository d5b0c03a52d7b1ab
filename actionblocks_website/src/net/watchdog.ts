const QUIET_MS = 500;
const ANSWER_MS = 2000;

/** Finds a line that died without closing, which the library would notice only after 30 s. */
export class Watchdog {
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly probe: () => Promise<unknown>,
    private readonly onDead: () => void,
  ) {}

  /** Not every move changes the board, so silence alone proves nothing: it only leads to a probe. */
  expectAnswer(): void {
    this.timer ??= setTimeout(() => {
      this.timer = setTimeout(this.onDead, ANSWER_MS);
      this.probe().then(this.reset, this.reset);
    }, QUIET_MS);
  }

  readonly reset = (): void => {
    clearTimeout(this.timer);
    this.timer = undefined;
  };
}
