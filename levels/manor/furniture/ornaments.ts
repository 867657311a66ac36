import { TorusGeometry, TorusKnotGeometry } from 'three';
import { Model, series } from '../../modelling/model.js';
import type { Modeller } from '../../modelling/modeller.js';
import { oval } from '../../modelling/outlines.js';
import { blend, darken } from '../../modelling/surface.js';
import { BLOOMS, BRASS, CHINA, DELFT, EBONY, FABRICS, IRON, LINEN, MARBLE, OAK, STEEL, WALNUT } from './colors.js';
import { bouquet, candlestick, leg, turned, vase } from './parts.js';

function onPedestal(m: Modeller, build: () => void): void {
  const stone = 0x4a5a54;
  m.box(stone, [0.42, 0.1, 0.42]);
  turned(m, stone, [1.3, 0.1, 1, 0.16, 0.85, 0.9, 1.3, 0.96], 0.14, 1.05, 14);
  m.box(stone, [0.4, 0.05, 0.4], [0, 1, 0]);
  m.posed({ at: [0, 1.05, 0] }, build);
}

export const bust = new Model(
  'bust',
  (m) =>
    onPedestal(m, () => {
      m.lathe(MARBLE, [0.11, 0, 0.05, 0.05, 0.07, 0.12], [0, 0, 0]);
      m.posed({ scale: [1, 1, 0.55] }, () =>
        m.lathe(MARBLE, [0.05, 0.1, 0.2, 0.2, 0.23, 0.3, 0.07, 0.38], [0, 0, 0], 16),
      );
      m.rod(MARBLE, 0.05, [0, 0.34, 0], [0, 0.48, 0.01], 10);
      m.ball(MARBLE, [0.088, 0.118, 0.1], [0, 0.54, 0.02], 16);
      m.ball(MARBLE, [0.016, 0.032, 0.026], [0, 0.53, 0.118], 6);
      m.ring(11, (index) => m.ball(darken(MARBLE, 0.15), 0.04, [0, Math.abs(index - 5.5) < 4 ? 0.57 : 0.62, 0.075], 6));
      m.ball(darken(MARBLE, 0.15), [0.08, 0.05, 0.085], [0, 0.635, 0.005]);
    }),
  { lod: { distance: 20, ratio: 0.3 } },
);

export const sculptures = [3, 5].map(
  (lobes) =>
    new Model(
      `sculpture-${lobes}`,
      (m) =>
        onPedestal(m, () => m.add(BRASS, new TorusKnotGeometry(0.2, 0.04, 120, 8, 2, lobes).translate(0, 0.31, 0))),
      { lod: { distance: 20, ratio: 0.3 } },
    ),
);

export const flowerStand = new Model('flower-stand', (m) => onPedestal(m, () => bouquet(m, [0, 0, 0], 0.8)));

export const urn = new Model('urn', (m) => {
  m.disc(EBONY, 0.22, 0.08);
  vase(m, DELFT, 0.95, [0, 0.08, 0]);
  m.lathe(CHINA, [0.27, 0.46, 0.308, 0.6, 0.29, 0.7], [0, 0, 0]);
});

export const armour = new Model('armour', (m) => {
  m.box(WALNUT, [0.7, 0.1, 0.5]);
  m.mirrored(() => {
    m.ball(STEEL, [0.06, 0.05, 0.14], [0.11, 0.13, 0.05], 8);
    m.lathe(STEEL, [0.045, 0.12, 0.07, 0.42, 0.055, 0.55, 0.095, 0.95], [0.11, 0, 0], 10);
    m.ball(BRASS, 0.062, [0.11, 0.57, 0.025], 8);
    m.ball(STEEL, [0.11, 0.09, 0.1], [0.23, 1.49, 0]);
    m.rod(STEEL, 0.05, [0.26, 1.46, 0], [0.29, 1.2, 0.02], 8);
    m.ball(BRASS, 0.058, [0.29, 1.2, 0.02], 8);
    m.rod(STEEL, 0.045, [0.29, 1.2, 0.02], [0.03, 1.1, 0.22], 8);
  });
  m.posed({ scale: [1, 1, 0.75] }, () =>
    m.lathe(STEEL, [0.22, 0.88, 0.15, 1.1, 0.21, 1.35, 0.19, 1.5, 0.06, 1.58], [0, 0, 0], 14),
  );
  m.lathe(STEEL, [0.08, 1.56, 0.11, 1.64, 0.11, 1.76, 0.07, 1.84, 0, 1.87], [0, 0, 0]);
  m.box(EBONY, [0.15, 0.02, 0.05], [0, 1.72, 0.09]);
  m.ball(FABRICS.red, [0.03, 0.09, 0.13], [0, 1.91, -0.05], 8);
  m.slab(STEEL, [0, 0.1, 0.03, 0.2, 0.03, 1, -0.03, 1, -0.03, 0.2], 0.012, [0, 0, 0.22]);
  m.box(BRASS, [0.24, 0.03, 0.03], [0, 1, 0.225]);
  m.ball(IRON, 0.06, [0, 1.1, 0.23], 8);
});

