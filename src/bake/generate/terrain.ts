import { AIR } from '../../voxels/materials.js';
import type { Canvas } from './canvas.js';
import { hash, layeredNoise, noise } from './noise.js';
import { Underground } from './underground.js';

// Heights are shares of the level's height.
const SEA_BED = 0.3;
const SEA_LEVEL = 0.42;
const TREE_LINE = 0.7;
const SNOW_LINE = 0.84;
const SOIL_DEPTH = 3;
/** At most one tree grows on a square plot this wide. */
const PLOT = 8;
const CROWN_RADIUS = 2;

/** Hills, lakes, woods and snowy peaks over caves, some of which break the surface. */
export function buildTerrain(canvas: Canvas): void {
  const [width, height, depth] = canvas.size;
  const seed = canvas.between(0, 2 ** 30);
  const heights = shapeLand(canvas, seed);
  const underground = new Underground(canvas);
  const grass = canvas.material('grass', 0x6fa84a);
  const soil = canvas.material('soil', 0x86623f);
  const sand = canvas.material('sand', 0xdccb94);
  const snow = canvas.material('snow', 0xf4f7fa);
  const water = canvas.material('water', 0x3f7fc4, { kind: 'translucent', opacity: 0.6, solid: false });
  const sea = Math.floor(SEA_LEVEL * height);
  canvas.fillColumns((column, x, z) => {
    const top = heights[x + width * z];
    const rim = x === 0 || z === 0 || x === width - 1 || z === depth - 1;
    const shore = top <= sea + 1;
    // Caves stay well below lakes and their shores, so that no water hangs in the air.
    const mouth = !shore && top < height && noise(seed + 6, x / 24, 0, z / 24) > 0.45;
    underground.fillColumn(column, x, z, top, rim ? 0 : mouth ? top : top - SOIL_DEPTH - 2);
    const altitude = top / height + 0.04 * noise(seed + 7, x / 6, 0, z / 6);
    if (shore) cover(column, top, sand, sand);
    else if (altitude < TREE_LINE) cover(column, top, grass, soil);
    else if (altitude > SNOW_LINE) cover(column, top, snow, snow);
    column.fill(water, top, sea);
  });
  plantWoods(canvas, seed, heights, grass);
}

/** The ground's height in each column, stretched so that the highest peak meets the top of the level. */
function shapeLand({ size: [width, height, depth] }: Canvas, seed: number): Uint16Array {
  const scale = 1 / Math.max(48, 1.5 * height);
  const land = new Float32Array(width * depth);
  let [lowest, highest] = [Infinity, -Infinity];
  for (let at = 0; at < land.length; at++) {
    land[at] = layeredNoise(seed, 5, (at % width) * scale, 0, Math.floor(at / width) * scale);
    lowest = Math.min(lowest, land[at]);
    highest = Math.max(highest, land[at]);
  }
  return Uint16Array.from(land, (value) => {
    const share = value === highest ? 1 : (value - lowest) / (highest - lowest);
    // Bending the curve gives wide lowlands and few, steep peaks.
    return Math.max(1, Math.round(height * (SEA_BED + (1 - SEA_BED) * share * (0.35 + 0.65 * share))));
  });
}

function cover(column: Uint16Array, top: number, surface: number, below: number): void {
  for (let y = Math.max(0, top - SOIL_DEPTH); y < top; y++)
    if (column[y] !== AIR) column[y] = y === top - 1 ? surface : below;
}

function plantWoods(canvas: Canvas, seed: number, heights: Uint16Array, grass: number): void {
  const [width, height, depth] = canvas.size;
  const bark = canvas.material('bark', 0x6b4a2e);
  const foliage = [canvas.material('foliage', 0x3f7d3a), canvas.material('spring-foliage', 0x5c9a3c)];
  for (let plotZ = 0; plotZ + PLOT <= depth; plotZ += PLOT)
    for (let plotX = 0; plotX + PLOT <= width; plotX += PLOT) {
      if (hash(seed, plotX, 0, plotZ) > 0.2 + noise(seed + 8, plotX / 50, 0, plotZ / 50)) continue;
      const x = plotX + canvas.between(CROWN_RADIUS, PLOT - 1 - CROWN_RADIUS);
      const z = plotZ + canvas.between(CROWN_RADIUS, PLOT - 1 - CROWN_RADIUS);
      const ground = heights[x + width * z];
      const crown = ground + canvas.between(3, 4);
      if (canvas.voxels.get(x, ground - 1, z) !== grass || crown + 4 > height) continue;
      const leaves = canvas.pick(foliage);
      const layer = (dx: number, dz: number, from: number, to: number): void =>
        canvas.fill(x - dx, crown + from, z - dz, x + dx + 1, crown + to, z + dz + 1, leaves);
      layer(CROWN_RADIUS, 1, 0, 2);
      layer(1, CROWN_RADIUS, 0, 2);
      layer(1, 1, 2, 3);
      layer(0, 0, 3, 4);
      canvas.fill(x, ground, z, x + 1, crown, z + 1, bark);
    }
}
