import { ParametricGeometry } from 'three/addons/geometries/ParametricGeometry.js';
import { Model, variants } from '../../modelling/model.js';
import type { Modeller } from '../../modelling/modeller.js';
import { rectangle } from '../../modelling/outlines.js';
import { darken } from '../../modelling/surface.js';
import { BRASS, FABRICS, MAHOGANY, MARBLE, WALNUT } from './colors.js';
import { baluster, leg } from './parts.js';

// Joinery that fits the voxel architecture, where three voxels make a metre.

const PAINTS = { white: 0xf0eadc, walnut: WALNUT };
const FLUSH = { collides: false };

export type Joinery = keyof typeof PAINTS;

/** A pleated curtain that hangs from x = 0 towards -x, gathered to `tie` times its width at waist height. */
export function drape(m: Modeller, fabric: number, width: number, height: number, tie: number): void {
  const cloth = new ParametricGeometry(
    (u, v, point) => {
      const spread = v < 0.4 ? tie + 0.25 * (1 - tie) * (1 - v / 0.4) : tie + (1 - tie) * Math.sqrt((v - 0.4) / 0.6);
      point.set((u - 1) * width * spread, v * height, 0.035 * Math.cos(8 * Math.PI * u));
    },
    8,
    5,
  );
  const folds = (_x: number, _y: number, z: number): number => (z < 0 ? darken(fabric, 0.55) : fabric);
  m.add(folds, cloth);
  m.addBack(folds, cloth);
}

/** A metre of moulding along x, from a profile in depth and height. */
function moulding(m: Modeller, color: number, profile: number[], length = 1): void {
  m.posed({ at: [length / 2, 0, 0], turn: [0, -90, 0] }, () => m.slab(color, profile, length));
}

/** A metre long, and hanging from y = 0. */
export const cornice = variants(
  'cornice',
  PAINTS,
  (m, paint) => moulding(m, paint, [0, 0, 0, -0.26, 0.03, -0.26, 0.04, -0.17, 0.14, -0.07, 0.19, -0.06, 0.19, 0]),
  FLUSH,
);

/** By the number of panels, less one. A panel is a metre wide and high. */
export const wainscots = [1, 2, 3, 4, 5, 6].map((panels) =>
  variants(
    `wainscot-${panels}`,
    PAINTS,
    (m, paint) => {
      const profile = [0, 0, 0.045, 0, 0.045, 0.14, 0.015, 0.17, 0.015, 0.9, 0.05, 0.95, 0.05, 0.995, 0, 0.995];
      moulding(m, paint, profile, panels);
      m.row(panels, panels, () => {
        m.sheet(darken(paint, 0.35), rectangle(-0.41, 0.25, 0.41, 0.83), 0.022);
        m.sheet(paint, rectangle(-0.38, 0.28, 0.38, 0.8), 0.03);
      });
    },
    FLUSH,
  ),
);

/** For a doorway four voxels wide, seven high and two deep, about its middle. */
export const doorFrame = variants(
  'door-frame',
  PAINTS,
  (m, paint) => {
    m.mirrored(() => m.box(paint, [0.17, 2.32, 0.8], [0.73, 0, 0]));
    m.box(paint, [1.63, 0.22, 0.8], [0, 2.31, 0]);
    m.box(darken(paint, 0.15), [1.78, 0.07, 0.92], [0, 2.53, 0]);
  },
  FLUSH,
);

/** Six raised panels and a knob on each face. It is hinged towards -x. */
export const panelledDoor = new Model('panelled-door', (m) => {
  m.box(darken(MAHOGANY, 0.35), [1.22, 2.22, 0.03]);
  for (const x of [-0.53, 0, 0.53]) m.box(MAHOGANY, [x === 0 ? 0.12 : 0.16, 2.22, 0.07], [x, 0, 0]);
  for (const [y, height] of [
    [0, 0.24],
    [0.84, 0.2],
    [1.66, 0.12],
    [2.08, 0.14],
  ])
    m.box(MAHOGANY, [0.9, height, 0.066], [0, y, 0]);
  for (const [y, height] of [
    [0.29, 0.5],
    [1.09, 0.52],
    [1.83, 0.2],
  ])
    m.mirrored(() => m.box(darken(MAHOGANY, 0.1), [0.29, height, 0.056], [0.255, y, 0]));
  m.box(BRASS, [0.06, 0.2, 0.08], [0.53, 0.86, 0]);
  for (const z of [-0.085, 0.085]) m.ball(BRASS, 0.04, [0.53, 1, z], 8);
});

