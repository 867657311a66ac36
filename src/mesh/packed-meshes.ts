import type { Box } from '../voxels/box.js';
import type { PieceMesh } from './piece-mesh.js';

type DrawableMesh = Pick<PieceMesh, 'box' | 'quads' | 'faces'>;

/** Each mesh starts with its box, and then the numbers of words in its quads and in its faces. */
const HEADER_WORDS = 8;

/** Copies what drawing needs of several meshes into one buffer. */
export function packMeshes(meshes: DrawableMesh[]): ArrayBuffer {
  const parts = meshes.flatMap(({ box, quads, faces }) => [
    [...box.min, ...box.max, quads.length, faces.length],
    quads,
    faces,
  ]);
  const words = new Int32Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    words.set(part, at);
    at += part.length;
  }
  return words.buffer;
}

export function unpackMeshes(buffer: ArrayBuffer): DrawableMesh[] {
  const meshes: DrawableMesh[] = [];
  for (let offset = 0; offset < buffer.byteLength;) {
    const [x0, y0, z0, x1, y1, z1, quadWords, faceWords] = new Int32Array(buffer, offset, HEADER_WORDS);
    const box: Box = { min: [x0, y0, z0], max: [x1, y1, z1] };
    const quads = new Int32Array(buffer, offset + 4 * HEADER_WORDS, quadWords);
    const faces = new Uint32Array(buffer, quads.byteOffset + quads.byteLength, faceWords);
    meshes.push({ box, quads, faces });
    offset = faces.byteOffset + faces.byteLength;
  }
  return meshes;
}
