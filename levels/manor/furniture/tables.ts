import { Model } from '../../modelling/model.js';
import type { Modeller } from '../../modelling/modeller.js';
import { darken } from '../../modelling/surface.js';
import {
  BRASS,
  CHINA,
  COPPER,
  EBONY,
  FABRICS,
  GREENS,
  IRON,
  LAMPLIGHT,
  LINEN,
  MAHOGANY,
  MARBLE,
  OAK,
  STEEL,
  WALNUT,
} from './colors.js';
import { books, bottle, bouquet, candle, candlestick, front, leg, plate, turned } from './parts.js';

const TOP = 0.76;

function table(m: Modeller, wood: number, width: number, depth: number, height = TOP, legRadius = 0.05): void {
  m.corners(width / 2 - 0.1, depth / 2 - 0.09, () => leg(m, wood, legRadius, height - 0.1));
  m.box(darken(wood, 0.3), [width - 0.1, 0.09, depth - 0.08], [0, height - 0.13, 0]);
  m.box(wood, [width, 0.045, depth], [0, height - 0.045, 0], 0.018);
}

function pedestalTable(m: Modeller, radius: number, height: number): void {
  m.ring(3, () =>
    m.tube(MAHOGANY, 0.024, [
      [0, 0.26, 0],
      [0, 0.2, 0.35 * radius],
      [0, 0.02, 0.75 * radius],
    ]),
  );
  m.posed({ at: [0, 0.18, 0] }, () => leg(m, MAHOGANY, 0.06, height - 0.2));
  m.disc(MAHOGANY, radius, 0.035, [0, height - 0.035, 0], 24);
}

function teaSet(m: Modeller, y: number): void {
  m.lathe(CHINA, [0.05, 0, 0.09, 0.05, 0.08, 0.11, 0.02, 0.14, 0.02, 0.16, 0, 0.17], [0, y, 0]);
  m.rod(CHINA, 0.013, [0.07, y + 0.05, 0], [0.15, y + 0.13, 0]);
  m.mirrored(() => {
    plate(m, [0.28, y, 0.08], 0.075);
    m.lathe(CHINA, [0.02, 0, 0.042, 0.06, 0, 0.045], [0.28, y + 0.008, 0.08], 8);
  });
}

function candelabrum(m: Modeller): void {
  m.lathe(BRASS, [0.09, 0, 0.015, 0.04, 0.035, 0.12, 0.012, 0.18, 0.012, 0.34], [0, 0, 0], 8);
  candle(m, [0, 0.36, 0]);
  m.mirrored(() => {
    m.tube(BRASS, 0.009, [
      [0, 0.24, 0],
      [0.09, 0.19, 0],
      [0.15, 0.28, 0],
    ]);
    candle(m, [0.15, 0.3, 0]);
  });
}

/** Laid for six. Several make one long table. */
export const diningTable = new Model(
  'dining-table',
  (m) => {
    table(m, MAHOGANY, 2.1, 1.2, TOP, 0.07);
    m.posed({ at: [0, TOP, 0] }, () => {
      m.box(LINEN, [2.1, 0.006, 0.4]);
      m.ring(2, () =>
        m.row(3, 2.1, () => {
          plate(m, [0, 0, 0.42]);
          m.mirrored(() => m.box(STEEL, [0.018, 0.006, 0.18], [0.17, 0, 0.43]));
          m.lathe(STEEL, [0.03, 0, 0.005, 0.01, 0.005, 0.06, 0.035, 0.1, 0.033, 0.14, 0, 0.12], [0.18, 0, 0.27], 6);
        }),
      );
      m.row(2, 2.3, () => candelabrum(m));
      bouquet(m, [0, 0, 0], 0.42);
    });
  },
  { lamps: [[0, 1.2, 0]] },
);

export const teaTable = new Model('tea-table', (m) => {
  pedestalTable(m, 0.55, TOP);
  m.disc(LINEN, 0.42, 0.005, [0, TOP, 0], 20);
  teaSet(m, TOP + 0.005);
});

export const lowTable = new Model('low-table', (m) => {
  table(m, WALNUT, 1, 0.55, 0.44, 0.035);
  teaSet(m, 0.44);
});

export const lampTable = new Model(
  'lamp-table',
  (m) => {
    pedestalTable(m, 0.27, 0.62);
    m.posed({ at: [0, 0.62, 0] }, () =>
      turned(m, BRASS, [0.8, 0, 0.3, 0.1, 1, 0.4, 0.2, 0.7, 0.15, 1], 0.09, 0.36, 10),
    );
    m.glowing(LAMPLIGHT, () => m.lathe(0x8a6a40, [0, 0, 0.2, 0, 0.11, 0.24, 0, 0.24], [0, 0.96, 0]));
  },
  { lamps: [[0, 1.1, 0]] },
);

export const consoleTable = new Model('console-table', (m) => {
  table(m, BRASS, 1.1, 0.38, 0.8, 0.035);
  m.box(MARBLE, [1.14, 0.03, 0.4], [0, 0.8, 0]);
  bouquet(m, [0, 0.83, 0], 0.5);
});

