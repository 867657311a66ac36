import { BufferGeometry, Color, Float32BufferAttribute } from 'three';
import { AIR, type Vec3, hash } from './terrain.js';

export const CHUNK_SIZE = 16;

/** A chunk's blocks are stored with a border of one block, so that it can be meshed without its neighbours. */
export const PADDED_SIZE = CHUNK_SIZE + 2;
const STRIDES = [1, PADDED_SIZE, PADDED_SIZE ** 2];

/** Converts coordinates within a chunk, from -1 to CHUNK_SIZE, to an index into its blocks. */
export const indexOf = (x: number, y: number, z: number): number =>
  x + 1 + PADDED_SIZE * (y + 1 + PADDED_SIZE * (z + 1));

/** The colour of each block. The two gems are far brighter than white, so that they glow in the dark. */
const COLORS = [0, 0x77788a, 0xa88a6c, 0x5f9e4c, 0x30c8ff, 0xff8c28].map((hex, block) =>
  new Color(hex).multiplyScalar(block > 3 ? 7 : 1),
);

/** The corners of a face, counter-clockwise. */
const CORNERS = [0, 1, 3, 2].map((bits) => [bits & 1, bits >> 1]);

/** Makes one quad for each face of a block that touches air. Returns nothing if there is no such face. */
export function meshChunk(blocks: Uint8Array): BufferGeometry | undefined {
  const [positions, colors, indices]: number[][] = [[], [], []];

  function addFace(voxel: Vec3, axis: number, side: number): void {
    const [u, v] = side > 0 ? [(axis + 1) % 3, (axis + 2) % 3] : [(axis + 2) % 3, (axis + 1) % 3];
    const { r, g, b } = COLORS[blocks[indexOf(...voxel)]];
    const air = indexOf(...voxel) + side * STRIDES[axis];
    const first = positions.length / 3;
    indices.push(first, first + 1, first + 2, first, first + 2, first + 3);
    for (const [du, dv] of CORNERS) {
      const corner = [...voxel];
      corner[axis] += Math.max(0, side);
      corner[u] += du;
      corner[v] += dv;
      positions.push(...corner);
      // Ambient occlusion: each block that touches this corner in front of the face darkens it.
      const [alongU, alongV] = [(2 * du - 1) * STRIDES[u], (2 * dv - 1) * STRIDES[v]];
      let shade = 0.85 + 0.3 * hash(...voxel);
      for (const step of [alongU, alongV, alongU + alongV]) if (blocks[air + step] !== AIR) shade *= 0.66;
      colors.push(r * shade, g * shade, b * shade);
    }
  }

  for (let z = 0; z < CHUNK_SIZE; z++)
    for (let y = 0; y < CHUNK_SIZE; y++)
      for (let x = 0; x < CHUNK_SIZE; x++) {
        const at = indexOf(x, y, z);
        if (blocks[at] === AIR) continue;
        for (let axis = 0; axis < 3; axis++)
          for (let side = -1; side <= 1; side += 2)
            if (blocks[at + side * STRIDES[axis]] === AIR) addFace([x, y, z], axis, side);
      }
  if (indices.length === 0) return undefined;
  return new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(positions, 3))
    .setAttribute('color', new Float32BufferAttribute(colors, 3))
    .setIndex(indices);
}
