import type { Vector3 } from 'three';
import type { Level } from '../../level/level.js';
import { writeLightBytes } from '../../light/light-value.js';

const corner = new Uint8Array(4);
const sum = new Float64Array(4);

/**
 * Writes the light at a point as four bytes, blended from the eight nearest voxels. Dark ones are left out, since they
 * are walls wherever their neighbours are lit. Light that is not in memory starts to load, and counts as dark.
 */
export function writeLightAt(level: Level, { x, y, z }: Vector3, bytes: Record<number, number>, at: number): void {
  let total = 0;
  sum.fill(0);
  for (let side = 0; side < 8; side++) {
    const vx = Math.floor(x - 0.5) + (side & 1);
    const vy = Math.floor(y - 0.5) + ((side >> 1) & 1);
    const vz = Math.floor(z - 0.5) + (side >> 2);
    const light = level.packedLightAt(vx, vy, vz);
    if (!light) continue;
    const weight = (1 - Math.abs(vx + 0.5 - x)) * (1 - Math.abs(vy + 0.5 - y)) * (1 - Math.abs(vz + 0.5 - z));
    writeLightBytes(light, corner, 0);
    for (let channel = 0; channel < 4; channel++) sum[channel] += weight * corner[channel];
    total += weight;
  }
  for (let channel = 0; channel < 4; channel++) bytes[at + channel] = total > 0 ? Math.round(sum[channel] / total) : 0;
}
