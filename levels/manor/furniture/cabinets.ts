import { Model, series } from '../../modelling/model.js';
import type { Modeller } from '../../modelling/modeller.js';
import { oval } from '../../modelling/outlines.js';
import { darken } from '../../modelling/surface.js';
import { BRASS, CHINA, COPPER, DELFT, EBONY, FABRICS, LINEN, MAHOGANY, OAK, TERRACOTTA, WALNUT } from './colors.js';
import { books, bottle, candlestick, front, plate, vase } from './parts.js';

/** A closed body on a plinth, with its back at z = 0. */
function carcass(m: Modeller, wood: number, width: number, height: number, depth: number): void {
  m.box(darken(wood, 0.3), [width + 0.04, 0.1, depth + 0.02], [0, 0, depth / 2 + 0.01]);
  m.box(wood, [width, height - 0.14, depth], [0, 0.1, depth / 2]);
  m.box(wood, [width + 0.06, 0.04, depth + 0.04], [0, height - 0.04, depth / 2 + 0.02], 0.015);
}

/** Open shelves from `bottom` to `top`. `stock` fills each, from the middle of its front edge. */
function shelves(m: Modeller, wood: number, [bottom, top]: number[], count: number, stock: () => void): void {
  const [width, depth] = [1.2, 0.3];
  m.box(darken(wood, 0.7), [width, top - bottom, 0.02], [0, bottom, 0.01]);
  m.mirrored(() => m.box(wood, [0.05, top - bottom, depth], [width / 2 - 0.005, bottom, depth / 2]));
  m.box(wood, [width + 0.06, 0.1, depth + 0.05], [0, top, depth / 2 + 0.025]);
  for (let shelf = 0; shelf < count; shelf++) {
    const y = bottom + ((top - bottom) * shelf) / count;
    m.box(wood, [width - 0.02, 0.03, depth - 0.01], [0, y, depth / 2]);
    m.posed({ at: [0, y + 0.03, depth - 0.04] }, stock);
  }
}

function cupboard(m: Modeller, wood: number, height: number, depth: number): void {
  carcass(m, wood, 1.2, height, depth);
  m.posed({ at: [0, 0, depth] }, () => m.row(2, 1.14, () => front(m, wood, 0.52, height - 0.22, 0.14)));
}

function bookcaseOf(m: Modeller, top: number, count: number): void {
  cupboard(m, WALNUT, 0.7, 0.38);
  shelves(m, WALNUT, [0.7, top], count, () => books(m, 1.1, 0.3));
}

export const bookcases = series('bookcase', 3, (m) => bookcaseOf(m, 2.6, 5));

export const tallBookcases = series('tall-bookcase', 2, (m) => bookcaseOf(m, 4.1, 9));

export const dresser = new Model('dresser', (m) => {
  const paint = 0x7d9c94;
  cupboard(m, paint, 0.9, 0.48);
  shelves(m, paint, [0.9, 2.05], 3, () =>
    m.row(4, 1.1, () => m.posed({ at: [0, 0.13, -0.17], turn: [75, 0, 0] }, () => plate(m, [0, 0, 0], 0.125))),
  );
});

export const larderShelves = series('larder-shelves', 2, (m) =>
  shelves(m, OAK, [0, 2.1], 5, () =>
    m.row(5, 1.1, () => {
      const [radius, height] = [m.between(0.06, 0.1), m.between(0.14, 0.3)];
      const jar = [0.8 * radius, 0, radius, 0.2 * height, radius, 0.75 * height, 0.6 * radius, height, 0, height];
      if (m.random() < 0.2) bottle(m, 0x2f5a36, [0, 0, -0.08]);
      else m.lathe(m.pick([TERRACOTTA, CHINA, COPPER, 0xd9a030, 0x8f2f3a, 0x7f9a4a]), jar, [0, 0, -0.09], 8);
    }),
  ),
);

