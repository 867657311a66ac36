import { BufferGeometry, Color, Float32BufferAttribute, LineBasicMaterial, LineSegments } from 'three';
import { AXES, type Box, growBox } from 'voxleaf';
import type { VoxelWorld } from 'voxleaf/three';
import { LEAF_COLORS, leafStates } from './leaf-state.js';

/** More boxes than this are a solid blur. */
const MOST_BOXES = 3000;
const OPACITY = { current: 1, drawn: 0.9, resident: 0.22, unloaded: 0.4 };

/** The twelve edges of a box, as pairs of points. */
export function boxEdges({ min, max }: Box): number[] {
  const points: number[] = [];
  const addCorner = (corner: number): number =>
    points.push(...AXES.map((axis) => ((corner >> axis) & 1 ? max : min)[axis]));
  for (let corner = 0; corner < 8; corner++)
    for (const axis of AXES) if (((corner >> axis) & 1) === 0) [corner, corner | (1 << axis)].forEach(addCorner);
  return points;
}

/** Outlines of leaves in the minimap's colours, seen through walls. */
export class LeafBoxes extends LineSegments<BufferGeometry, LineBasicMaterial> {
  private shown = '';

  constructor() {
    super(
      new BufferGeometry(),
      new LineBasicMaterial({ vertexColors: true, transparent: true, depthTest: false, fog: false, toneMapped: false }),
    );
    this.frustumCulled = false;
    this.renderOrder = 1000;
  }

  /** Shows the drawn leaves, and the others in `around`. */
  show(world: VoxelWorld, around?: Box): void {
    const { tree } = world.level;
    const stateOf = leafStates(world);
    const leaves = [...new Set([...(around ? tree.leavesIn(around) : []), ...world.drawnLeaves.slice(0, MOST_BOXES)])]
      .filter((leaf) => leaf < tree.firstOutside)
      .sort((a, b) => OPACITY[stateOf(a)] - OPACITY[stateOf(b)])
      .slice(-MOST_BOXES);
    const shown = leaves.map((leaf) => leaf + stateOf(leaf)).join();
    if (shown === this.shown) return;
    this.shown = shown;

    const [points, colors]: number[][] = [[], []];
    for (const leaf of leaves) {
      const state = stateOf(leaf);
      const { r, g, b } = new Color(LEAF_COLORS[state]);
      // Neighbours would otherwise share their edges.
      points.push(...boxEdges(growBox(tree.box(leaf), -0.05)));
      for (let point = 0; point < 24; point++) colors.push(r, g, b, OPACITY[state]);
    }
    this.geometry.dispose();
    this.geometry = new BufferGeometry()
      .setAttribute('position', new Float32BufferAttribute(points, 3))
      .setAttribute('color', new Float32BufferAttribute(colors, 4));
  }

  override dispose(): void {
    this.removeFromParent();
    this.geometry.dispose();
    this.material.dispose();
  }
}
