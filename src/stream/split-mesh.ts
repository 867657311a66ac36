import { type Indices, type PieceMesh, TRANSLUCENT_RANGE } from '../mesh/piece-mesh.js';
import { VERTEX_WORDS } from '../mesh/vertex-format.js';

/** A piece's opaque faces or, if it has `sorting`, its translucent ones. Indices have 32 bits, to address a pool. */
export type Part = PieceMesh & { indices: Uint32Array<ArrayBuffer> };

/** Splits a mesh into its opaque and translucent parts, each with buffers of its own. An empty part is left out. */
export function splitMesh({ vertices, indices, ranges, bounds, sorting }: PieceMesh): Part[] {
  const border = ranges[TRANSLUCENT_RANGE];
  if (!sorting) return [{ vertices, indices: new Uint32Array(indices), ranges, bounds }];
  const opaque = {
    ...usedBy(indices.subarray(0, border), vertices),
    ranges: ranges.map((at) => Math.min(at, border)),
    bounds,
  };
  const translucent = {
    ...usedBy(indices.subarray(border), vertices),
    ranges: ranges.map((at) => Math.max(0, at - border)),
    bounds,
    sorting,
  };
  return border > 0 ? [opaque, translucent] : [translucent];
}

/** Returns the range of vertices that some indices refer to, and the indices counted from its start. */
function usedBy(indices: Indices, vertices: Uint32Array<ArrayBuffer>): Pick<Part, 'vertices' | 'indices'> {
  let [first, last] = [vertices.length, -1];
  for (const index of indices) {
    first = Math.min(first, index);
    last = Math.max(last, index);
  }
  return {
    vertices: vertices.slice(VERTEX_WORDS * first, VERTEX_WORDS * (last + 1)),
    indices: new Uint32Array(indices).map((index) => index - first),
  };
}