export const linenShelves = new Model('linen-shelves', (m) =>
  shelves(m, LINEN, [0, 2.1], 5, () =>
    m.row(3, 1.1, () => {
      const color = m.pick([CHINA, CHINA, 0xb9cde0, 0xe4c0c0]);
      for (let layer = Math.floor(m.between(1, 4)); layer >= 0; layer--)
        m.box(darken(color, 0.2 * (layer % 2)), [0.3, 0.065, 0.22], [m.between(-0.01, 0.01), 0.07 * layer, -0.1]);
    }),
  ),
);

export const wineRack = new Model('wine-rack', (m) =>
  shelves(m, WALNUT, [0, 2], 8, () =>
    m.row(7, 1.1, () => {
      if (m.random() < 0.15) return;
      const glass = m.pick([0x2f6a3c, 0x3f7a3a, 0x7a2430, 0xb09038]);
      m.posed({ at: [0, 0.055, -0.1], turn: [80, 0, 0], scale: [1.3, 1, 1.3] }, () =>
        m.lathe((_, y) => (y > 0.15 ? BRASS : glass), [0.04, -0.1, 0.04, 0.08, 0.014, 0.13, 0.014, 0.2], [0, 0, 0], 5),
      );
    }),
  ),
);

export const wardrobe = new Model('wardrobe', (m) => {
  carcass(m, MAHOGANY, 1.25, 2.1, 0.55);
  m.posed({ at: [0, 0, 0.55] }, () =>
    m.row(2, 1.18, () => {
      front(m, MAHOGANY, 0.54, 0.3, 0.14);
      front(m, MAHOGANY, 0.54, 1.5, 0.5);
    }),
  );
  const crest = [-0.65, 0, 0.65, 0, 0.65, 0.06, 0.35, 0.1, 0.12, 0.24, 0, 0.14, -0.12, 0.24, -0.35, 0.1, -0.65, 0.06];
  m.slab(MAHOGANY, crest, 0.05, [0, 2.1, 0.52]);
});

export const commode = new Model('commode', (m) => {
  carcass(m, WALNUT, 1.1, 0.92, 0.48);
  m.posed({ at: [0, 0, 0.48] }, () =>
    m.row(2, 1.04, () => [0.14, 0.38, 0.62].forEach((y) => front(m, WALNUT, 0.49, 0.22, y))),
  );
  vase(m, DELFT, 0.34, [-0.32, 0.92, 0.24]);
  candlestick(m, [0.36, 0.92, 0.24]);
});

export const longcaseClock = new Model('longcase-clock', (m) => {
  carcass(m, MAHOGANY, 0.48, 0.5, 0.3);
  m.box(MAHOGANY, [0.36, 1.1, 0.24], [0, 0.5, 0.12]);
  m.box(EBONY, [0.22, 0.9, 0.01], [0, 0.6, 0.24]);
  m.rod(BRASS, 0.008, [0, 0.8, 0.25], [0, 1.48, 0.25], 4);
  m.ball(BRASS, [0.075, 0.075, 0.015], [0, 0.76, 0.25]);
  m.box(MAHOGANY, [0.5, 0.5, 0.3], [0, 1.6, 0.15]);
  m.slab(MAHOGANY, [-0.28, 0, 0.28, 0, 0.2, 0.1, 0, 0.17, -0.2, 0.1], 0.33, [0, 2.1, 0]);
  m.sheet(BRASS, oval(0, 1.85, 0.2, 0.2), 0.304);
  m.sheet(CHINA, oval(0, 1.85, 0.17, 0.17), 0.308);
  m.sheet(EBONY, [-0.012, 1.84, 0.1, 1.8, 0.012, 1.86, 0, 2], 0.312);
  m.row(3, 0.66, (index) => m.ball(BRASS, 0.03, [0, index === 1 ? 2.3 : 2.2, 0.28], 6));
});

export const trunk = new Model('trunk', (m) => {
  m.box(darken(FABRICS.blue, 0.3), [0.95, 0.52, 0.5], [0, 0, 0.27], 0.05);
  m.row(2, 1.2, () => m.box(WALNUT, [0.07, 0.535, 0.525], [0, 0, 0.27], 0.03));
  m.box(BRASS, [0.955, 0.02, 0.51], [0, 0.35, 0.27]);
  m.box(BRASS, [0.09, 0.12, 0.02], [0, 0.28, 0.525]);
});
