import { AIR, type Vec3 } from 'voxleaf';
import { SECTION_SIZE } from './sections.js';

/** A rectangle of faces of one material. Its width runs along the axis after its side's, and its height along the next. */
export interface Quad {
  /** The lowest voxel under the rectangle, counted from the section's corner. */
  voxel: Vec3;
  width: number;
  height: number;
  material: number;
}

const EDGE = SECTION_SIZE + 2;
const STRIDES = [1, EDGE, EDGE ** 2];

/**
 * Meshes one side of a section as a plain voxel engine does: every block is a cube, and faces merge by material alone.
 * `ids` has a border of one voxel. Side `2 * axis` points towards minus, and the next one towards plus.
 */
export function greedyQuads(ids: Uint16Array, isOpaque: Uint8Array, side: number): Quad[] {
  const [w, u, v] = [0, 1, 2].map((turn) => ((side >> 1) + turn) % 3);
  const front = side & 1 ? STRIDES[w] : -STRIDES[w];
  const faces = new Uint16Array(SECTION_SIZE ** 2);
  const quads: Quad[] = [];
  for (let layer = 0; layer < SECTION_SIZE; layer++) {
    for (let face = 0; face < faces.length; face++) {
      const at = (layer + 1) * STRIDES[w] + ((face & 15) + 1) * STRIDES[u] + ((face >> 4) + 1) * STRIDES[v];
      faces[face] = isOpaque[ids[at + front]] || ids[at + front] === ids[at] ? AIR : ids[at];
    }
    for (let face = 0; face < faces.length; face++) {
      const material = faces[face];
      if (material === AIR) continue;
      const voxel: Vec3 = [0, 0, 0];
      [voxel[w], voxel[u], voxel[v]] = [layer, face & 15, face >> 4];
      let [width, height] = [1, 0];
      while (voxel[u] + width < SECTION_SIZE && faces[face + width] === material) width++;
      for (let row = face; row < faces.length; row += SECTION_SIZE, height++) {
        if (faces.subarray(row, row + width).some((other) => other !== material)) break;
        faces.fill(AIR, row, row + width);
      }
      quads.push({ voxel, width, height, material });
    }
  }
  return quads;
}
