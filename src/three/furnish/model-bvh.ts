// Picking and collision against a model's triangles. It is imported with the first model.
import { Box3, type BufferGeometry, type Intersection, Matrix4, Mesh, type Raycaster } from 'three';
import { MeshBVH, acceleratedRaycast } from 'three-mesh-bvh';
import type { ModelPart } from './model.js';

const inverse = new Matrix4();
const localBox = new Box3();

/** The tree is built at the first query. An indirect tree leaves the index alone, so picking never changes a picture. */
const treeOf = (geometry: BufferGeometry): MeshBVH =>
  (geometry.boundsTree ??= new MeshBVH(geometry, { indirect: true })) as MeshBVH;

/** Returns where a ray meets a part that `matrix` puts in the scene. */
export function raycastPart({ geometry, material }: ModelPart, matrix: Matrix4, raycaster: Raycaster): Intersection[] {
  const hits: Intersection[] = [];
  treeOf(geometry);
  acceleratedRaycast.call(Object.assign(new Mesh(geometry, material), { matrixWorld: matrix }), raycaster, hits);
  return hits;
}

/** Whether a triangle of a part, placed by `matrix`, meets a box. Triangles go to the box, so any scale is exact. */
export function partMeetsBox({ geometry }: ModelPart, matrix: Matrix4, box: Box3): boolean {
  localBox.copy(box).applyMatrix4(inverse.copy(matrix).invert());
  return treeOf(geometry).shapecast({
    intersectsBounds: (bounds) => bounds.intersectsBox(localBox),
    intersectsTriangle: (triangle) => {
      triangle.a.applyMatrix4(matrix);
      triangle.b.applyMatrix4(matrix);
      triangle.c.applyMatrix4(matrix);
      return box.intersectsTriangle(triangle);
    },
  });
}
