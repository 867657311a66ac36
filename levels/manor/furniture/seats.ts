import { Model, variants } from '../../modelling/model.js';
import type { Modeller } from '../../modelling/modeller.js';
import { blend, darken } from '../../modelling/surface.js';
import { EBONY, FABRICS, IRON, LINEN, MAHOGANY, OAK, WALNUT } from './colors.js';
import { baluster, leg } from './parts.js';

export const chair = variants('chair', FABRICS, (m, fabric) => {
  m.corners(0.19, 0.18, () => leg(m, MAHOGANY, 0.028, 0.4));
  m.box(MAHOGANY, [0.45, 0.05, 0.43], [0, 0.38, 0]);
  m.box(fabric, [0.43, 0.07, 0.41], [0, 0.41, 0.005], 0.03);
  m.posed({ at: [0, 0.42, -0.2], turn: [-7, 0, 0] }, () => {
    m.mirrored(() =>
      m.tube(MAHOGANY, 0.02, [
        [0.19, 0, 0],
        [0.17, 0.18, 0],
        [0.21, 0.42, 0],
        [0.13, 0.55, 0],
        [0, 0.58, 0],
      ]),
    );
    m.box(MAHOGANY, [0.35, 0.035, 0.03], [0, 0.13, 0]);
    m.ball(fabric, [0.18, 0.21, 0.035], [0, 0.36, 0]);
  });
});

/** Buttoned, with rolled arms. */
function upholster(m: Modeller, fabric: number, seats: number, backHeight: number): void {
  const width = 0.58 * seats;
  m.corners(width / 2 + 0.04, 0.3, () => leg(m, WALNUT, 0.04, 0.18));
  m.box(darken(fabric, 0.25), [width + 0.2, 0.18, 0.74], [0, 0.16, 0], 0.04);
  m.row(seats, width, () => m.box(fabric, [0.57, 0.15, 0.62], [0, 0.33, 0.08], 0.06));
  m.mirrored(() => {
    m.box(darken(fabric, 0.15), [0.12, 0.3, 0.7], [width / 2 + 0.06, 0.3, 0], 0.03);
    m.rod(fabric, 0.085, [width / 2 + 0.08, 0.6, -0.34], [width / 2 + 0.08, 0.6, 0.37], 12);
    m.rod(WALNUT, 0.05, [width / 2 + 0.08, 0.6, 0.36], [width / 2 + 0.08, 0.6, 0.385], 10);
  });
  m.posed({ at: [0, 0.34, -0.27], turn: [-9, 0, 0] }, () => {
    m.box(fabric, [width + 0.14, backHeight, 0.18], [0, 0, 0], 0.08);
    for (const line of [0, 1])
      m.row(3 * seats - line, width - 0.19 * line, () =>
        m.ball(darken(fabric, 0.6), 0.016, [0, backHeight - 0.16 - 0.14 * line, 0.088], 5),
      );
  });
}

export const armchair = variants('armchair', FABRICS, (m, fabric) => upholster(m, fabric, 1, 0.74));

export const sofa = variants('sofa', FABRICS, (m, fabric) => {
  upholster(m, fabric, 3, 0.58);
  m.mirrored(() =>
    m.posed({ at: [0.66, 0.46, -0.04], turn: [-24, -25, 0] }, () =>
      m.box(blend(fabric, LINEN, 0.6), [0.36, 0.34, 0.12], [0, 0, 0], 0.055),
    ),
  );
});

export const kitchenChair = new Model('kitchen-chair', (m) => {
  m.corners(0.17, 0.16, () => leg(m, OAK, 0.024, 0.42));
  m.box(OAK, [0.43, 0.04, 0.41], [0, 0.42, 0], 0.018);
  m.posed({ at: [0, 0.45, -0.18], turn: [-8, 0, 0] }, () => {
    m.row(5, 0.42, () => baluster(m, OAK, 0.016, 0.42));
    m.box(OAK, [0.44, 0.08, 0.03], [0, 0.41, 0], 0.012);
  });
});

export const stool = new Model('stool', (m) => {
  m.ring(3, () => m.rod(OAK, 0.02, [0, 0, 0.2], [0, 0.46, 0.1]));
  m.disc(OAK, 0.17, 0.04, [0, 0.45, 0]);
});

export const bench = variants('bench', FABRICS, (m, fabric) => {
  m.corners(0.5, 0.15, () => leg(m, EBONY, 0.035, 0.36));
  m.box(EBONY, [1.1, 0.05, 0.4], [0, 0.34, 0]);
  m.box(fabric, [1.12, 0.11, 0.42], [0, 0.38, 0], 0.05);
});

export const pew = new Model('pew', (m) => {
  m.box(WALNUT, [1.7, 0.05, 0.4], [0, 0.4, 0.02]);
  m.box(FABRICS.red, [1.66, 0.05, 0.36], [0, 0.45, 0.03], 0.02);
  m.box(WALNUT, [1.7, 0.5, 0.04], [0, 0.4, -0.2]);
  m.box(OAK, [1.7, 0.04, 0.08], [0, 0.9, -0.2]);
  const end = [-0.24, 0, 0.24, 0, 0.24, 0.9, 0.16, 1.02, 0.06, 0.9, 0, 0.68, -0.24, 0.6];
  m.mirrored(() => m.posed({ at: [0.85, 0, 0], turn: [0, 90, 0] }, () => m.slab(OAK, end, 0.05)));
});

export const gardenBench = new Model('garden-bench', (m) => {
  for (const z of [-0.14, -0.02, 0.1, 0.22]) m.box(OAK, [1.6, 0.03, 0.09], [0, 0.43, z]);
  for (const y of [0.56, 0.68, 0.8]) m.box(OAK, [1.6, 0.09, 0.03], [0, y, -0.1 - 0.18 * y]);
  m.mirrored(() => {
    m.rod(IRON, 0.022, [0.76, 0, -0.2], [0.76, 0.9, -0.28]);
    m.rod(IRON, 0.022, [0.76, 0.41, -0.22], [0.76, 0.41, 0.25]);
    m.tube(IRON, 0.022, [
      [0.76, 0, 0.28],
      [0.76, 0.4, 0.24],
      [0.76, 0.62, 0.22],
      [0.76, 0.66, -0.26],
    ]);
  });
});
