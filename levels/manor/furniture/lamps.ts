import { Model } from '../../modelling/model.js';
import type { Modeller } from '../../modelling/modeller.js';
import { oval } from '../../modelling/outlines.js';
import { BRASS, CHINA, EBONY, FLAME, IRON, LAMPLIGHT, MARBLE, STONE, WALNUT } from './colors.js';
import { candle, candlestick, turned } from './parts.js';

function candleArms(m: Modeller, count: number, reach: number, y: number): void {
  m.ring(count, () => {
    m.tube(
      BRASS,
      0.012,
      [
        [0, y, 0.04],
        [0, y - 0.12, 0.5 * reach],
        [0, y - 0.08, 0.9 * reach],
        [0, y + 0.04, reach],
      ],
      5,
    );
    candle(m, [0, y + 0.06, reach]);
    m.lathe(0xdff0ff, [0, 0, 0.022, 0.03, 0, 0.1], [0, y - 0.21, 0.85 * reach], 4);
  });
}

// Ceiling lamps hang from y = 0.

export const chandelier = new Model(
  'chandelier',
  (m) => {
    const stem = [0, -1.08, 0.05, -1.02, 0.02, -0.97, 0.11, -0.88, 0.03, -0.78, 0.07, -0.6, 0.015, -0.48, 0.012, -0.08];
    m.lathe(BRASS, [...stem, 0.12, -0.02], [0, 0, 0], 10);
    m.lathe(CHINA, [0, -0.05, 0.2, -0.04, 0.26, -0.02, 0.34, -0.03, 0.38, 0], [0, 0, 0], 16);
    candleArms(m, 8, 0.52, -0.86);
    candleArms(m, 4, 0.28, -0.62);
  },
  { collides: false, lamps: [[0, -0.9, 0]], lod: { distance: 24 } },
);

function lanternCase(m: Modeller, metal: number): void {
  m.glowing(LAMPLIGHT, () => m.lathe(0x8a6a40, [0, 0, 0.1, 0, 0.15, 0.32], [0, 0, 0], 6));
  m.ring(6, () => m.rod(metal, 0.009, [0, 0, 0.1], [0, 0.32, 0.15], 3));
  m.lathe(metal, [0, 0.32, 0.18, 0.32, 0.04, 0.43, 0, 0.5], [0, 0, 0], 6);
}

export const lantern = new Model(
  'lantern',
  (m) => {
    m.rod(IRON, 0.01, [0, -0.5, 0], [0, 0, 0], 4);
    m.posed({ at: [0, -0.95, 0] }, () => lanternCase(m, IRON));
  },
  { collides: false, lamps: [[0, -0.8, 0]] },
);

export const sconce = new Model(
  'sconce',
  (m) => {
    m.slab(BRASS, oval(0, 1.8, 0.05, 0.13, 8), 0.02);
    m.rod(BRASS, 0.012, [0, 1.76, 0], [0, 1.86, 0.17], 4);
    m.glowing(LAMPLIGHT, () => m.lathe(0x8a6a40, [0, 0, 0.11, 0, 0.065, 0.17, 0, 0.17], [0, 1.86, 0.17], 8));
  },
  { collides: false, lamps: [[0, 1.85, 0.17]] },
);

export const floorLamp = new Model(
  'floor-lamp',
  (m) => {
    turned(m, WALNUT, [1, 0, 0.9, 0.02, 0.15, 0.05, 0.28, 0.2, 0.1, 0.3, 0.1, 0.6, 0.2, 0.64, 0.08, 1], 0.18, 1.45, 10);
    m.glowing(LAMPLIGHT, () => m.lathe(0x8a6a40, [0, 0, 0.27, 0, 0.19, 0.14, 0.15, 0.32, 0, 0.32], [0, 1.42, 0], 14));
  },
  { lamps: [[0, 1.5, 0]] },
);

export const candleStand = new Model(
  'candle-stand',
  (m) => {
    turned(m, IRON, [1, 0, 0.12, 0.08, 0.1, 0.5, 0.25, 0.54, 0.1, 0.58, 0.1, 1], 0.2, 1.42);
    candleArms(m, 5, 0.22, 1.28);
    candle(m, [0, 1.44, 0]);
  },
  { lamps: [[0, 1.5, 0]] },
);

export const lampPost = new Model(
  'lamp-post',
  (m) => {
    turned(m, IRON, [1, 0, 0.9, 0.1, 0.45, 0.16, 0.55, 0.3, 0.28, 0.34, 0.22, 0.94, 0.7, 1], 0.16, 2.4);
    m.posed({ at: [0, 2.4, 0], scale: 1.3 }, () => lanternCase(m, IRON));
  },
  { lamps: [[0, 2.6, 0]] },
);

/** The middle of the flames in a `fireplace`. */
export const HEARTH = { height: 0.42, depth: 0.3 };

export const fireplace = new Model(
  'fireplace',
  (m) => {
    m.box(STONE, [1.9, 0.05, 0.8], [0, 0, 0.4]);
    m.box((_, y) => (y < 0.5 ? 0x6a2f16 : 0x15100e), [1.3, 1.05, 0.08], [0, 0.05, 0.04]);
    m.mirrored(() => {
      m.box(MARBLE, [0.28, 1, 0.42], [0.7, 0.05, 0.21]);
      m.box(EBONY, [0.08, 0.95, 0.36], [0.53, 0.05, 0.18]);
      m.posed({ at: [0.7, 0.05, 0.45] }, () => turned(m, MARBLE, [1, 0, 0.7, 0.08, 0.6, 0.9, 1, 1], 0.1, 1, 10));
      m.rod(WALNUT, 0.055, [0.34, 0.11, 0.36], [-0.2, 0.2, 0.22], 7);
      m.lathe(BRASS, [0.04, 0, 0.012, 0.04, 0.012, 0.22, 0.035, 0.26, 0, 0.3], [0.38, 0.05, 0.5], 6);
      candlestick(m, [0.72, 1.33, 0.3]);
    });
    m.box(MARBLE, [1.7, 0.24, 0.54], [0, 1.03, 0.27]);
    m.box(MARBLE, [1.9, 0.06, 0.62], [0, 1.27, 0.31], 0.02);
    m.glowing(0xff7a1e, () =>
      m.row(5, 0.62, (index) => flame(m, 0.09, 0.5 - 0.1 * Math.abs(index - 2) + m.between(-0.05, 0.05), 0.26)),
    );
    m.glowing(FLAME, () => m.row(4, 0.44, () => flame(m, 0.055, m.between(0.18, 0.3), 0.35)));
  },
  { lamps: [[0, 0.5, 0.5]] },
);

function flame(m: Modeller, radius: number, height: number, z: number): void {
  m.lathe(0, [0, 0, radius, 0.25 * height, 0.45 * radius, 0.6 * height, 0, height], [0, 0.14, z], 6);
}
