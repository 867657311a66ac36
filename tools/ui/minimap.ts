import { AIR, type Box, type Vec3, boxSize, boxesOverlap, intersectBox } from 'voxleaf';
import type { VoxelWorld } from 'voxleaf/three';
import { context2d, cssColor, el } from './dom.js';
import { LEAF_COLORS, leafStates } from './leaf-state.js';

/** The edge of the canvas in pixels, which is twice its size on the page. */
const SIZE = 400;
/** The most that the map spans, in body heights. It bounds the work, whatever the size of the level. */
const SPAN = 64;
/** Walls are sampled at no more than this many points along each edge of the map. */
const WALL_SAMPLES = 200;

export interface Viewpoint {
  eye: Vec3;
  yaw: number;
  /** The height of the body. */
  height: number;
}

/** A floor plan at the height of the eye, with north (-Z) up. */
export class Minimap {
  readonly element: HTMLElement;
  private readonly context = context2d(el('canvas'));
  private readonly world: VoxelWorld;

  constructor(world: VoxelWorld) {
    this.world = world;
    this.context.canvas.width = this.context.canvas.height = SIZE;
    const legend = Object.entries(LEAF_COLORS).map(([state, color]) => {
      const swatch = el('i', 'swatch');
      swatch.style.background = cssColor(color);
      return el('span', '', swatch, state);
    });
    this.element = el('div', 'minimap panel', this.context.canvas, el('div', 'legend', ...legend));
  }

  draw(viewpoint: Viewpoint): void {
    const { context } = this;
    const slice = this.sliceAround(viewpoint);
    const scale = SIZE / boxSize(slice)[0];
    context.resetTransform();
    context.clearRect(0, 0, SIZE, SIZE);
    context.setTransform(scale, 0, 0, scale, -slice.min[0] * scale, -slice.min[2] * scale);
    this.drawLeaves(slice, 1 / scale);
    this.drawWalls(slice);
    this.drawEye(viewpoint, slice, 1 / scale);
  }

  /** A square that follows the eye, and stops at the edges of the level. */
  private sliceAround({ eye, height }: Viewpoint): Box {
    const { inner } = this.world.level.tree;
    const [width, , depth] = boxSize(inner);
    const span = Math.ceil(Math.min(SPAN * height, Math.max(width, depth, 1)));
    const start = (axis: number, length: number): number => {
      const spare = Math.max(-span, length - span);
      const offset = spare < 0 ? spare / 2 : Math.min(Math.max(eye[axis] - span / 2 - inner.min[axis], 0), spare);
      return inner.min[axis] + Math.floor(offset);
    };
    const y = Math.min(Math.max(Math.floor(eye[1]), inner.min[1]), inner.max[1] - 1);
    const [x, z] = [start(0, width), start(2, depth)];
    return { min: [x, y, z], max: [x + span, y + 1, z + span] };
  }

  private drawLeaves(slice: Box, pixel: number): void {
    const { context, world } = this;
    const { tree } = world.level;
    const stateOf = leafStates(world);
    for (const leaf of tree.leavesIn(slice)) {
      if (leaf >= tree.firstOutside) continue;
      const { min, max } = intersectBox(tree.box(leaf), slice);
      context.fillStyle = cssColor(LEAF_COLORS[stateOf(leaf)]);
      context.fillRect(min[0] + pixel, min[2] + pixel, max[0] - min[0] - 2 * pixel, max[2] - min[2] - 2 * pixel);
    }
  }

  /** Draws the walls among the voxels that are loaded, and the closed doors. */
  private drawWalls({ min, max }: Box): void {
    const { context } = this;
    const { level } = this.world;
    const isWall = level.materials.map(({ kind, shape }, id) => id !== AIR && kind === 'opaque' && !shape);
    const step = Math.ceil((max[0] - min[0]) / WALL_SAMPLES);
    context.beginPath();
    for (let z = min[2]; z < max[2]; z += step)
      for (let x = min[0]; x < max[0]; x += step) {
        const from = x;
        while (x < max[0] && isWall[level.peekVoxel(x, min[1], z) ?? AIR]) x += step;
        if (x > from) context.rect(from, z, x - from, step);
      }
    for (const door of level.collision.closedDoors())
      if (boxesOverlap(door, { min, max }))
        context.rect(door.min[0], door.min[2], door.max[0] - door.min[0], door.max[2] - door.min[2]);
    context.fillStyle = '#0b0e1499';
    context.fill();
  }

  private drawEye({ eye, yaw }: Viewpoint, { min, max }: Box, pixel: number): void {
    const { context } = this;
    const onMap = (axis: number): number => Math.min(Math.max(eye[axis], min[axis]), max[axis]);
    context.translate(onMap(0), onMap(2));
    context.rotate(-yaw);
    context.scale(pixel, pixel);
    const arrow = new Path2D('M0 -15L10 11L0 5L-10 11Z');
    context.lineWidth = 5;
    context.lineJoin = 'round';
    context.strokeStyle = '#0b0e14';
    context.fillStyle = '#fff';
    context.stroke(arrow);
    context.fill(arrow);
  }
}
