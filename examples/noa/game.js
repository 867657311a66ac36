import { Engine } from 'noa-engine';
import './aabb-set-position.js';

const [AIR, GRASS, DIRT, STONE, SNOW] = [0, 1, 2, 3, 4];
const BLOCKS = [
  { id: GRASS, color: [0.33, 0.56, 0.22] },
  { id: DIRT, color: [0.46, 0.33, 0.21] },
  { id: STONE, color: [0.45, 0.45, 0.49] },
  { id: SNOW, color: [0.92, 0.94, 0.97] },
];
const SKY = [0.72, 0.84, 0.97];

const heightAt = (x, z) =>
  15 * Math.sin(x / 21) * Math.cos(z / 17) + 9 * Math.sin((x + z) / 43) + 2 * Math.sin(x / 7 + z / 9);

function blockAt(x, y, z, height) {
  if (y > height) return AIR;
  const tunnels = Math.sin(x / 8 + 2 * Math.sin(z / 15)) + Math.sin(y / 5 + x / 23) + Math.sin(z / 9 + y / 11);
  if (tunnels > (y > height - 5 ? 2.4 : 1.5)) return AIR;
  if (y > height - 1) return y > 15 ? SNOW : GRASS;
  return y > height - 4 ? DIRT : STONE;
}

/** Starts an ordinary noa game, with hills and the caves under them. Nothing in this file knows about voxleaf. */
export function createGame(options) {
  const noa = new Engine({
    chunkSize: 24,
    chunkAddDistance: [6, 3],
    chunkRemoveDistance: [7, 4],
    playerStart: [0.5, 3, 0.5],
    playerAutoStep: true,
    clearColor: SKY,
    silent: true,
    silentBabylon: true,
    ...options,
  });
  const { scene } = noa.rendering;
  Object.assign(scene, { fogMode: scene.constructor.FOGMODE_LINEAR, fogStart: 50, fogEnd: 125 });
  scene.fogColor.set(...SKY);

  for (const { id, color } of BLOCKS) {
    noa.registry.registerMaterial(`block ${id}`, { color });
    noa.registry.registerBlock(id, { material: `block ${id}` });
  }

  noa.world.on('worldDataNeeded', (id, voxels, x0, y0, z0) => {
    const [size] = voxels.shape;
    for (let x = 0; x < size; x++)
      for (let z = 0; z < size; z++) {
        const height = heightAt(x0 + x, z0 + z);
        for (let y = 0; y < size; y++) voxels.set(x, y, z, blockAt(x0 + x, y0 + y, z0 + z, height));
      }
    noa.world.setChunkData(id, voxels);
  });

  noa.inputs.down.on('fire', () => noa.targetedBlock && noa.setBlock(AIR, noa.targetedBlock.position));
  noa.inputs.down.on('alt-fire', () => noa.targetedBlock && noa.addBlock(STONE, noa.targetedBlock.adjacent));
  return noa;
}
