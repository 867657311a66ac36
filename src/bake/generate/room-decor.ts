import { type Box, boxSize } from '../../voxels/box.js';
import type { Canvas } from './canvas.js';

const SCHEMES = [
  { name: 'sage', wall: 0xa9c4a0, trim: 0x4f6f52, floor: 0xb98d5f, rug: 0xe9dfc4 },
  { name: 'sky', wall: 0xa8c8e6, trim: 0x3f6491, floor: 0xd2b48a, rug: 0x2f4d7a },
  { name: 'clay', wall: 0xdf9a76, trim: 0x8f4a32, floor: 0xe0d2b8, rug: 0x3f7d7a },
  { name: 'honey', wall: 0xf0d488, trim: 0xb07f2e, floor: 0x8a5f3d, rug: 0xb5463a },
  { name: 'rose', wall: 0xe8b4b8, trim: 0x9c5563, floor: 0xc9a27a, rug: 0xf2e8dc },
  { name: 'plum', wall: 0xb9a3d1, trim: 0x5d4580, floor: 0xcfc8bd, rug: 0xd9a441 },
  { name: 'teal', wall: 0x7fbfb8, trim: 0x27615f, floor: 0xa8774c, rug: 0xe3784f },
  { name: 'linen', wall: 0xefe6d4, trim: 0x8b6b4a, floor: 0x9a6b43, rug: 0x8f2f3a },
  { name: 'slate', wall: 0xb4bcc6, trim: 0x48515e, floor: 0xe3ded3, rug: 0xc8553d },
  { name: 'claret', wall: 0xb9565a, trim: 0x5e2a2e, floor: 0xc39a68, rug: 0x2f5247 },
];

const LAMP_SPACING = 8;
/** Pillars keep this far from the walls, clear of doorways and stairs. */
const PILLAR_MARGIN = 6;

type Scheme = Record<'wall' | 'trim' | 'floor' | 'rug', number>;

/** Builds rooms. Each has walls of its own, so that the two sides of a shared wall can differ in colour. */
export class RoomDecorator {
  private readonly canvas: Canvas;
  private readonly schemes: Scheme[];
  private readonly ceiling: number;
  private readonly lamps: number[];

  constructor(canvas: Canvas) {
    this.canvas = canvas;
    this.schemes = SCHEMES.map(({ name, wall, trim, floor, rug }) => ({
      wall: canvas.material(`${name}-wall`, wall),
      trim: canvas.material(`${name}-trim`, trim),
      floor: canvas.material(`${name}-floor`, floor),
      rug: canvas.material(`${name}-rug`, rug),
    }));
    this.ceiling = canvas.material('ceiling', 0xf1ede4);
    this.lamps = [0xfff3dc, 0xffe9c4, 0xf2f6ff].map((color, index) =>
      canvas.material(`lamp-${index + 1}`, color, { emissive: 15 }),
    );
  }

  /** `room` includes the walls, the floor and the ceiling. */
  build(room: Box): void {
    const scheme = this.canvas.pick(this.schemes);
    const [width, , depth] = boxSize(room);
    this.buildShell(room, scheme);
    this.hangLamps(room);
    if (Math.min(width, depth) >= 3 * PILLAR_MARGIN && this.canvas.random() < 0.4) this.raisePillars(room, scheme);
    if (Math.min(width, depth) >= 10 && this.canvas.random() < 0.7) this.layRug(room, scheme);
  }

  private buildShell({ min: [x0, y0, z0], max: [x1, y1, z1] }: Box, scheme: Scheme): void {
    const { canvas } = this;
    const band = (bottom: number, top: number, material: number): void => {
      canvas.fill(x0, bottom, z0, x1, top, z0 + 1, material);
      canvas.fill(x0, bottom, z1 - 1, x1, top, z1, material);
      canvas.fill(x0, bottom, z0, x0 + 1, top, z1, material);
      canvas.fill(x1 - 1, bottom, z0, x1, top, z1, material);
    };
    canvas.fill(x0, y0, z0, x1, y0 + 1, z1, scheme.floor);
    band(y0 + 1, Math.min(y0 + 2, y1), scheme.trim);
    band(y0 + 2, y1 - 1, scheme.wall);
    canvas.fill(x0, y1 - 1, z0, x1, y1, z1, this.ceiling);
  }

  private hangLamps({ min, max }: Box): void {
    const lamp = this.canvas.pick(this.lamps);
    for (const z of spread(min[2], max[2]))
      for (const x of spread(min[0], max[0])) this.canvas.voxels.set(x, max[1] - 1, z, lamp);
  }

  private raisePillars({ min, max }: Box, scheme: Scheme): void {
    for (const z of [min[2] + PILLAR_MARGIN, max[2] - PILLAR_MARGIN - 1])
      for (const x of [min[0] + PILLAR_MARGIN, max[0] - PILLAR_MARGIN - 1]) {
        this.canvas.fill(x, min[1] + 1, z, x + 1, max[1] - 1, z + 1, this.ceiling);
        this.canvas.voxels.set(x, min[1] + 1, z, scheme.trim);
      }
  }

  private layRug({ min: [x0, y, z0], max: [x1, , z1] }: Box, scheme: Scheme): void {
    const inset = Math.floor(Math.min(x1 - x0, z1 - z0) / 4) + 1;
    this.canvas.fill(x0 + inset, y, z0 + inset, x1 - inset, y + 1, z1 - inset, scheme.trim);
    this.canvas.fill(x0 + inset + 1, y, z0 + inset + 1, x1 - inset - 1, y + 1, z1 - inset - 1, scheme.rug);
  }
}

/** The middles of equal parts of a span, about `LAMP_SPACING` apart. */
function spread(from: number, to: number): number[] {
  const count = Math.max(1, Math.round((to - from) / LAMP_SPACING));
  return Array.from({ length: count }, (_, index) => from + Math.floor(((index + 0.5) * (to - from)) / count));
}
