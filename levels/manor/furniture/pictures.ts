import { Model, series, variants } from '../../modelling/model.js';
import type { Modeller } from '../../modelling/modeller.js';
import { oval, rectangle } from '../../modelling/outlines.js';
import { blend, darken } from '../../modelling/surface.js';
import { BRASS, CHINA, EBONY, FABRICS, GREENS, LINEN, STONE } from './colors.js';

const FLAT = { collides: false };
/** Between coats of paint: enough for the depth buffer across a room. */
const COAT = 0.004;

const SKIES = [
  { top: 0x5f93c9, horizon: 0xf3e6c4, land: 0x2f5a2c },
  { top: 0x4a4f8a, horizon: 0xf6a05a, land: 0x3a2a38 },
  { top: 0x8fb4c4, horizon: 0xf4ecd8, land: 0x7a5a24 },
  { top: 0x1d2b52, horizon: 0x7fa0b8, land: 0x12262e },
];

/** Hangs a gilt frame above the wainscot. `paint` covers x and y from -1 to 1, and calls `coat` for each layer. */
function framed(m: Modeller, width: number, height: number, paint: (coat: () => number) => void): void {
  let z = 0.03;
  m.posed({ at: [0, 1.55 + height / 2, 0] }, () => {
    m.mirrored(() => m.box(BRASS, [0.08, height, 0.08], [width / 2 + 0.04, -height / 2, 0.04]));
    for (const y of [-height / 2 - 0.08, height / 2]) m.box(BRASS, [width + 0.16, 0.08, 0.08], [0, y, 0.04]);
    m.posed({ scale: [width / 2, height / 2, 1] }, () => paint(() => (z += COAT)));
  });
}

function ridge(m: Modeller, level: number, swing: number): number[] {
  const [phase, pace] = [m.between(0, 6), m.between(2, 5)];
  const crest = Array.from({ length: 17 }, (_, index) => 1 - index / 8).flatMap((x) => [
    x,
    level + swing * (Math.sin(pace * x + phase) + 0.4 * Math.sin(2.7 * pace * x)),
  ]);
  return [-1, -1, 1, -1, ...crest];
}

export const landscapes = series(
  'landscape',
  8,
  (m) =>
    framed(m, 1.25, 0.85, (coat) => {
      const { top, horizon, land } = m.pick(SKIES);
      const atSea = m.random() < 0.35;
      m.sheet((_, y) => blend(horizon, top, 0.2 + y), rectangle(-1, -1, 1, 1), coat());
      m.sheet(0xfff4d6, oval(m.between(-0.6, 0.6), 0.45, 0.1, 0.147), coat());
      for (const layer of [0, 1, 2, 3]) {
        const color = blend(horizon, atSea ? darken(top, 0.4) : land, 0.6 + layer / 7.5);
        m.sheet(color, ridge(m, 0.1 - 0.27 * layer, atSea ? 0.025 : 0.16 - 0.03 * layer), coat());
      }
      const x = m.between(-0.55, 0.55);
      const trunk = [x - 0.02, -0.85, x + 0.02, -0.85, x + 0.01, 0.2, x - 0.01, 0.2];
      m.sheet(0x3a2a1e, atSea ? [x - 0.2, -0.55, x + 0.2, -0.55, x + 0.3, -0.4, x - 0.28, -0.4] : trunk, coat());
      for (const side of [-1, 1]) {
        const sail = [x + 0.01 * side, -0.36, x + 0.25 * side, -0.36, x + 0.01 * side, 0.3 + 0.1 * side];
        if (atSea) m.sheet(CHINA, sail, coat());
        else m.sheet(blend(land, m.pick(GREENS), 0.4), oval(x + 0.08 * side, 0.12 + 0.12 * side, 0.2, 0.28), coat());
      }
    }),
  FLAT,
);

