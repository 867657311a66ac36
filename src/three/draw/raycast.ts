import { Box3, type Intersection, Matrix4, type Object3D, Ray, type Raycaster, Vector3 } from 'three';
import { type ListedQuad, MODEL_SIDE, normalOf } from '../../mesh/block-models.js';
import { type DecodedQuad, decodeQuad, quadCount } from '../../mesh/piece-mesh.js';
import type { TileTree } from '../../stream/tile-tree.js';
import { type Box, type Vec3, vec3 } from '../../voxels/box.js';
import type { MeshStore } from './mesh-store.js';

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
const point = new Vector3();
const inScene = new Vector3();

/** Returns the first face along a ray, among the resident meshes at the chosen levels of detail, culled or not. */
export function raycastMeshes(
  world: Object3D,
  meshes: MeshStore,
  tiles: TileTree,
  modelQuads: readonly ListedQuad[],
  raycaster: Raycaster,
): VoxelIntersection | undefined {
  ray.copy(raycaster.ray).applyMatrix4(levelFromScene.copy(world.matrixWorld).invert());
  const distanceOfPoint = (): number =>
    inScene.copy(point).applyMatrix4(world.matrixWorld).distanceTo(raycaster.ray.origin);
  /** Leaves the point at which the ray enters the box in `point`. */
  const entryDistance = ({ min, max }: Box): number => {
    bounds.min.fromArray(min);
    bounds.max.fromArray(max);
    if (bounds.containsPoint(ray.origin)) point.copy(ray.origin);
    else if (!ray.intersectBox(bounds, point)) return Infinity;
    return distanceOfPoint();
  };

  const met = meshes
    .allPieces()
    .filter(({ cell, mesh }) => tiles.draws(cell, mesh.box))
    .map((piece) => ({ piece, distance: entryDistance(piece.mesh.bounds) }));
  let hit: VoxelIntersection | undefined;
  for (const { piece, distance } of met
    .filter((one) => one.distance < Infinity)
    .sort((a, b) => a.distance - b.distance)) {
    if (distance > (hit?.distance ?? raycaster.far)) break;
    for (let index = 0; index < quadCount(piece.mesh); index++) {
      const quad = decodeQuad(piece.mesh, index);
      const model = quad.side === MODEL_SIDE ? modelQuads[quad.look] : undefined;
      const isFacing = model || ray.direction.getComponent(quad.side >> 1) * signOf(quad) < 0;
      if (!isFacing || entryDistance(quad) === Infinity || (model && !meetsModelQuad(model, quad))) continue;
      const along = distanceOfPoint();
      if (along < raycaster.near || along > (hit?.distance ?? raycaster.far)) continue;
      const surface = model
        ? { voxel: quad.min, normal: new Vector3(...normalOf(model)), voxelMaterial: model.material }
        : describe(quad);
      const face = { a: 0, b: 1, c: 2, normal: surface.normal, materialIndex: 0 };
      hit = { object: world, distance: along, point: inScene.clone(), face, ...surface };
    }
  }
  return hit;
}

const signOf = ({ side }: DecodedQuad): number => 2 * (side & 1) - 1;

/** Leaves the point at which the ray meets the front of a model's quad in `point`. */
function meetsModelQuad({ corners }: ListedQuad, { min, max }: Box): boolean {
  const [a, b, c, d] = [0, 3, 6, 9].map(
    (at) => new Vector3(...vec3((axis) => min[axis] + ((max[axis] - min[axis]) * corners[at + axis]) / 16)),
  );
  return !!(ray.intersectTriangle(a, b, c, true, point) ?? ray.intersectTriangle(c, b, d, true, point));
}

/** Describes the face of a quad that `point` lies on. */
function describe(quad: DecodedQuad): { voxel: Vec3; normal: Vector3; voxelMaterial: number } {
  const { min, max, side } = quad;
  const normal = new Vector3().setComponent(side >> 1, signOf(quad));
  const voxel = vec3((axis) =>
    axis === side >> 1
      ? Math.floor(min[axis] - signOf(quad) * INTO_VOXEL)
      : Math.floor(Math.max(min[axis], Math.min(point.getComponent(axis), max[axis] - INTO_VOXEL))),
  );
  return { voxel, normal, voxelMaterial: quad.faceAt(point.toArray()).material };
}
