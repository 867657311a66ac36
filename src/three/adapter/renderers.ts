// This folder holds everything that depends on how three.js works inside, and not on its documented interface.
// After an upgrade of three, look here first.
import { DirectionalLight, type Object3D, REVISION } from 'three';
import { VoxleafError } from '../../voxels/errors.js';

export type ReportError = (error: Error) => void;

/** The first release whose renderers ask each object whether it is in the frustum. */
const OLDEST_REVISION = 186;

export function checkThreeRevision(): void {
  if (Number.parseInt(REVISION) >= OLDEST_REVISION) return;
  throw new VoxleafError(
    'input',
    `voxleaf/three needs three r${OLDEST_REVISION} or later, not r${REVISION}: upgrade, or use voxleaf/cull, which works with any version`,
  );
}

/** Makes the error for a hook that three no longer offers. */
export const incompatibility = (cause: string): Error =>
  new VoxleafError('input', `${cause}, so voxels cannot be drawn properly (three r${REVISION})`);

/** Whether the app has imported `three/webgpu`, which registers its light nodes as it loads. In r186 it leaves no sign. */
export const isWebGpuImported = (): boolean => '_lightNode' in DirectionalLight.prototype;

/** Whether `addEventListener` has given an object any listener for a type of event. */
export const hasEventListeners = (object: Object3D, type: string): boolean =>
  Boolean((object as { _listeners?: Record<string, unknown[]> })._listeners?.[type]?.length);
