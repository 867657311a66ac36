import type { Camera, Object3D } from 'three';
import type { CullingMode } from '../visibility/culler.js';
import type { Vec3 } from '../voxels/box.js';
import { shadowLenses } from './sight/shadow-lenses.js';
import type { Sight } from './sight/sight.js';
import type { PreloadOptions } from './stream/preload.js';
import type { Streamer } from './stream/streamer.js';
import type { WorldOptions } from './world-options.js';
import type { WorldPart } from './world-part.js';

interface ReadiedWorld extends Object3D {
  readonly culling: CullingMode;
  readonly furnishings: WorldPart;
  createSight(): Sight;
}

/** Loads the leaves around the start, before there is any camera. */
export async function loadStart(streamer: Streamer, options: WorldOptions): Promise<void> {
  const { start, signal, onProgress, viewDistance = Infinity } = options;
  if (start === false) return;
  const { position, height } = streamer.level.content.start;
  const eye: Vec3 = start ?? [position[0], position[1] + height / 2, position[2]];
  await streamer.preload({ signal, onProgress: (leaves) => onProgress?.({ ...leaves, step: 'leaves' }) }, (preload) =>
    preload.around({ eye, reach: streamer.reach, range: viewDistance }),
  );
}

/** Loads what a camera sees and may see next, and then what the scene's shadows need. */
export function loadView(
  world: ReadiedWorld,
  streamer: Streamer,
  camera: Camera,
  options: PreloadOptions,
): Promise<void> {
  const demand = streamer.demandOf(world.createSight());
  const { sight } = demand;
  const look = (): Sight => sight.look(camera, world.culling);
  world.updateWorldMatrix(true, false);
  return streamer.preload(options, async (preload) => {
    await Promise.all([preload.around(streamer.lookoutOf(look())), preload.seenBy(demand, look)]);
    await world.furnishings.ready?.(look(), camera);
    for (const lens of world.castShadow ? shadowLenses(world) : []) {
      await preload.seenBy(demand, () => sight.lookThrough(lens, world.culling, Infinity));
      await world.furnishings.ready?.(sight);
    }
  });
}