export const portraits = series(
  'portrait',
  6,
  (m) =>
    framed(m, 0.68, 0.9, (coat) => {
      const skin = m.pick([0xe8b896, 0xc68e62, 0x8d5a3a]);
      const hair = m.pick([0x3a2418, 0x9a5a28, 0xd8d4cc]);
      const dress = m.pick(Object.values(FABRICS));
      m.sheet((x, y) => blend(0x1f2420, 0x66603f, (2 + y - x) / 4), rectangle(-1, -1, 1, 1), coat());
      m.sheet(hair, oval(0, 0.3, 0.42, m.between(0.38, 0.48)), coat());
      const shoulders = [
        -0.8, -1, 0.8, -1, 0.72, -0.48, 0.5, -0.3, 0.15, -0.18, -0.15, -0.18, -0.5, -0.3, -0.72, -0.48,
      ];
      m.sheet((x) => darken(dress, 0.3 + 0.4 * x), shoulders, coat());
      m.sheet(LINEN, [-0.26, -0.2, 0, -0.68, 0.26, -0.2, 0.13, -0.05, -0.13, -0.05], coat());
      m.sheet((x) => darken(skin, 0.2 + x), oval(-0.03, 0.22, 0.29, 0.32), coat());
      const z = coat();
      for (const x of [-0.16, 0.07]) m.sheet(0x2a1c14, oval(x, 0.27, 0.035, 0.022, 6), z);
      m.sheet(0x9a4038, oval(-0.04, 0.05, 0.07, 0.016, 6), z);
    }),
  FLAT,
);

/** Three metres by two. */
export const rug = variants(
  'rug',
  FABRICS,
  (m, fabric) =>
    m.posed({ turn: [-90, 0, 0] }, () => {
      const accent = fabric === FABRICS.blue ? FABRICS.red : darken(FABRICS.blue, 0.4);
      const diamond = (y: number, size: number): number[] => [-size, y, 0, y - size, size, y, 0, y + size];
      [accent, LINEN, accent, BRASS, fabric].forEach((color, layer) => {
        const inset = [0, 0.05, 0.08, 0.27, 0.3][layer];
        m.sheet(color, rectangle(inset - 1.5, inset - 1, 1.5 - inset, 1 - inset), COAT * (layer + 1));
      });
      for (const y of [-0.825, 0.825]) m.row(14, 2.8, () => m.sheet(BRASS, diamond(y, 0.065), 4 * COAT));
      for (const turn of [90, -90])
        m.posed({ turn: [0, 0, turn] }, () => m.row(7, 1.44, () => m.sheet(BRASS, diamond(1.325, 0.065), 4 * COAT)));
      [LINEN, accent, BRASS, fabric].forEach((color, layer) =>
        m.row(3, 2.4, (index) =>
          m.sheet(color, diamond(0, (index === 1 ? 0.55 : 0.26) * (1 - layer / 4.5)), COAT * (6 + layer)),
        ),
      );
    }),
  FLAT,
);

/** Hangs high on the wall of a tall room. */
export const banner = variants(
  'banner',
  FABRICS,
  (m, fabric) => {
    const tail = (half: number, top: number, tip: number): number[] => [
      -half,
      top,
      -half,
      tip + half,
      0,
      tip,
      half,
      tip + half,
      half,
      top,
    ];
    m.rod(BRASS, 0.03, [-0.7, 6, 0.05], [0.7, 6, 0.05]);
    m.sheet(BRASS, tail(0.58, 6, 2.7), 0.05);
    m.sheet(fabric, tail(0.5, 5.95, 2.82), 0.06);
    m.sheet(BRASS, oval(0, 4.9, 0.32, 0.45, 4), 0.07);
    m.sheet(LINEN, oval(0, 4.9, 0.16, 0.22, 4), 0.08);
  },
  FLAT,
);

/** Stained glass that is lit from behind, for the wall over an altar. */
export const roseWindow = new Model(
  'rose-window',
  (m) =>
    m.posed({ at: [0, 4.8, 0] }, () => {
      m.slab(STONE, oval(0, 0, 1.75, 1.75, 24), 0.08);
      m.sheet(EBONY, oval(0, 0, 1.6, 1.6, 24), 0.09);
      m.glowing(0xf2c23a, () => m.sheet(0, oval(0, 0, 0.26, 0.26, 12), 0.1));
      for (let petal = 0; petal < 12; petal++)
        m.posed({ turn: [0, 0, 30 * petal] }, () => {
          m.glowing(0x3f6fe0, () => m.sheet(0, [0, 0.3, 0.22, 0.95, 0, 1.2, -0.22, 0.95], 0.1));
          m.glowing(0xf2c23a, () => m.sheet(0, oval(0, 1.38, 0.11, 0.14, 4), 0.1));
          m.posed({ turn: [0, 0, 15] }, () => m.glowing(0xd8384a, () => m.sheet(0, oval(0, 1.3, 0.21, 0.24, 10), 0.1)));
        });
    }),
  FLAT,
);
