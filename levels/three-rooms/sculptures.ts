import { Color, TorusKnotGeometry } from 'three';
import { ParametricGeometry } from 'three/addons/geometries/ParametricGeometry.js';
import { Model } from '../modelling/model.js';
import { blend } from '../modelling/surface.js';

const TURN = 2 * Math.PI;

// A grid of m by n makes 2 × m × n triangles: 11,500, 39,500 and 26,400.

const knot = new Model('knot', (m) =>
  m.posed({ at: [0, 1.25, 0] }, () =>
    m.add((_x, _y, z) => blend(0xc8452c, 0xf2b640, 0.5 + z), new TorusKnotGeometry(0.68, 0.21, 230, 25)),
  ),
);

const coil = new Model('coil', (m) => {
  const rainbow = (x: number, y: number): number => new Color().setHSL(Math.atan2(y, x) / TURN, 0.7, 0.32).getHex();
  m.posed({ at: [0, 1.3, 0] }, () => m.add(rainbow, new TorusKnotGeometry(0.8, 0.09, 790, 25, 5, 8)));
});

const vase = new Model('vase', (m) => {
  const geometry = new ParametricGeometry(
    (u, v, point) => {
      const swell = 0.48 + 0.3 * Math.sin(7 * v - 0.6);
      const radius = swell * (1 + 0.09 * Math.sin(12 * TURN * u + 22 * v)) * Math.min(1, 30 * (1 - v) + 0.01);
      point.set(radius * Math.sin(TURN * u), 2.4 * v, radius * Math.cos(TURN * u));
    },
    120,
    110,
  );
  m.add((_, y) => blend(0x1f5f9a, 0x8fe0d0, y / 2.4), geometry);
});

export const SCULPTURES = [knot, coil, vase];
