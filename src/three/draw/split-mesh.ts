import { type Indices, type PieceMesh, TRANSLUCENT_RANGE } from '../../mesh/piece-mesh.js';
import { VERTEX_WORDS } from '../../mesh/vertex-format.js';

/** The opaque faces of a piece, or else with `sorting` its translucent ones. The indices have room for any pool's. */
export type Part = PieceMesh & { indices: Uint32Array<ArrayBuffer> };

/** The parts that have any faces, each with buffers of its own. */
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

/** The stretch of vertices that some indices refer to, and the indices counting from its start. */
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
