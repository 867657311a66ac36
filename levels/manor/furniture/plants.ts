import { IcosahedronGeometry } from 'three';
import type { Vec3 } from 'voxleaf';
import { Model, series } from '../../modelling/model.js';
import type { Modeller } from '../../modelling/modeller.js';
import { blend, darken } from '../../modelling/surface.js';
import { BLOOMS, GREENS, STONE, TERRACOTTA, WALNUT } from './colors.js';
import { turned } from './parts.js';

const BARK = 0x5e4630;

function pot(m: Modeller, radius: number): void {
  turned(m, TERRACOTTA, [0.65, 0, 0.92, 0.82, 1, 0.84, 1, 1, 0.88, 1, 0.85, 0.9], radius, 1.6 * radius, 12);
  m.disc(darken(WALNUT, 0.6), 0.87 * radius, 0.01, [0, 1.44 * radius, 0], 12);
}

/** A faceted clump of leaves, lighter on top. */
function clump(m: Modeller, color: number, radius: number, at: Vec3): void {
  const shade = (_: number, y: number): number => blend(darken(color, 0.5), color, 0.6 + y / radius);
  m.posed({ at, turn: [0, m.between(0, 360), 0] }, () =>
    m.add(shade, new IcosahedronGeometry(radius, m.coarse ? 0 : 1)),
  );
}

/** An arching stem along +Z with leaflets on both sides. */
function frond(m: Modeller, length: number, rise: number, droop: number): void {
  const color = m.pick(GREENS);
  const leaflets = 9;
  const grow = (left: number): void => {
    const [step, span] = [length / leaflets, 0.3 * length * Math.sin((2.6 * left) / leaflets)];
    m.posed({ turn: [-90, 0, 0] }, () => {
      const blade = [0, 0, span, -1.6 * step, 0, -1.1 * step, -span, -1.6 * step];
      m.sheet(color, left > 6 ? [0.008, 0, 0.008, -step, -0.008, -step, -0.008, 0] : blade);
      m.posed({ scale: [1, 1, -1] }, () =>
        m.sheet(darken(color, 0.2), left > 6 ? [0.008, 0, 0, -step, -0.008, 0] : blade),
      );
    });
    if (left > 1) m.posed({ at: [0, 0, step], turn: [droop / leaflets, 0, 0] }, () => grow(left - 1));
  };
  m.posed({ turn: [-rise, 0, 0] }, () => grow(leaflets));
}

export const palm = new Model('palm', (m) => {
  pot(m, 0.26);
  m.lathe(BARK, [0.07, 0.35, 0.05, 0.7, 0.06, 1, 0, 1.1], [0, 0, 0], 7);
  m.posed({ at: [0, 1, 0] }, () =>
    m.ring(13, (index) => frond(m, 0.8 + 0.1 * (index % 3), 65 + 14 * (index % 3), 115)),
  );
});

export const fern = new Model('fern', (m) => {
  pot(m, 0.2);
  m.posed({ at: [0, 0.3, 0] }, () => m.ring(14, (index) => frond(m, 0.55, 55 + 16 * (index % 3), 100)));
});

export const orangeTree = new Model('orange-tree', (m) => {
  pot(m, 0.3);
  m.rod(BARK, 0.035, [0, 0.4, 0], [0, 1.4, 0]);
  clump(m, GREENS[1], 0.36, [0, 1.8, 0]);
  m.ring(5, () => clump(m, m.pick(GREENS), 0.27, [0, m.between(1.45, 1.6), 0.24]));
  m.ring(12, (index) => m.ball(0xf08a22, 0.045, [0, 1.45 + 0.2 * (index % 3), index % 3 === 2 ? 0.36 : 0.48], 6));
});

export const topiary = new Model('topiary', (m) => {
  m.box(STONE, [0.6, 0.5, 0.6]);
  m.rod(BARK, 0.035, [0, 0.5, 0], [0, 1.9, 0]);
  [0.42, 0.31, 0.2].forEach((radius, index) =>
    clump(m, GREENS[0], radius, [0, 1 + 0.72 * index - 0.06 * index * index, 0]),
  );
});

export const flowerClumps = series(
  'flowers',
  4,
  (m) => {
    const bloom = m.pick(BLOOMS);
    clump(m, m.pick(GREENS), 0.4, [0, 0.12, 0]);
    m.ring(13, (index) => m.ball(bloom, 0.07, [0, 0.52 - 0.09 * (index % 3), 0.12 + 0.12 * (index % 3)], 4));
  },
  { collides: false },
);

export const trees = series(
  'tree',
  4,
  (m) => {
    const leaves = m.pick([0x5c9a44, 0x4a8a3c, 0x7fa844, 0xc98a3a]);
    m.lathe(BARK, [0.5, 0, 0.3, 0.4, 0.24, 2.5, 0.12, 5], [0, 0, 0], 8);
    clump(m, leaves, 1.8, [0, 6, 0]);
    m.ring(7, () => {
      const tip: Vec3 = [0, m.between(3.9, 5.4), m.between(1.4, 2.1)];
      m.rod(BARK, 0.08, [0, 2.4, 0], tip, 4);
      clump(m, blend(leaves, GREENS[3], m.between(0, 0.4)), m.between(1, 1.4), tip);
    });
  },
  { lod: { distance: 45 } },
);

export const fountain = new Model('fountain', (m) => {
  const water = 0x6fb4d4;
  m.lathe(STONE, [2.7, 0, 2.6, 0.1, 2.55, 0.45, 2.7, 0.52, 2.66, 0.6, 2.35, 0.6, 2.3, 0.3], [0, 0, 0], 32);
  m.disc(water, 2.36, 0.02, [0, 0.42, 0], 32);
  m.lathe(STONE, [0.55, 0.4, 0.25, 0.7, 0.36, 1.05, 0.2, 1.35, 0.9, 1.55, 1.3, 1.8, 1.2, 1.82], [0, 0, 0], 20);
  m.disc(water, 1.21, 0.02, [0, 1.78, 0], 20);
  m.lathe(
    STONE,
    [0.25, 1.8, 0.12, 2.1, 0.2, 2.35, 0.1, 2.55, 0.45, 2.68, 0.65, 2.85, 0.1, 2.82, 0.16, 3.1, 0, 3.4],
    [0, 0, 0],
    16,
  );
  m.ring(8, () =>
    m.tube(
      0xcfe8f4,
      0.02,
      [
        [0, 1.8, 1.25],
        [0, 1.55, 1.55],
        [0, 0.42, 1.8],
      ],
      4,
    ),
  );
});
