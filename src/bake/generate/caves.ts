import type { Canvas } from './canvas.js';
import { Underground } from './underground.js';

/** A sealed block of rock, riddled with tunnels and caverns. */
export function buildCaves(canvas: Canvas): void {
  const [width, height, depth] = canvas.size;
  const underground = new Underground(canvas);
  canvas.fillColumns((column, x, z) => {
    const rim = x === 0 || z === 0 || x === width - 1 || z === depth - 1;
    underground.fillColumn(column, x, z, height, rim ? 0 : height - 1);
  });
}
