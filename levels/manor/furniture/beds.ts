import { Model, variants } from '../../modelling/model.js';
import type { Modeller } from '../../modelling/modeller.js';
import { oval } from '../../modelling/outlines.js';
import { blend, darken } from '../../modelling/surface.js';
import { BLOOMS, BRASS, CHINA, DELFT, EBONY, FABRICS, IRON, LINEN, MARBLE, OAK, WALNUT } from './colors.js';
import { baluster, leg, turned, vase } from './parts.js';
import { drape } from './trim.js';

function bedding(m: Modeller, fabric: number, width: number, pillows: number): void {
  m.box(CHINA, [width, 0.24, 1.95], [0, 0.32, 0], 0.07);
  m.box(fabric, [width + 0.08, 0.36, 1.4], [0, 0.24, 0.29], 0.08);
  m.box(blend(fabric, LINEN, 0.7), [width + 0.1, 0.3, 0.26], [0, 0.315, -0.34], 0.07);
  m.posed({ at: [0, 0.58, -0.72], turn: [22, 0, 0] }, () =>
    m.row(pillows, width, () => m.box(CHINA, [0.62, 0.15, 0.4], [0, 0, 0], 0.07)),
  );
}

export const fourPoster = variants('four-poster', FABRICS, (m, fabric) => {
  const post = [1, 0, 1, 0.24, 0.5, 0.27, 1.1, 0.35, 0.55, 0.43, 0.85, 0.46, 0.5, 0.9, 0.9, 0.94, 0.6, 1];
  m.corners(0.82, 1.02, () => turned(m, WALNUT, post, 0.06, 2.2, 10));
  m.box(WALNUT, [1.64, 0.16, 2.04], [0, 0.2, 0]);
  const head = [-0.8, 0.3, 0.8, 0.3, 0.8, 1.05, 0.5, 1.12, 0.25, 1.3, 0, 1.36, -0.25, 1.3, -0.5, 1.12, -0.8, 1.05];
  m.slab(WALNUT, head, 0.05, [0, 0, -1.02]);
  bedding(m, fabric, 1.5, 2);
  m.box(darken(fabric, 0.2), [1.8, 0.2, 2.2], [0, 2.1, 0]);
  m.box(BRASS, [1.82, 0.025, 2.22], [0, 2.09, 0]);
  m.box(WALNUT, [1.88, 0.07, 2.28], [0, 2.3, 0], 0.02);
  m.mirrored(() => {
    m.posed({ at: [0.82, 0.2, -1.08] }, () => drape(m, fabric, 0.82, 1.9, 1));
    m.posed({ at: [0.85, 0.2, -1], turn: [0, 90, 0] }, () => drape(m, fabric, 0.6, 1.9, 0.3));
  });
});

export const ironBed = variants('iron-bed', FABRICS, (m, fabric) => {
  bedding(m, blend(fabric, 0x9a9488, 0.35), 0.85, 1);
  for (const [z, height] of [
    [-1, 1.05],
    [1.02, 0.8],
  ]) {
    m.mirrored(() => {
      m.rod(IRON, 0.02, [0.45, 0, z], [0.45, height, z]);
      m.ball(BRASS, 0.04, [0.45, height + 0.03, z], 8);
    });
    for (const y of [0.3, height - 0.08]) m.rod(IRON, 0.014, [-0.45, y, z], [0.45, y, z]);
    m.row(5, 0.8, () => m.rod(IRON, 0.008, [0, 0.3, z], [0, height - 0.08, z], 4));
  }
});

export const cradle = new Model('cradle', (m) => {
  m.corners(0.55, 0.3, () => leg(m, LINEN, 0.03, 0.95));
  m.box(0xb9cde0, [1.08, 0.14, 0.58], [0, 0.32, 0], 0.04);
  m.ring(2, () => {
    m.posed({ at: [0, 0.36, 0.3] }, () => m.row(8, 1.05, () => baluster(m, LINEN, 0.016, 0.5)));
    m.box(LINEN, [1.1, 0.04, 0.04], [0, 0.85, 0.3]);
    m.box(LINEN, [0.03, 0.6, 0.6], [0.55, 0.3, 0]);
  });
});

