import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  InstancedMesh,
  type Material,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  type MeshStandardMaterial,
  type Object3D,
  SkinnedMesh,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { MIRROR, type Model } from './model.js';

const KEPT_ATTRIBUTES = ['position', 'normal', 'tangent', 'color', 'uv', 'uv1', 'uv2', 'uv3'];

export function meshesIn(scene: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  scene.traverseVisible(
    (object) => object instanceof Mesh && object.geometry.attributes.position && meshes.push(object),
  );
  return meshes;
}

export const materialsOf = ({ material }: Mesh): Material[] => [material].flat();

/** Meshes that shared a material share its replacement. */
export function replaceMaterials(scene: Object3D, replace: (material: Material) => Material): void {
  const meshes = meshesIn(scene);
  const replacements = new Map([...new Set(meshes.flatMap(materialsOf))].map((each) => [each, replace(each)]));
  for (const mesh of meshes) {
    const materials = materialsOf(mesh).map((each) => replacements.get(each)!);
    mesh.material = Array.isArray(mesh.material) ? materials : materials[0];
  }
}

/** Transforms in place. A mirror turns triangles inside out, so their winding is turned back. */
function transform(geometry: BufferGeometry, matrix: Matrix4): BufferGeometry {
  geometry.applyMatrix4(matrix);
  if (matrix.determinant() >= 0) return geometry;
  geometry.index?.array.reverse();
  const { tangent } = geometry.attributes;
  for (let vertex = 0; vertex < (tangent?.count ?? 0); vertex++) tangent.setW(vertex, -tangent.getW(vertex));
  return geometry;
}

/** Returns an indexed copy in plain floats, in its rest pose. Quantised attributes could not hold transformed values. */
function plainGeometry(mesh: Mesh): BufferGeometry {
  const { attributes, index } = mesh.geometry;
  const { count } = attributes.position;
  const geometry = new BufferGeometry();
  for (const name of KEPT_ATTRIBUTES) {
    const from = attributes[name];
    if (!from) continue;
    const to = new BufferAttribute(new Float32Array(count * from.itemSize), from.itemSize);
    for (let vertex = 0; vertex < count; vertex++)
      for (let item = 0; item < from.itemSize; item++) to.setComponent(vertex, item, from.getComponent(vertex, item));
    geometry.setAttribute(name, to);
  }
  const point = new Vector3();
  for (let vertex = 0; vertex < count; vertex++)
    mesh.getVertexPosition(vertex, point).toArray(geometry.attributes.position.array, 3 * vertex);
  if (mesh instanceof SkinnedMesh)
    for (const name of ['normal', 'tangent']) skinDirections(mesh, geometry.attributes[name]);
  const indices = index ? Uint32Array.from(index.array) : Uint32Array.from({ length: count }, (_, vertex) => vertex);
  return geometry.setIndex(new BufferAttribute(indices, 1));
}

/** Turns normals or tangents with the bones. three does that only in its shaders, and offers it here only for points. */
function skinDirections(mesh: SkinnedMesh, directions?: BufferGeometry['attributes'][string]): void {
  const [tip, origin] = [new Vector3(), new Vector3()];
  for (let vertex = 0; directions && vertex < directions.count; vertex++) {
    mesh.applyBoneTransform(vertex, tip.fromBufferAttribute(directions, vertex));
    tip.sub(mesh.applyBoneTransform(vertex, origin.set(0, 0, 0))).normalize();
    directions.setXYZ(vertex, tip.x, tip.y, tip.z);
  }
}

function placementsOf(mesh: Mesh): Matrix4[] {
  if (!(mesh instanceof InstancedMesh)) return [mesh.matrixWorld];
  return Array.from({ length: mesh.count }, (_, at) =>
    mesh.getMatrixAt(at, new Matrix4()).premultiply(mesh.matrixWorld),
  );
}

/** A fully matte material looks the same with the voxels' own lighting model, which costs a pixel far less. */
function cheapest(material: Material): Material {
  const { type, roughness, metalness, roughnessMap } = material as MeshStandardMaterial;
  const isPlain = type === 'MeshStandardMaterial' && !Object.hasOwn(material, 'onBeforeCompile');
  if (!isPlain || roughness < 1 || metalness > 0 || roughnessMap) return material;
  const matte = new MeshLambertMaterial();
  const shared = Object.entries(material).filter(([name]) => name in matte && !/^(uuid|type|defines)$/.test(name));
  return Object.assign(matte, Object.fromEntries(shared));
}

/** Returns a mesh's geometry for each of its materials. */
function piecesOf(mesh: Mesh): [Material, BufferGeometry][] {
  const { material } = mesh;
  const whole = plainGeometry(mesh);
  if (!Array.isArray(material)) return [[material, whole]];
  return mesh.geometry.groups.map(({ start, count, materialIndex = 0 }) => [
    material[materialIndex],
    whole.clone().setIndex(new BufferAttribute(whole.index!.array.slice(start, start + count), 1)),
  ]);
}

/** Flattens a scene into one geometry for each material, so that any number of copies takes one draw call each. */
export function flatten(scene: Object3D): Model {
  const groups = new Map<string, { material: Material; geometries: BufferGeometry[] }>();
  scene.updateMatrixWorld(true);
  replaceMaterials(scene, cheapest);
  for (const mesh of meshesIn(scene))
    for (const [material, geometry] of piecesOf(mesh)) {
      const layout = Object.entries(geometry.attributes).map(([name, { itemSize }]) => name + itemSize);
      const key = [material.uuid, ...layout].join();
      const group = groups.get(key) ?? { material, geometries: [] };
      groups.set(key, group);
      for (const matrix of placementsOf(mesh)) group.geometries.push(transform(geometry.clone(), matrix));
    }
  const parts = [...groups.values()]
    .filter(({ geometries }) => geometries.length > 0)
    .map(({ material, geometries }) => ({ material, geometry: mergeGeometries(geometries) }));
  const bounds = new Box3();
  for (const { geometry } of parts) bounds.expandByObject(new Mesh(geometry));
  return { parts, bounds };
}

/** Returns copies that are simplified to `ratio`, or else mirrored: three cannot flip the winding of one instance. */
export async function derive(geometries: BufferGeometry[], ratio: number | undefined): Promise<BufferGeometry[]> {
  if (ratio === undefined) return geometries.map((geometry) => transform(geometry.clone(), MIRROR));
  return geometries.map(await (await import('./simplify.js')).simplifier(ratio));
}
