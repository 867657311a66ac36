import { AIR } from '../../voxels/materials.js';
import type { Canvas } from './canvas.js';
import { CaveField } from './cave-field.js';
import { hash, noise } from './noise.js';

const STRATA = { slate: 0x6f7580, stone: 0x918f8b, limestone: 0xb0a48c, ironstone: 0x96755f };
const STRATUM_HEIGHT = 5;
const CRYSTALS = { amber: 0xffd9a0, ice: 0xa8e4ff, amethyst: 0xe0b8ff };
/** The share of a cave's floor that glows. */
const CRYSTAL_CHANCE = 0.02;

/** Banded rock with caves in it, lit by crystals. */
export class Underground {
  private readonly seed: number;
  private readonly caves: CaveField;
  private readonly strata: number[];
  private readonly crystals: number[];
  private readonly moss: number;

  constructor(canvas: Canvas) {
    this.seed = canvas.between(0, 2 ** 30);
    this.caves = new CaveField(this.seed, canvas.size[0], canvas.size[1]);
    this.strata = Object.entries(STRATA).map(([name, color]) => canvas.material(name, color));
    this.crystals = Object.entries(CRYSTALS).map(([name, color]) => canvas.material(name, color, { emissive: 14 }));
    this.moss = canvas.material('moss', 0x62854a);
  }

  /** Fills `column` with rock up to `top`, with caves from y = 1 up to `caveTop`. */
  fillColumn(column: Uint16Array, x: number, z: number, top: number, caveTop: number): void {
    const { seed, strata } = this;
    const fold = Math.floor(12 + 12 * noise(seed + 8, x / 48, 0, z / 48));
    for (let y = 0; y < top; y++) column[y] = strata[(((y + fold) / STRATUM_HEIGHT) | 0) % strata.length];
    const hollow = this.caves.hollowAt(x, z);
    for (let y = 1; y < caveTop; y++) {
      if (hollow[y] === 0) continue;
      column[y] = AIR;
      if (column[y - 1] !== AIR) column[y - 1] = this.caveFloor(x, y, z) ?? column[y - 1];
    }
  }

  private caveFloor(x: number, y: number, z: number): number | undefined {
    const region = noise(this.seed + 9, x / 40, y / 40, z / 40);
    if (hash(this.seed, x, y, z) < CRYSTAL_CHANCE) return this.crystals[region < -0.25 ? 1 : region > 0.35 ? 2 : 0];
    return noise(this.seed + 10, x / 14, y / 14, z / 14) > 0.2 ? this.moss : undefined;
  }
}
