import type { Box } from '../voxels/box.js';
import { type FaceEncoder, TEXEL_WORDS, texelCount } from './face-texels.js';
import { type PieceMesh, Quad } from './piece-mesh.js';

/** What drawing needs of a mesh. The texels of its quads follow one another. */
interface DrawableMesh extends Pick<PieceMesh, 'box' | 'quads'> {
  texels: Uint32Array;
}

/** Each mesh starts with its box, and then the numbers of words in its quads and in its texels. */
const HEADER_WORDS = 8;

/** Copies what drawing needs of several meshes into one buffer. */
export function packMeshes(meshes: PieceMesh[], encoder: FaceEncoder): ArrayBuffer {
  const parts = meshes.flatMap(({ box, quads, faces }) => {
    let count = 0;
    for (let at = 0; at < quads.length; at += Quad.WORDS) count += texelCount(quads, at);
    const texels = new Uint32Array(TEXEL_WORDS * count);
    for (let at = 0, to = 0; at < quads.length; at += Quad.WORDS) to += encoder.write(quads, at, faces, texels, to);
    return [[...box.min, ...box.max, quads.length, texels.length], quads, texels];
  });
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
    const [x0, y0, z0, x1, y1, z1, quadWords, texelWords] = new Int32Array(buffer, offset, HEADER_WORDS);
    const box: Box = { min: [x0, y0, z0], max: [x1, y1, z1] };
    const quads = new Int32Array(buffer, offset + 4 * HEADER_WORDS, quadWords);
    const texels = new Uint32Array(buffer, quads.byteOffset + quads.byteLength, texelWords);
    meshes.push({ box, quads, texels });
    offset = texels.byteOffset + texels.byteLength;
  }
  return meshes;
}