export const shields = series(
  'shield',
  3,
  (m) =>
    m.posed({ at: [0, 2, 0] }, () => {
      m.mirrored(() =>
        m.posed({ turn: [0, 0, 40] }, () => {
          m.slab(STEEL, [-0.025, -0.45, 0.025, -0.45, 0.025, 0.55, 0, 0.65, -0.025, 0.55], 0.015, [0, 0, 0.01]);
          m.box(BRASS, [0.2, 0.03, 0.03], [0, -0.47, 0.02]);
          m.rod(EBONY, 0.018, [0, -0.65, 0.02], [0, -0.47, 0.02]);
        }),
      );
      const field = [0, -0.38, 0.2, -0.2, 0.27, 0.05, 0.27, 0.3, -0.27, 0.3, -0.27, 0.05, -0.2, -0.2];
      m.slab(m.pick([FABRICS.red, FABRICS.blue, FABRICS.green]), field, 0.03, [0, 0, 0.03]);
      m.sheet(BRASS, [-0.22, -0.12, 0, 0.08, 0.22, -0.12, 0.26, 0, 0, 0.22, -0.26, 0], 0.065);
    }),
  { collides: false },
);

export const globe = new Model('globe', (m) => {
  m.ring(3, () => m.posed({ at: [0, 0, 0.36] }, () => leg(m, WALNUT, 0.035, 0.8)));
  m.add(WALNUT, new TorusGeometry(0.36, 0.03, 6, 24).rotateX(Math.PI / 2).translate(0, 0.8, 0));
  m.add(BRASS, new TorusGeometry(0.335, 0.012, 4, 24).translate(0, 0.8, 0));
  const land = (x: number, y: number, z: number): number => Math.sin(13 * x + 2) + Math.sin(15 * y) * Math.cos(11 * z);
  m.ball((x, y, z) => blend(0x4f8798, 0xd9c07f, 4 * land(x, y, z) - 1), 0.31, [0, 0.8, 0], 28);
});

export const telescope = new Model('telescope', (m) => {
  m.ring(3, () => m.rod(WALNUT, 0.028, [0, 0, 0.55], [0, 1.2, 0.04]));
  m.ball(IRON, 0.09, [0, 1.24, 0]);
  m.posed({ at: [0, 1.36, 0], turn: [62, 0, 0] }, () => {
    m.lathe(
      BRASS,
      [0, -0.8, 0.025, -0.8, 0.025, -0.6, 0.06, -0.58, 0.1, 0.8, 0.12, 0.8, 0.12, 1, 0, 0.98],
      [0, 0, 0],
      16,
    );
    m.disc(EBONY, 0.092, 0.4, [0, -0.2, 0]);
  });
});

export const easel = new Model('easel', (m) => {
  m.mirrored(() => m.rod(OAK, 0.02, [0.36, 0, 0.2], [0.04, 1.85, -0.08]));
  m.rod(OAK, 0.02, [0, 0, -0.55], [0, 1.8, -0.08]);
  m.posed({ at: [0, 0.8, 0.11], turn: [-9, 0, 0] }, () => {
    m.box(OAK, [0.85, 0.03, 0.1], [0, -0.03, 0.02]);
    m.box(LINEN, [0.8, 0.65, 0.025]);
    for (let dab = 0; dab < 12; dab++)
      m.sheet(m.pick(BLOOMS), oval(m.between(-0.26, 0.26), m.between(0.14, 0.52), 0.09, 0.08, 8), 0.015 + dab / 1000);
  });
});

export const altar = new Model(
  'altar',
  (m) => {
    m.box(MARBLE, [3.4, 0.16, 1.7], [0, 0, 0.85]);
    m.box(MARBLE, [2, 0.9, 0.8], [0, 0.16, 0.55]);
    m.box(CHINA, [2.2, 0.07, 0.92], [0, 1.06, 0.55]);
    m.box(FABRICS.plum, [0.8, 0.75, 0.95], [0, 0.39, 0.55]);
    m.box(BRASS, [0.07, 1.1, 0.05], [0, 1.13, 0.35]);
    m.box(BRASS, [0.55, 0.07, 0.055], [0, 1.85, 0.35]);
    m.mirrored(() => {
      for (const x of [0.5, 0.7, 0.9]) m.posed({ at: [x, 1.13, 0.4], scale: 2.1 - x }, () => candlestick(m, [0, 0, 0]));
      bouquet(m, [1.35, 0.16, 1.1], 1.1);
    });
  },
  { lamps: [[0, 1.6, 0.6]] },
);
