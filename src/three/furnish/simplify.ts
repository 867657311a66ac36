import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { BufferAttribute, type BufferGeometry } from 'three';

/** No vertex moves further than this share of the part's size, even if that leaves more triangles than were asked for. */
const MAX_ERROR = 0.05;

/** How much a change in each attribute counts beside a change of shape. */
const WEIGHTS = { normal: 0.25, color: 1, uv: 1 };

/** Gives a function that copies a geometry with about `ratio` of its triangles. */
export async function simplifier(ratio: number): Promise<(geometry: BufferGeometry) => BufferGeometry> {
  await MeshoptSimplifier.ready;
  return (geometry) => simplify(geometry, ratio);
}

function simplify(geometry: BufferGeometry, ratio: number): BufferGeometry {
  const { attributes, index } = geometry;
  const columns = Object.entries(WEIGHTS).flatMap(([name, weight]) =>
    Array.from({ length: attributes[name]?.itemSize ?? 0 }, (_, item) => ({ from: attributes[name], item, weight })),
  );
  const values = new Float32Array(attributes.position.count * columns.length);
  columns.forEach(({ from, item }, column) => {
    for (let vertex = 0; vertex < from.count; vertex++)
      values[vertex * columns.length + column] = from.getComponent(vertex, item);
  });
  const indices = Uint32Array.from(index?.array ?? []);
  const [kept] = MeshoptSimplifier.simplifyWithAttributes(
    indices,
    attributes.position.array as Float32Array,
    3,
    values,
    columns.length,
    columns.map(({ weight }) => weight),
    null,
    3 * Math.ceil((ratio * indices.length) / 3),
    MAX_ERROR,
    // Flat-shaded and voxel models have a seam at every edge, and would not simplify at all with seams locked.
    ['Permissive'],
  );
  const [remap, count] = kept.length > 0 ? MeshoptSimplifier.compactMesh(kept) : [[], 0];
  const result = geometry.clone().setIndex(new BufferAttribute(kept, 1));
  for (const [name, from] of Object.entries(attributes)) {
    const to = new BufferAttribute(new Float32Array(count * from.itemSize), from.itemSize);
    remap.forEach((target, vertex) => {
      if (target < count) to.copyAt(target, from as BufferAttribute, vertex);
    });
    result.setAttribute(name, to);
  }
  return result;
}