export const desk = new Model(
  'desk',
  (m) => {
    m.mirrored(() => {
      m.box(WALNUT, [0.42, 0.72, 0.68], [0.52, 0, 0]);
      m.posed({ at: [0.52, 0, 0.34] }, () => [0.06, 0.28, 0.5].forEach((y) => front(m, WALNUT, 0.36, 0.2, y)));
    });
    m.box(WALNUT, [1.56, 0.045, 0.78], [0, 0.715, 0], 0.018);
    m.box(FABRICS.green, [1.36, 0.006, 0.6], [0, TOP, 0]);
    m.posed({ at: [0.05, TOP + 0.006, 0.14], turn: [0, 12, 0] }, () => m.box(CHINA, [0.4, 0.02, 0.28]));
    m.disc(EBONY, 0.03, 0.05, [0.36, TOP, 0], 8);
    m.rod(CHINA, 0.007, [0.36, TOP, 0], [0.42, TOP + 0.26, -0.04], 4);
    m.posed({ at: [0.4, TOP, -0.12] }, () => books(m, 0.45, 0.22));
    m.lathe(BRASS, [0.08, 0, 0.015, 0.03, 0.012, 0.3], [-0.5, TOP, -0.16], 8);
    m.glowing(0x58b878, () => m.lathe(0x1f5a38, [0, 0, 0.16, 0, 0.12, 0.08, 0, 0.12], [-0.5, TOP + 0.3, -0.16]));
  },
  { lamps: [[-0.5, 1.1, -0.16]] },
);

export const kitchenTable = new Model('kitchen-table', (m) => {
  table(m, OAK, 2, 0.95, 0.8, 0.06);
  m.posed({ at: [0, 0.8, 0] }, () => {
    m.lathe(COPPER, [0.1, 0, 0.2, 0.12, 0.18, 0.12, 0, 0.04], [-0.6, 0, 0.05]);
    m.posed({ at: [-0.6, 0.12, 0.05] }, () => m.ring(5, () => m.ball(0xc8402f, 0.05, [0, 0, 0.095], 7)));
    m.box(WALNUT, [0.5, 0.025, 0.32], [0.05, 0, 0.12]);
    m.ball(0xcf9450, [0.17, 0.07, 0.085], [0.05, 0.07, 0.12]);
    m.disc(0xeac55a, 0.13, 0.09, [0.6, 0, 0.2]);
    for (const x of [0.5, 0.7]) m.ball(m.pick(GREENS), 0.09, [x, 0.08, -0.2], 8);
    bottle(m, 0x2f5a36, [-0.15, 0, -0.25]);
    candlestick(m, [0.12, 0, -0.25]);
  });
});

export const workbench = new Model('workbench', (m) => {
  m.corners(0.8, 0.26, () => m.box(WALNUT, [0.1, 0.8, 0.1]));
  m.box(WALNUT, [1.7, 0.04, 0.55], [0, 0.2, 0]);
  m.box(OAK, [1.9, 0.09, 0.7], [0, 0.8, 0], 0.015);
  m.box(IRON, [0.2, 0.16, 0.24], [0.7, 0.89, 0.2], 0.02);
  m.box(WALNUT, [1.8, 0.7, 0.03], [0, 1.05, -0.33]);
  m.row(7, 1.6, () => {
    const length = m.between(0.25, 0.45);
    m.rod(OAK, 0.014, [0, 1.62 - length, -0.29], [0, 1.62, -0.29]);
    m.box(STEEL, [m.between(0.04, 0.16), m.between(0.04, 0.1), 0.035], [0, 1.58, -0.29]);
  });
  for (const z of [-0.15, 0, 0.15]) m.box(0xd2b07c, [m.between(1, 1.5), 0.06, 0.12], [0, 0.24, z]);
});

export const billiardTable = new Model('billiard-table', (m) => {
  m.corners(1.02, 0.5, () => leg(m, MAHOGANY, 0.12, 0.62));
  m.box(MAHOGANY, [2.4, 0.18, 1.35], [0, 0.6, 0], 0.03);
  m.box(0x2c8050, [2.24, 0.01, 1.19], [0, 0.78, 0]);
  m.ring(2, () => {
    m.box(MAHOGANY, [2.4, 0.06, 0.1], [0, 0.78, 0.625], 0.02);
    m.box(MAHOGANY, [0.1, 0.06, 1.3], [1.15, 0.78, 0], 0.02);
    m.row(3, 3.25, () => m.disc(EBONY, 0.055, 0.065, [0, 0.78, 0.56], 8));
  });
  for (const color of [CHINA, 0xf0c030, 0x3050b0, EBONY, ...Array<number>(7).fill(0xc02828)])
    m.ball(color, 0.034, [m.between(-0.95, 0.95), 0.824, m.between(-0.45, 0.45)], 8);
  m.rod(OAK, 0.011, [-0.3, 0.81, 0.1], [1.15, 0.86, 0.45]);
});
