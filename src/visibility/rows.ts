import type { LeafTree } from '../leaves/leaf-tree.js';

// A row is the ascending indices of the leaves in a PVS, the leaf's own among them.

/** Whole rows from every leaf's `forward` half: a sees b where b sees a. The outside leaves share one row. */
export function symmetricRows(forward: Int32Array[], { count, firstOutside }: LeafTree): Int32Array[] {
  // First who sees each leaf, as one list with offsets, where the first outside leaf stands for them all.
  const starts = new Int32Array(count + 2);
  for (const half of forward) for (let at = 0; at < half.length; at++) starts[half[at] + 2]++;
  for (let leaf = 2; leaf < starts.length; leaf++) starts[leaf] += starts[leaf - 1];
  const seers = new Int32Array(starts[count + 1]);
  forward.forEach((half, leaf) => {
    for (let at = 0; at < half.length; at++) seers[starts[half[at] + 1]++] = leaf;
  });
  const seersOf = (leaf: number): Int32Array => seers.subarray(starts[leaf], starts[leaf + 1]);
  const outside = Int32Array.from({ length: count - firstOutside }, (_, index) => firstOutside + index);
  const outsideRow = forward.slice(firstOutside).reduce(uniteRows, seersOf(firstOutside));
  return forward.map((half, leaf) => {
    if (leaf >= firstOutside) return outsideRow;
    const row = uniteRows(half, seersOf(leaf));
    return row[row.length - 1] >= firstOutside ? uniteRows(row, outside) : row;
  });
}

export function uniteRows(a: Int32Array, b: Int32Array): Int32Array {
  const union = new Int32Array(a.length + b.length);
  let length = 0;
  let i = 0;
  let j = 0;
  while (i < a.length && j < b.length) {
    const next = Math.min(a[i], b[j]);
    if (a[i] === next) i++;
    if (b[j] === next) j++;
    union[length++] = next;
  }
  while (i < a.length) union[length++] = a[i++];
  while (j < b.length) union[length++] = b[j++];
  return union.slice(0, length);
}
