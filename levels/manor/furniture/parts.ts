import type { Vec3 } from 'voxleaf';
import type { Modeller } from '../../modelling/modeller.js';
import { rectangle } from '../../modelling/outlines.js';
import { darken } from '../../modelling/surface.js';
import { BLOOMS, BRASS, CHINA, DELFT, FLAME, GREENS, LEATHERS, LINEN } from './colors.js';

/** Turns a profile given in shares of its radius and height. */
export function turned(m: Modeller, color: number, profile: number[], radius: number, height: number, sides = 8): void {
  m.lathe(
    color,
    profile.map((value, index) => value * (index % 2 ? height : radius)),
    [0, 0, 0],
    sides,
  );
}

export function leg(m: Modeller, color: number, radius: number, height: number): void {
  turned(m, color, [0.45, 0, 0.65, 0.06, 0.45, 0.12, 1, 0.66, 0.55, 0.74, 1, 0.82, 1, 1], radius, height);
}

export function baluster(m: Modeller, color: number, radius: number, height: number): void {
  turned(m, color, [0.8, 0, 0.45, 0.12, 1, 0.3, 0.4, 0.8, 0.8, 1], radius, height, 6);
}

export function vase(m: Modeller, color: number, height: number, at: Vec3): void {
  const profile = [0.5, 0, 0.3, 0.08, 0.7, 0.25, 1, 0.55, 0.85, 0.72, 0.4, 0.85, 0.6, 1, 0, 0.95];
  m.posed({ at }, () => turned(m, color, profile, 0.32 * height, height, 12));
}

export function candle(m: Modeller, [x, y, z]: Vec3, height = 0.14): void {
  m.lathe(BRASS, [0.008, -0.03, 0.04, 0, 0, 0], [x, y, z], 6);
  m.lathe(LINEN, [0.014, 0, 0.014, height], [x, y, z], 5);
  m.glowing(FLAME, () => m.lathe(FLAME, [0, 0, 0.02, 0.025, 0, 0.08], [x, y + height, z], 5));
}

export function candlestick(m: Modeller, [x, y, z]: Vec3): void {
  m.lathe(BRASS, [0.06, 0, 0.012, 0.03, 0.024, 0.09, 0.01, 0.16], [x, y, z], 8);
  candle(m, [x, y + 0.18, z]);
}

export function plate(m: Modeller, at: Vec3, radius = 0.12): void {
  const glaze = (x: number, _: number, z: number): number =>
    Math.hypot(x - at[0], z - at[2]) > 0.9 * radius ? DELFT : CHINA;
  m.lathe(glaze, [radius, 0.02, 0.75 * radius, 0.008, 0, 0.006], at, 10);
}

export function bottle(m: Modeller, color: number, at: Vec3): void {
  m.lathe(color, [0, 0, 0.04, 0.005, 0.04, 0.18, 0.014, 0.23, 0.014, 0.3, 0, 0.3], at, 6);
}

export function bouquet(m: Modeller, [x, y, z]: Vec3, size: number): void {
  vase(m, DELFT, 0.55 * size, [x, y, z]);
  m.posed({ at: [x, y + 0.5 * size, z], scale: size }, () =>
    m.ring(11, (index) => {
      const reach = 0.08 + 0.1 * (index % 3);
      m.ball(m.pick(GREENS), [0.05, 0.03, 0.13], [0, 0.1 + 0.04 * (index % 3), 0.2], 4);
      m.ball(m.pick(BLOOMS), 0.085, [0, 0.45 - 0.9 * reach, reach], 6);
    }),
  );
}

/** A shelf's worth of books, with their spines at z = 0. */
export function books(m: Modeller, width: number, tallest: number): void {
  for (let x = -width / 2; x < width / 2 - 0.07;) {
    const [color, thick, height] = [m.pick(LEATHERS), m.between(0.04, 0.07), tallest * m.between(0.7, 1)];
    const volumes = Math.min(Math.ceil(m.between(0, 4)), Math.floor((width / 2 - x) / thick));
    for (let volume = 0; volume < volumes; volume++, x += thick) {
      m.box(darken(color, m.between(0, 0.3)), [thick - 0.006, height, 0.2], [x + thick / 2, 0, -0.1]);
      const [left, right, top] = [x + 0.008, x + thick - 0.008, 0.8 * height];
      m.sheet(BRASS, rectangle(left, top - 0.025, right, top), 0.004);
    }
    if (m.random() < 0.12) x += 0.08;
  }
}

/** A drawer or door front with a knob, on a face at z = 0. */
export function front(m: Modeller, color: number, width: number, height: number, y: number): void {
  m.box(darken(color, 0.35), [width, height, 0.012], [0, y, 0.006]);
  m.box(color, [width - 0.05, height - 0.05, 0.03], [0, y + 0.025, 0.015]);
  m.ball(BRASS, 0.02, [0, y + height / 2, 0.04], 6);
}
