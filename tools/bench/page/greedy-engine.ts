import { BufferAttribute, Color, Float32BufferAttribute, Mesh, MeshBasicMaterial, type Vector3 } from 'three';
import type { Material } from 'voxleaf';
import type { Quad } from '../sections/greedy-mesh.js';
import { type Section, isFacing } from '../sections/sectioned-level.js';
import { SECTION_SIZE } from '../sections/sections.js';

const BRIGHTNESS_OF_SIDE = [0.6, 0.6, 0.5, 1, 0.8, 0.8];

/** The corners of a quad, counter-clockwise as seen from plus, and the two triangles of a side towards minus and plus. */
const CORNERS = [0, 1, 3, 2].map((bits) => [bits & 1, bits >> 1]);
const TRIANGLES = [
  [0, 2, 1, 0, 3, 2],
  [0, 1, 2, 0, 2, 3],
];

/**
 * The baseline: a plain voxel engine, drawn as cheaply as it can be. It has one draw call and unlit vertex colours, and
 * no ambient occlusion, blending, textures or props.
 */
export class GreedyEngine extends Mesh {
  /** Holds the indices of each side of each section. */
  private readonly ranges: Uint32Array[][];
  private readonly drawn: BufferAttribute;

  constructor(
    private readonly sections: Section[],
    materials: readonly Material[],
  ) {
    super(undefined, new MeshBasicMaterial({ vertexColors: true }));
    const [positions, colors]: number[][] = [[], []];
    const addQuad = ({ box }: Section, side: number, { voxel, width, height, material }: Quad): number[] => {
      const first = positions.length / 3;
      const color = new Color(materials[material].color).multiplyScalar(BRIGHTNESS_OF_SIDE[side]);
      for (const [u, v] of CORNERS) {
        const offsets = [side & 1, u * width, v * height];
        positions.push(...voxel.map((at, axis) => box.min[axis] + at + offsets[(axis + 3 - (side >> 1)) % 3]));
        colors.push(...color);
      }
      return TRIANGLES[side & 1].map((corner) => first + corner);
    };
    this.ranges = sections.map((section) =>
      section.sides.map((quads, side) => Uint32Array.from(quads.flatMap((quad) => addQuad(section, side, quad)))),
    );
    this.drawn = new BufferAttribute(new Uint32Array(positions.length / 2), 1);
    this.geometry.setAttribute('position', new Float32BufferAttribute(positions, 3));
    this.geometry.setAttribute('color', new Float32BufferAttribute(colors, 3)).setIndex(this.drawn);
    this.frustumCulled = false;
  }

  /** Draws these sections from now on, nearest first and without the sides that point away. */
  show(chosen: Set<number>, eye: Vector3): void {
    const { sections, drawn } = this;
    const corner = eye.clone().subScalar(SECTION_SIZE / 2);
    const distanceTo = ([x, y, z]: number[]): number => Math.hypot(x - corner.x, y - corner.y, z - corner.z);
    const byDistance = Array.from(chosen, (section) => ({ section, distance: distanceTo(sections[section].box.min) }));
    let length = 0;
    for (const { section } of byDistance.sort((a, b) => a.distance - b.distance))
      this.ranges[section].forEach((range, side) => {
        if (!isFacing(sections[section], side, eye)) return;
        drawn.array.set(range, length);
        length += range.length;
      });
    drawn.clearUpdateRanges();
    drawn.addUpdateRange(0, length);
    drawn.needsUpdate = true;
    this.geometry.setDrawRange(0, length);
  }
}
