import type { Pen } from "./blocks";

/** Returns true to be called again in the next frame. */
export type Paint = (pen: Pen) => boolean | undefined;

/** Keeps a canvas sharp at the size that CSS gives it, and paints it at most once a frame, only when asked. */
export class Surface {
  private frame = 0;
  private readonly resizes: ResizeObserver;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly paint: Paint,
  ) {
    this.resizes = new ResizeObserver(([entry]) => {
      canvas.width = Math.round((entry?.contentRect.width ?? 0) * devicePixelRatio);
      canvas.height = Math.round((entry?.contentRect.height ?? 0) * devicePixelRatio);
      this.paintNow();
    });
    this.resizes.observe(canvas);
  }

  repaint(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.paintNow();
    });
  }

  close(): void {
    cancelAnimationFrame(this.frame);
    this.resizes.disconnect();
  }

  private paintNow(): void {
    const { width, height } = this.canvas;
    if (width === 0 || height === 0) return;
    const pen = this.canvas.getContext("2d") as Pen;
    pen.clearRect(0, 0, width, height);
    if (this.paint(pen)) this.repaint();
  }
}
