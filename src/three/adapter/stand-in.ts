// A stand-in is drawn in the place of a game's mesh, with other instances or attributes. It inherits all else from that
// mesh, so it follows every change to it, and the game's own objects are never rewritten.
import { type BatchedMesh, BufferGeometry, type Mesh, Object3D, REVISION } from 'three';

/** What three's `BatchedMesh` keeps for each instance. */
interface InstanceInfo {
  visible: boolean;
  active: boolean;
  geometryIndex: number;
}

type WithInstances = BatchedMesh & { _instanceInfo: InstanceInfo[] };

const HIDDEN: InstanceInfo = { visible: false, active: false, geometryIndex: 0 };

/** Copies of a geometry that no stand-in uses. Disposing of one would free buffers that it shares with the original. */
const spareCopies = new WeakMap<BufferGeometry, BufferGeometry[]>();

export function createStandIn<Kind extends Mesh>(mesh: Kind): Kind {
  const { id, uuid } = new Object3D();
  const standIn: Kind = Object.create(mesh, {
    id: { value: id },
    frustumCulled: { value: true },
    _visibilityChanged: { get: () => true, set: () => {} },
  });
  const intersectsFrustum = (): boolean => mesh.children.pop() === standIn;
  return Object.assign(standIn, { uuid, children: [], _listeners: {}, _instanceInfo: [], intersectsFrustum });
}

/**
 * Call this from the mesh's frustum test, and answer false. Both renderers go on to the mesh's children, of which the
 * stand-in is the last until its own test.
 */
export function drawInstead(mesh: Mesh, standIn: Mesh): void {
  mesh.children.push(standIn);
}

/** Frees what a renderer holds for a stand-in. */
export function disposeStandIn(standIn: Mesh): void {
  standIn.dispatchEvent({ type: 'dispose' } as never);
}

/** Returns an empty geometry to use with `shareBuffers`. It is freed along with the original. */
export function takeCopy(geometry: BufferGeometry): BufferGeometry {
  const spare = spareCopies.get(geometry)?.pop();
  if (spare) return spare;
  const copy = new BufferGeometry();
  geometry.addEventListener('dispose', () => copy.dispose());
  return copy;
}

export function returnCopy(geometry: BufferGeometry, copy: BufferGeometry): void {
  spareCopies.set(geometry, [...(spareCopies.get(geometry) ?? []), copy]);
}

/** Gives a copy all that a geometry has now, but for the attributes that it holds itself. */
export function shareBuffers(geometry: BufferGeometry, copy: BufferGeometry, isOwn: (name: string) => boolean): void {
  const { index, groups, drawRange, morphAttributes, morphTargetsRelative, boundingSphere } = geometry;
  Object.assign(copy, { index, groups, drawRange, morphAttributes, morphTargetsRelative, boundingSphere });
  for (const name in geometry.attributes) if (!isOwn(name)) copy.attributes[name] = geometry.attributes[name];
}

/** In r186, `WebGPURenderer` draws shadows in the middle of a camera's pass, and both use a batch's one list of instances. */
export const canFilterBatches = (isWebGpu: boolean): boolean => !isWebGpu || REVISION !== '186';

/** Leaves in a stand-in those instances of a batch that are shown and pass a test. Returns whether there are any. */
export function filterBatch(
  batch: BatchedMesh,
  standIn: BatchedMesh,
  keeps: (instance: number, geometry: number) => boolean,
): boolean {
  const [all, kept] = [(batch as WithInstances)._instanceInfo, (standIn as WithInstances)._instanceInfo];
  kept.length = all.length;
  for (let at = 0; at < all.length; at++)
    kept[at] = all[at].active && all[at].visible && keeps(at, all[at].geometryIndex) ? all[at] : HIDDEN;
  return kept.some((info) => info !== HIDDEN);
}
