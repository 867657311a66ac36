import { Model } from '../../modelling/model.js';
import type { Modeller } from '../../modelling/modeller.js';
import { BRASS, CHINA, EBONY, LINEN, STEEL, WALNUT } from './colors.js';
import { front, leg, turned } from './parts.js';

const PIANO_CASE = [
  -0.72, 0, 0.72, 0, 0.72, 0.45, 0.64, 0.68, 0.38, 0.86, 0.2, 1.1, 0.12, 1.45, -0.02, 1.68, -0.28, 1.78, -0.56, 1.72,
  -0.72, 1.5,
];

function keyboard(m: Modeller, keys: number): void {
  m.row(keys, 0.036 * keys, (key) => {
    m.box(CHINA, [0.033, 0.025, 0.16]);
    if (key % 7 !== 2 && key % 7 !== 6) m.box(EBONY, [0.02, 0.04, 0.1], [0.018, 0, -0.03]);
  });
}

export const piano = new Model('piano', (m) => {
  const flat = (color: number, thickness: number, scale = 1): void =>
    m.posed({ turn: [-90, 0, 0], scale }, () => m.slab(color, PIANO_CASE, thickness));
  for (const [x, z] of [
    [-0.62, 0.7],
    [0.62, 0.7],
    [-0.3, -0.8],
  ])
    m.posed({ at: [x, 0, z] }, () => leg(m, EBONY, 0.075, 0.64));
  m.posed({ at: [0, 0.62, 0.7] }, () => {
    flat(EBONY, 0.32);
    m.posed({ at: [-0.03, 0.32, -0.1] }, () => flat(BRASS, 0.008, 0.88));
    m.posed({ at: [-0.72, 0.33, 0], turn: [0, 0, 30] }, () => m.posed({ at: [0.72, 0, 0] }, () => flat(EBONY, 0.025)));
    m.rod(EBONY, 0.012, [0.62, 0.32, -0.5], [0.45, 1, -0.5]);
    m.box(EBONY, [1.44, 0.1, 0.24], [0, 0, 0.11]);
    m.posed({ at: [0, 0.1, 0.13] }, () => keyboard(m, 35));
    m.posed({ at: [0, 0.3, 0], turn: [-14, 0, 0] }, () => m.box(LINEN, [0.44, 0.28, 0.012]));
  });
});

export const harp = new Model('harp', (m) => {
  m.box(BRASS, [0.5, 0.1, 0.34], [0.05, 0, 0], 0.04);
  m.posed({ at: [-0.12, 0.08, 0] }, () =>
    turned(m, BRASS, [1, 0, 0.55, 0.08, 0.5, 0.85, 1, 0.93, 1.1, 1, 0, 1], 0.06, 1.7, 10),
  );
  m.posed({ at: [0.05, 0.08, 0], turn: [0, 0, -30] }, () => m.lathe(WALNUT, [0.14, 0, 0.045, 1.42], [0, 0, 0], 8));
  m.tube(BRASS, 0.042, [
    [-0.12, 1.68, 0],
    [0.15, 1.66, 0],
    [0.42, 1.42, 0],
    [0.68, 1.44, 0],
    [0.76, 1.3, 0],
  ]);
  for (let x = 0.04; x < 0.66; x += 0.04)
    m.rod(LINEN, 0.003, [x, 0.08 + 1.72 * (x - 0.04), 0], [x, Math.min(1.68, Math.max(1.42, 1.79 - 0.9 * x)), 0], 3);
});

export const cello = new Model('cello', (m) =>
  m.posed({ turn: [-12, 0, 0] }, () => {
    const body = [0, 0.12, 0.17, 0.16, 0.23, 0.3, 0.2, 0.44, 0.12, 0.52, 0.17, 0.64, 0.17, 0.76, 0.1, 0.85, 0, 0.87];
    m.posed({ scale: [1, 1, 0.42] }, () => m.lathe(0xa5522a, body, [0, 0, 0], 16));
    m.rod(STEEL, 0.008, [0, 0, 0], [0, 0.14, 0]);
    m.box(EBONY, [0.05, 0.78, 0.03], [0, 0.55, 0.085]);
    m.box(EBONY, [0.06, 0.2, 0.02], [0, 0.2, 0.1]);
    m.box(LINEN, [0.08, 0.012, 0.05], [0, 0.46, 0.1]);
    m.ball(0xa5522a, [0.03, 0.05, 0.045], [0, 1.36, 0.08], 8);
  }),
);

export const organ = new Model('organ', (m) => {
  m.box(WALNUT, [3.2, 1.7, 0.6], [0, 0, 0.3]);
  m.box(WALNUT, [3.35, 0.1, 0.7], [0, 1.7, 0.35], 0.03);
  m.box(WALNUT, [1.4, 0.12, 0.3], [0, 0.66, 0.75]);
  m.posed({ at: [0, 0.78, 0.78] }, () => keyboard(m, 35));
  m.mirrored(() => m.posed({ at: [1.15, 0, 0.6] }, () => front(m, WALNUT, 0.7, 1.3, 0.2)));
  m.row(19, 3.1, (index) => {
    const height = 1.5 + 1.9 * Math.abs(Math.cos((index - 9) * 0.33)) ** 1.5 - 0.08 * Math.abs(index - 9);
    m.lathe(index % 2 ? STEEL : BRASS, [0.02, 0, 0.07, 0.3, 0.07, 0.32, 0.07, height], [0, 1.8, 0.42], 8);
    m.box(EBONY, [0.07, 0.04, 0.02], [0, 2.14, 0.485]);
  });
});
