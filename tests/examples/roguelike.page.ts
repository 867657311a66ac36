import type { Vec3 } from 'voxleaf';
import type { Room } from '../../examples/roguelike/dungeon.js';
import { Game } from '../../examples/roguelike/game.js';
import { compareFrames } from './compare.js';

const STEP_SECONDS = 0.05;
let clockMs = 0;

/** The first game is under test. A second one, with everything resident and no culling, is the reference. */
const games: Game[] = [];
const worldsPlayed: WeakRef<object>[] = [];

export const countLiveWorlds = () => worldsPlayed.filter((world) => world.deref()).length;

export async function start(depth: number) {
  for (const culling of ['full', 'off'] as const) {
    const game = new Game(document.createElement('canvas'), { culling, now: () => clockMs });
    game.resize(160, 90);
    games.push(game);
  }
  await Promise.all(games.map((game) => game.enter(depth)));
}

export async function dropReference() {
  const [reference] = games.splice(1);
  await reference.floor!.dispose();
  await reference.renderer.dispose();
}

/** Returns how much brighter each effect makes the frame, as the mean change in a channel. */
export async function measureEffects() {
  const [game] = games;
  const brightness = async () => {
    await nextFrame();
    const { gl } = draw(true);
    const bytes = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
    gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    return bytes.reduce((sum, byte, at) => sum + (at % 4 < 3 ? byte : 0), 0) / (0.75 * bytes.length);
  };
  const withBoth = await brightness();
  const changes: Record<string, number> = {};
  for (const [name, strength] of Object.entries(game.strengths)) {
    const { value } = strength;
    strength.value = 0;
    changes[name] = withBoth - (await brightness());
    strength.value = value;
  }
  return changes;
}

/** WebGPURenderer renders each pass only once in an animation frame. */
const nextFrame = () => new Promise(requestAnimationFrame);

function draw(occlusion: boolean) {
  const game = games[occlusion ? 0 : 1];
  game.render();
  return { gl: game.renderer.getContext() as WebGL2RenderingContext, triangles: game.renderer.info.render.triangles };
}

/** Plays one floor as a player would: it runs from room to room towards the portal, and strikes all the while. */
export async function playFloor(stepsAFrame: number) {
  const floor = games[0].floor!;
  const { walker, skeletons, gems, doors, world } = floor;
  worldsPlayed.push(new WeakRef(world));
  const way: Vec3[] = [];
  for (let room: Room | undefined = floor.dungeon.rooms.at(-1); room; room = room.parent) way.unshift(room.centre);
  // It makes one detour, for the gem that is nearest to the portal.
  const distance = (a: Vec3, b: Vec3) => Math.hypot(a[0] - b[0], a[2] - b[2]);
  way.splice(-1, 0, [...gems.values()].sort((a, b) => distance(a, floor.portal) - distance(b, floor.portal))[0]);

  const awake = () => [...skeletons.alive].filter(({ isAwake }) => isAwake).length;
  const [skeletonsAtFirst, gemsAtFirst, opened] = [skeletons.alive.size, gems.size, new Set()];
  const frames = [];
  let [mostAwake, framesWithHoles, framesWithSkeletons] = [0, 0, 0];
  for (let step = 0; games[0].floor === floor; step++) {
    if (step > 2000) throw new Error(`stuck at ${walker.position.join()} on the way to ${way[0].join()}`);
    if (way.length > 1 && distance(walker.position, way[0]) < 1) way.shift();
    clockMs += 1000 * STEP_SECONDS;
    for (const game of games) {
      const player = game.floor!.walker;
      player.lookAt([way[0][0], player.eye[1] - 0.2, way[0][2]]);
      player.inputs = [{ read: (intent) => void Object.assign(intent, { forward: 1, sprint: true }) }];
      game.floor!.skeletons.strike(player);
      await game.update(STEP_SECONDS);
    }
    if (games[0].floor !== floor) break;
    for (const door of doors.keys()) if (door.open) opened.add(door);
    mostAwake = Math.max(mostAwake, awake());
    framesWithHoles += Number(world.missingLeaves.length > 0);
    if (step % stepsAFrame === 0) {
      framesWithSkeletons += Number([...skeletons.alive].some((_, index) => world.isInView(skeletons.mesh, index)));
      await nextFrame();
      if (games.length > 1) frames.push(compareFrames(draw));
      else draw(true);
    }
    // The clock must not outrun the workers, however slow this machine is.
    do await new Promise((done) => setTimeout(done));
    while (world.stats.meshing > 0);
  }
  return {
    frames,
    framesWithHoles,
    framesWithSkeletons,
    nextDepth: games[0].floor!.depth,
    doorsOpened: opened.size,
    gemsTaken: gemsAtFirst - gems.size,
    slain: skeletonsAtFirst - skeletons.alive.size,
    mostAwake,
    stillAsleep: skeletons.alive.size - awake(),
  };
}

/** Draws a frame of the first floor, so that each count is taken in the same place. */
export async function countAtFirstFloor() {
  const [game] = games;
  await game.enter(1);
  await game.update(0);
  await nextFrame();
  game.render();
  return { ...game.renderer.info.memory };
}
