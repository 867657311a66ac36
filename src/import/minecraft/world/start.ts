import { type Vec3, vec3 } from '../../../voxels/box.js';
import { AIR, occludes } from '../../../voxels/materials.js';
import type { VoxelModel } from '../../../voxels/voxel-model.js';
import type { Place } from './player.js';

/** Dry ground is looked for at this spacing. */
const STEP = 4;

/**
 * Starts at the first of `places` that has blocks below or above it, raised to the surface if it is buried. With no such
 * place it starts on the open ground nearest to the middle, unless the world has a roof, as the Nether has.
 */
export function chooseStart({ voxels, materials }: VoxelModel, places: Place[]): Place | undefined {
  const { min, max } = voxels.measure().bounds;
  const surface = (x: number, z: number): number | undefined => {
    if (x < min[0] || x >= max[0] || z < min[2] || z >= max[2]) return undefined;
    for (let y = max[1]; y > min[1]; y--) {
      const id = voxels.get(x, y - 1, z);
      if (id !== AIR && (materials[id].solid || !materials[id].shape)) return y;
    }
    return undefined;
  };
  for (const place of places) {
    const [x, y, z] = vec3((axis) => Math.floor(place.position[axis]));
    const top = surface(x, z);
    if (top === undefined) continue;
    const isBuried = y < min[1] || [y, y + 1].some((height) => occludes(materials[voxels.get(x, height, z)]));
    return isBuried || y > max[1] ? { ...place, position: [place.position[0], top, place.position[2]] } : place;
  }
  const [middleX, middleZ] = [(min[0] + max[0]) >> 1, (min[2] + max[2]) >> 1];
  let best: Vec3 | undefined;
  let distance = Infinity;
  for (let ring = 0; ring < Math.min(distance, Math.max(max[0] - middleX, max[2] - middleZ)); ring += STEP)
    for (let z = middleZ - ring; z <= middleZ + ring; z += STEP)
      for (let x = middleX - ring; x <= middleX + ring; x += Math.abs(z - middleZ) === ring ? STEP : 2 * ring) {
        const [top, away] = [surface(x, z), Math.hypot(x - middleX, z - middleZ)];
        if (top === undefined || away >= distance) continue;
        const ground = materials[voxels.get(x, top - 1, z)];
        if (ground.name === 'minecraft:bedrock') return undefined;
        if (occludes(ground) || ground.name === 'minecraft:snow') [best, distance] = [[x + 0.5, top, z + 0.5], away];
      }
  return best && { position: best };
}
