// An outline is a list of x and y, point after point.

/** `width` and `height` are radii. */
export const oval = (x: number, y: number, width: number, height: number, sides = 16): number[] =>
  Array.from({ length: sides }, (_, index) => (2 * Math.PI * index) / sides).flatMap((angle) => [
    x + width * Math.cos(angle),
    y + height * Math.sin(angle),
  ]);

export const rectangle = (x0: number, y0: number, x1: number, y1: number): number[] => [x0, y0, x1, y0, x1, y1, x0, y1];
