import { useLayoutEffect, useRef } from "react";
import { drawPicture, type Picture } from "../draw/pictures";
import { Surface } from "../draw/surface";
import { reducedMotion } from "../draw/theme";

/** Decoration that fills its parent. */
export function BlockPicture({ picture }: { picture: Picture }) {
  const ref = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const shownAt = reducedMotion.matches ? -Infinity : performance.now();
    const canvas = ref.current as HTMLCanvasElement;
    const surface = new Surface(canvas, (pen) => drawPicture(pen, picture, performance.now() - shownAt));
    return () => surface.close();
  }, [picture]);
  return <canvas ref={ref} className="picture" />;
}
