import { Box3, type Intersection, Matrix4, type Object3D, Ray, type Raycaster, Triangle, Vector3 } from 'three';
import type { Box, Vec3 } from '../../voxels/box.js';
import type { MeshStore } from './mesh-store.js';
import type { PooledMesh } from './pooled-mesh.js';

/** What a `Raycaster` finds on a world. `normal` and `face.normal` are in the level's coordinates. */
export interface VoxelIntersection extends Intersection {
  /** The voxel whose face was hit. */
  voxel: Vec3;
  /** Its index in `level.materials`. */
  voxelMaterial: number;
}

/** How far behind a face its voxel is looked up. This is less than the thinnest shape, which is a sixteenth. */
const INTO_VOXEL = 1 / 64;

const levelFromScene = new Matrix4();
const ray = new Ray();
const bounds = new Box3();
const triangle = new Triangle();
const point = new Vector3();

/** Returns the first face along a ray, among the resident meshes, drawn or not. */
export function raycastMeshes(world: Object3D, meshes: MeshStore, raycaster: Raycaster): VoxelIntersection | undefined {
  ray.copy(raycaster.ray).applyMatrix4(levelFromScene.copy(world.matrixWorld).invert());
  const sceneDistance = (at: Vector3): number => at.applyMatrix4(world.matrixWorld).distanceTo(raycaster.ray.origin);
  const entryDistance = ({ min, max }: Box): number => {
    bounds.min.fromArray(min);
    bounds.max.fromArray(max);
    if (bounds.containsPoint(ray.origin)) return 0;
    return ray.intersectBox(bounds, point) ? sceneDistance(point) : Infinity;
  };

  const met = meshes.allPieces().map(({ mesh }) => ({ mesh, distance: entryDistance(mesh.bounds) }));
  let hit: VoxelIntersection | undefined;
  for (const { mesh, distance } of met
    .filter((one) => one.distance < Infinity)
    .sort((a, b) => a.distance - b.distance)) {
    if (distance > (hit?.distance ?? raycaster.far)) break;
    for (let corner = 0; corner < mesh.indices.length; corner += 3) {
      if (!meetsTriangle(mesh, corner)) continue;
      const along = sceneDistance(point.clone());
      if (along >= raycaster.near && along <= (hit?.distance ?? raycaster.far))
        hit = describe(world, mesh, corner, along);
    }
  }
  return hit;
}

/** Leaves the triangle in `triangle`, and where the ray meets its front in `point`. */
function meetsTriangle({ pool, indices }: PooledMesh, corner: number): boolean {
  const a = pool.position(indices[corner], triangle.a);
  const b = pool.position(indices[corner + 1], triangle.b);
  const c = pool.position(indices[corner + 2], triangle.c);
  return ray.intersectTriangle(a, b, c, true, point) !== null;
}

function describe(world: Object3D, { pool, indices }: PooledMesh, corner: number, distance: number): VoxelIntersection {
  const normal = triangle.getNormal(new Vector3());
  // The point also moves towards the triangle's middle, since it may lie on an edge.
  const inside = point.clone().lerp(triangle.getMidpoint(new Vector3()), 1e-6).addScaledVector(normal, -INTO_VOXEL);
  const [a, b, c] = indices.subarray(corner);
  return {
    object: world,
    distance,
    point: point.clone().applyMatrix4(world.matrixWorld),
    normal,
    face: { a, b, c, normal, materialIndex: 0 },
    voxel: inside.floor().toArray(),
    voxelMaterial: pool.material(a),
  };
}
