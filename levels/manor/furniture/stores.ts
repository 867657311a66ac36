import { Model } from '../../modelling/model.js';
import type { Modeller } from '../../modelling/modeller.js';
import { rectangle } from '../../modelling/outlines.js';
import { darken } from '../../modelling/surface.js';
import { BRASS, COPPER, EBONY, IRON, OAK, STONE, WALNUT } from './colors.js';
import { bottle, candlestick, front } from './parts.js';

function staves(m: Modeller): void {
  m.ring(14, (index) =>
    m.posed({ turn: [0, 90, 0] }, () => {
      const outline = [0.24, 0, 0.27, 0, 0.32, 0.25, 0.335, 0.45, 0.32, 0.65, 0.27, 0.9, 0.24, 0.9, 0.28, 0.45];
      m.slab(darken(OAK, 0.2 + 0.13 * (index % 3)), outline, 0.14, [0, 0, -0.07]);
    }),
  );
  for (const y of [0.03, 0.85]) m.disc(OAK, 0.25, 0.02, [0, y, 0], 14);
  for (const [y, low, high] of [
    [0.06, 0.295, 0.305],
    [0.26, 0.334, 0.338],
    [0.59, 0.338, 0.334],
    [0.79, 0.305, 0.295],
  ])
    m.lathe(IRON, [low, y, high, y + 0.05], [0, 0, 0], 14);
}

export const barrel = new Model('barrel', staves);

export const tastingBarrel = new Model(
  'tasting-barrel',
  (m) => {
    staves(m);
    m.disc(OAK, 0.45, 0.04, [0, 0.9, 0]);
    bottle(m, 0x7a2430, [0.18, 0.94, 0.1]);
    bottle(m, 0x2f6a3c, [0.05, 0.94, -0.2]);
    candlestick(m, [-0.15, 0.94, 0.05]);
  },
  { lamps: [[0, 1.2, 0]] },
);

export const cask = new Model('cask', (m) => {
  for (const z of [0.3, 1.05]) m.box(WALNUT, [1.05, 0.26, 0.14], [0, 0, z]);
  m.posed({ at: [0, 0.7, 0], turn: [90, 0, 0], scale: [1.7, 1.5, 1.7] }, () => staves(m));
  m.rod(BRASS, 0.022, [0, 0.45, 1.3], [0, 0.45, 1.45]);
  m.rod(BRASS, 0.016, [0, 0.37, 1.42], [0, 0.53, 1.42]);
});

function crate(m: Modeller, size: number): void {
  m.box(darken(OAK, 0.6), [size - 0.04, size - 0.01, size - 0.04]);
  m.row(4, size, () => m.box(darken(OAK, m.between(0, 0.3)), [0.23 * size, 0.02, size], [0, size - 0.02, 0]));
  m.ring(4, () => {
    for (const slat of [0, 1, 2])
      m.box(
        darken(OAK, m.between(0, 0.3)),
        [size - 0.02, 0.29 * size, 0.02],
        [0, 0.33 * size * slat, size / 2 - 0.015],
      );
    m.box(WALNUT, [0.06, size, 0.06], [size / 2 - 0.02, 0, size / 2 - 0.02]);
  });
}

export const crates = new Model('crates', (m) => {
  m.row(2, 1.44, () => crate(m, 0.66));
  m.posed({ at: [-0.12, 0.66, 0], turn: [0, 14, 0] }, () => crate(m, 0.52));
});

export const sacks = new Model('sacks', (m) =>
  m.row(3, 1.3, () => {
    const sack = [0, 0, 0.2, 0.02, 0.25, 0.2, 0.21, 0.48, 0.05, 0.62, 0.11, 0.72, 0, 0.68];
    m.posed({ turn: [m.between(-10, 4), 0, m.between(-8, 8)], scale: m.between(0.85, 1.1) }, () =>
      m.lathe(darken(0xcbb48a, m.between(0, 0.3)), sack, [0, 0.02, 0]),
    );
  }),
);

export const range = new Model(
  'range',
  (m) => {
    m.box(IRON, [1.8, 0.84, 0.7], [0, 0, 0.35]);
    m.box(EBONY, [1.88, 0.05, 0.76], [0, 0.84, 0.38]);
    m.mirrored(() => m.posed({ at: [0.58, 0, 0.7] }, () => front(m, IRON, 0.52, 0.58, 0.14)));
    m.glowing(0xff7a1e, () => m.sheet(0, rectangle(-0.22, 0.3, 0.22, 0.66), 0.705));
    m.row(6, 0.48, () => m.box(EBONY, [0.025, 0.4, 0.02], [0, 0.28, 0.715]));
    m.rod(BRASS, 0.014, [-0.9, 0.78, 0.78], [0.9, 0.78, 0.78]);
    m.row(3, 1.7, (index) =>
      m.lathe(
        COPPER,
        [0.15, 0, 0.17, 0.03, 0.17, 0.14 + 0.07 * index, 0.03, 0.18 + 0.07 * index, 0, 0.23 + 0.07 * index],
        [0, 0.89, 0.4],
      ),
    );
    m.slab(STONE, [-1, 1.9, 1, 1.9, 1, 2.1, 0.55, 2.7, 0.55, 3.33, -0.55, 3.33, -0.55, 2.7, -1, 2.1], 0.65);
    m.box(WALNUT, [2.1, 0.1, 0.72], [0, 1.85, 0.36]);
  },
  { lamps: [[0, 0.5, 0.9]] },
);

export const pans = new Model(
  'pans',
  (m) => {
    m.box(WALNUT, [1.4, 0.08, 0.04], [0, 2.05, 0.02]);
    m.row(4, 1.3, (index) => {
      const radius = 0.09 + 0.02 * index;
      m.rod(IRON, 0.012, [0, 1.8, 0.05], [0, 2.1, 0.05], 4);
      m.rod(COPPER, radius, [0, 1.82 - radius, 0.01], [0, 1.82 - radius, 0.09], 14);
    });
  },
  { collides: false },
);
