import { BufferGeometry, Color, Float32BufferAttribute, LineBasicMaterial, LineSegments } from 'three';
import { AXES, type Box, growBox } from 'voxleaf';
import type { VoxelWorld } from 'voxleaf/three';
import { LEAF_COLORS, leafStates } from './leaf-state.js';

/** More boxes than this could not be told apart. */
const MOST_BOXES = 4000;
const OPACITY = { current: 1, drawn: 0.85, resident: 0.7, unloaded: 0.7 };

/** Gives the edges of a box as pairs of points. A flat box has four edges. */
export function boxEdges({ min, max }: Box): number[] {
  const points: number[] = [];
  const addCorner = (corner: number): number =>
    points.push(...AXES.map((axis) => ((corner >> axis) & 1 ? max : min)[axis]));
  const long = AXES.filter((axis) => min[axis] < max[axis]);
  for (let corner = 0; corner < 8; corner++) {
    if (AXES.some((axis) => (corner >> axis) & 1 && !long.includes(axis))) continue;
    for (const axis of long) if (((corner >> axis) & 1) === 0) [corner, corner | (1 << axis)].forEach(addCorner);
  }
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

  /** Shows the drawn leaves as boxes. The hidden ones that a flat `floor` cuts are shown as a plan on it. */
  show(world: VoxelWorld, floor?: Box): void {
    const { tree } = world.level;
    const stateOf = leafStates(world);
    const isInside = (leaf: number): boolean => leaf < tree.firstOutside;
    const boxed = new Set(world.drawnLeaves.filter(isInside).slice(0, MOST_BOXES));
    const flat = floor ? tree.leavesIn(floor).filter((leaf) => isInside(leaf) && !boxed.has(leaf)) : [];
    const leaves = [...flat, ...boxed].sort((a, b) => OPACITY[stateOf(a)] - OPACITY[stateOf(b)]);
    const shown = `${floor?.min[1]} ${leaves.map((leaf) => leaf + stateOf(leaf)).join()}`;
    if (shown === this.shown) return;
    this.shown = shown;

    const [points, colors]: number[][] = [[], []];
    for (const leaf of leaves) {
      const state = stateOf(leaf);
      const { r, g, b } = new Color(LEAF_COLORS[state]);
      // Each box is shrunk a little, or its edges would coincide with its neighbours'.
      const box = growBox(tree.box(leaf), -0.05);
      if (floor && !boxed.has(leaf)) box.min[1] = box.max[1] = floor.min[1];
      points.push(...boxEdges(box));
      while (colors.length / 4 < points.length / 3) colors.push(r, g, b, OPACITY[state]);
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
