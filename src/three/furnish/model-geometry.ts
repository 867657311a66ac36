import {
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

/** All of a model's triangles that share a material, in the model's coordinates. */
export interface ModelPart {
  geometry: BufferGeometry;
  material: Material;
}

const KEPT_ATTRIBUTES = ['position', 'normal', 'tangent', 'color', 'uv', 'uv1', 'uv2', 'uv3'];

export const MIRROR = new Matrix4().makeScale(-1, 1, 1);

/** Transforms in place. A mirror turns triangles inside out, so their winding is turned back. */
function transform(geometry: BufferGeometry, matrix: Matrix4): BufferGeometry {
  geometry.applyMatrix4(matrix);
  if (matrix.determinant() >= 0) return geometry;
  geometry.index?.array.reverse();
  const { tangent } = geometry.attributes;
  for (let vertex = 0; vertex < (tangent?.count ?? 0); vertex++) tangent.setW(vertex, -tangent.getW(vertex));
  return geometry;
}

/** An indexed copy in plain floats, in its rest pose. Quantised attributes could not hold transformed values. */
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
  if (type !== 'MeshStandardMaterial' || roughness < 1 || metalness > 0 || roughnessMap) return material;
  const matte = new MeshLambertMaterial();
  const shared = Object.entries(material).filter(([name]) => name in matte && !/^(uuid|type|defines)$/.test(name));
  return Object.assign(matte, Object.fromEntries(shared));
}

/** Flattens a glTF scene into one geometry a material, so that any number of copies takes one draw call each. */
export function flatten(scene: Object3D): ModelPart[] {
  const groups = new Map<string, { material: Material; geometries: BufferGeometry[] }>();
  scene.updateMatrixWorld(true);
  scene.traverseVisible((object) => {
    if (!(object instanceof Mesh) || !object.geometry.attributes.position) return;
    const material: Material = object.material;
    const geometry = plainGeometry(object);
    const layout = Object.entries(geometry.attributes).map(([name, { itemSize }]) => name + itemSize);
    const key = [material.id, ...layout].join();
    const group = groups.get(key) ?? { material: cheapest(material), geometries: [] };
    groups.set(key, group);
    for (const matrix of placementsOf(object)) group.geometries.push(transform(geometry.clone(), matrix));
  });
  return [...groups.values()].map(({ material, geometries }) => ({ material, geometry: mergeGeometries(geometries) }));
}

/** A copy flipped in x. three cannot flip the winding of single instances, so mirrored props draw this instead. */
export const mirrored = (geometry: BufferGeometry): BufferGeometry => transform(geometry.clone(), MIRROR);