/** For an opening four voxels wide and six high, standing on its sill. */
export const sash = new Model(
  'sash',
  (m) => {
    m.mirrored(() => m.box(PAINTS.white, [0.07, 2, 0.1], [0.63, 0, 0]));
    m.row(2, 0.84, () => m.box(PAINTS.white, [0.03, 2, 0.04]));
    for (const y of [0, 0.49, 0.98, 1.47, 1.95]) m.box(PAINTS.white, [1.2, y % 0.98 ? 0.035 : 0.06, 0.06], [0, y, 0]);
  },
  FLUSH,
);

export const curtains = variants(
  'curtains',
  FABRICS,
  (m, fabric) => {
    m.mirrored(() => m.posed({ at: [0.92, 0.04, 0.11] }, () => drape(m, fabric, 0.62, 2.9, 0.4)));
    m.box(darken(fabric, 0.15), [1.9, 0.2, 0.17], [0, 2.87, 0.09]);
    m.box(BRASS, [1.91, 0.025, 0.18], [0, 2.86, 0.09]);
  },
  FLUSH,
);

/** A metre long. */
export const balustrade = new Model('balustrade', (m) => {
  m.row(4, 1, () => baluster(m, PAINTS.white, 0.045, 0.94));
  m.box(MAHOGANY, [1, 0.07, 0.11], [0, 0.93, 0]);
});

/** Dresses twelve voxel steps that climb along +x from the origin: a half step before each, and a carpet. */
export const stairCarpet = new Model(
  'stair-carpet',
  (m) => {
    for (let step = 0; step < 24; step++) {
      const [x, y] = [(step - 1) / 6, step / 6];
      m.box(0xb08a5c, [1 / 6 + 0.02, 1 / 6 + 0.004, 1.35], [x + 1 / 12 - 0.01, y, 0]);
      m.box(darken(FABRICS.red, 0.3), [1 / 6, 1 / 6, 0.85], [x + 1 / 12 - 0.03, y + 0.006, 0]);
      m.box(FABRICS.red, [1 / 6 + 0.01, 0.02, 0.86], [x + 1 / 12 - 0.035, y + 1 / 6, 0]);
    }
  },
  FLUSH,
);

export const banister = new Model('banister', (m) => {
  for (let step = 1; step < 23; step++)
    m.posed({ at: [(step - 0.5) / 6, (step + 1) / 6, 0] }, () => baluster(m, PAINTS.white, 0.035, 0.9));
  m.rod(MAHOGANY, 0.05, [-0.08, 1.08, 0], [3.75, 4.92, 0], 8);
  for (const [x, y] of [
    [-0.08, 0],
    [3.75, 3.85],
  ]) {
    m.posed({ at: [x, y, 0] }, () => leg(m, MAHOGANY, 0.08, 1.15));
    m.ball(BRASS, 0.08, [x, y + 1.2, 0]);
  }
});

/** As high as a room. */
export const column = new Model('column', (m) => {
  const height = 10 / 3;
  for (const y of [0, height - 0.12]) m.box(MARBLE, [0.58, 0.12, 0.58], [0, y, 0]);
  m.lathe(MARBLE, [0.27, 0.12, 0.28, 0.17, 0.22, 0.24, 0.21, 0.3, 0.21, 1.2, 0.17, 2.95], [0, 0, 0], 16);
  m.lathe(BRASS, [0.17, 2.93, 0.2, 2.96, 0.18, 3, 0.22, 3.13, 0.28, 3.22], [0, 0, 0], 16);
});