export const rockingHorse = new Model('rocking-horse', (m) => {
  m.mirrored(() => {
    m.tube(FABRICS.red, 0.025, [
      [0.18, 0.18, -0.6],
      [0.18, 0.03, 0],
      [0.18, 0.18, 0.6],
    ]);
    for (const end of [-1, 1]) m.rod(CHINA, 0.033, [0.18, 0.1, 0.4 * end], [0.06, 0.56, 0.2 * end]);
    m.ball(EBONY, 0.015, [0.06, 0.96, 0.42], 5);
    m.lathe(CHINA, [0.022, 0, 0, 0.09], [0.04, 0.99, 0.35], 5);
  });
  m.ball(CHINA, [0.14, 0.15, 0.36], [0, 0.6, 0], 12);
  m.ball(FABRICS.red, [0.15, 0.08, 0.14], [0, 0.7, -0.02]);
  m.rod(CHINA, 0.07, [0, 0.62, 0.22], [0, 0.94, 0.36], 8);
  m.posed({ at: [0, 0.91, 0.44], turn: [35, 0, 0] }, () => m.ball(CHINA, [0.065, 0.075, 0.17], [0, 0, 0]));
  m.rod(WALNUT, 0.035, [0, 0.72, 0.18], [0, 1, 0.3]);
  m.rod(WALNUT, 0.03, [0, 0.66, -0.33], [0, 0.36, -0.48]);
});

export const toyBlocks = new Model(
  'toy-blocks',
  (m) => {
    for (let layer = 0; layer < 3; layer++)
      m.row(3 - layer, 0.15 * (3 - layer), () =>
        m.box(m.pick(BLOOMS), [0.13, 0.13, 0.13], [0, 0.13 * layer, 0], 0.012),
      );
    m.ball((_, y) => (Math.abs(y - 0.12) < 0.05 ? CHINA : DELFT), 0.12, [0.45, 0.12, 0.2], 12);
  },
  { collides: false },
);

export const bathtub = new Model('bathtub', (m) => {
  m.corners(0.5, 0.22, () => leg(m, BRASS, 0.06, 0.2));
  m.posed({ scale: [2.1, 1, 1] }, () => {
    m.lathe(
      CHINA,
      [0, 0.12, 0.27, 0.14, 0.35, 0.3, 0.38, 0.6, 0.42, 0.63, 0.38, 0.66, 0.34, 0.6, 0.32, 0.4],
      [0, 0, 0],
      24,
    );
    m.disc(0x8fc4d6, 0.335, 0.01, [0, 0.48, 0], 24);
  });
  m.tube(BRASS, 0.02, [
    [0.92, 0, 0],
    [0.92, 0.7, 0],
    [0.82, 0.86, 0],
    [0.68, 0.78, 0],
  ]);
});

export const washstand = new Model('washstand', (m) => {
  m.corners(0.38, 0.19, () => leg(m, OAK, 0.03, 0.78));
  m.box(OAK, [0.8, 0.025, 0.42], [0, 0.2, 0]);
  m.box(0xb9cde0, [0.36, 0.12, 0.28], [0.1, 0.225, 0], 0.04);
  m.box(MARBLE, [0.88, 0.05, 0.48], [0, 0.77, 0], 0.015);
  m.lathe(CHINA, [0.08, 0, 0.19, 0.11, 0.17, 0.11, 0, 0.03], [-0.12, 0.82, 0.02], 14);
  vase(m, DELFT, 0.3, [0.26, 0.82, 0]);
  m.slab(BRASS, oval(0, 1.5, 0.3, 0.4, 20), 0.03, [0, 0, -0.24]);
  m.sheet((x, y) => blend(0x8fa9b8, 0xe6f0f4, y - 1 + x), oval(0, 1.5, 0.26, 0.36, 20), -0.205);
});
