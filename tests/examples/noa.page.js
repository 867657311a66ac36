import { cullTerrain } from '../../examples/noa/cull-terrain.js';
import { createGame } from '../../examples/noa/game.js';
import { compareFrames } from './compare.js';

const noa = createGame({ chunkAddDistance: [3, 2], chunkRemoveDistance: [4, 3], antiAlias: false });
const culling = cullTerrain(noa);
const { world, rendering, entities, playerEntity } = noa;
const TICK_MS = 33;

// The test runs the ticks and frames itself.
Object.assign(noa.container._shell, { onTick() {}, onRender() {} });

function tick(count) {
  for (let done = 0; done < count; done++) {
    noa.tick(TICK_MS);
    entities.render(TICK_MS);
  }
}

/** Ticks until noa has had nothing to load or mesh for long enough to have looked at every chunk. */
function settle() {
  const queues = [world._chunksToRequest, world._chunksToRemove, world._chunksToMesh, world._chunksToMeshFirst];
  for (let quiet = 0; quiet < 40; tick(1)) quiet = queues.every((queue) => queue.isEmpty()) ? quiet + 1 : 0;
}

function draw(occlusion) {
  culling.enabled = occlusion;
  rendering.render();
  return { gl: rendering.engine._gl, triangles: rendering.scene.getActiveIndices() / 3 };
}

async function compare() {
  noa.render(TICK_MS, 0);
  // Babylon compiles its shaders in the background, and leaves out a mesh until they are ready.
  await rendering.scene.whenReadyAsync();
  return compareFrames(draw);
}

export function teleport(position) {
  entities.setPosition(playerEntity, position);
  settle();
  return { position: [...entities.getPosition(playerEntity)], offset: noa.worldOriginOffset };
}

export async function lookAround() {
  const frames = [];
  for (let turn = 0; turn < 6; turn++) {
    Object.assign(noa.camera, { heading: 0.3 + 1.05 * turn, pitch: 0.25 * (turn % 3) - 0.1 });
    frames.push(await compare());
  }
  return frames;
}

/** Sets the blocks of a long horizontal shaft that starts in front of the eye, and looks along it in the next frame. */
export function setShaft(block) {
  const [x, y, z] = noa.camera.getPosition().map(Math.floor);
  for (let along = 2; along < 50; along++)
    for (let across = 0; across < 9; across++)
      noa.setBlock(block, x + (across % 3) - 1, y + Math.floor(across / 3) - 1, z + along);
  Object.assign(noa.camera, { heading: 0.01, pitch: 0.01 });
  settle();
  return compare();
}

/** Walks towards plus z, and says where the player ends and whether it stands on a solid block. */
export function walk(ticks) {
  noa.camera.heading = 0;
  noa.inputs.state.forward = true;
  tick(ticks);
  noa.inputs.state.forward = false;
  tick(30);
  return {
    position: [...entities.getPosition(playerEntity)],
    resting: entities.getPhysicsBody(playerEntity).resting[1],
  };
}

/** Says whether noa, which finds collisions with box-intersect, notices an entity that touches the player. */
export function collidesWithEntity() {
  let collided = false;
  const other = entities.add([...entities.getPosition(playerEntity)], 1, 1);
  entities.addComponent(other, entities.names.collideEntities, { callback: () => (collided = true) });
  tick(1);
  entities.deleteEntity(other);
  return collided;
}
