import { PerspectiveCamera, REVISION, WebGLRenderer } from 'three';
import { CaveWorld, VIEW_DISTANCE } from '../../examples/endless-caves/cave-world.js';
import { type Vec3, mainTunnel } from '../../examples/endless-caves/terrain.js';
import { compareFrames } from './compare.js';

const renderer = new WebGLRenderer();
renderer.setSize(320, 180);
const camera = new PerspectiveCamera(70, 16 / 9, 0.1, VIEW_DISTANCE);
const world = new CaveWorld();

export const revision = () => REVISION;

function moveTo(x: number) {
  camera.position.set(...mainTunnel(x));
  camera.lookAt(...mainTunnel(x + 12));
}

function draw(occlusion: boolean) {
  world.occlusion = occlusion;
  world.update(camera);
  renderer.render(world.scene, camera);
  return { gl: renderer.getContext(), triangles: renderer.info.render.triangles };
}

function compare() {
  while (world.stream(camera) > 0);
  return compareFrames(draw);
}

/** Looks all around from a point in the main tunnel. */
export function lookAround(x: number) {
  moveTo(x);
  return Array.from({ length: 6 }, () => {
    camera.rotateY(1.05).rotateX(0.2);
    return compare();
  });
}

/** Digs a shaft into the wall and follows it, comparing the frame after each dig. */
export function digShaft(x: number, direction: Vec3, digs: number) {
  moveTo(x);
  camera.lookAt(...(mainTunnel(x).map((value, axis) => value + direction[axis]) as Vec3));
  compare();
  return Array.from({ length: digs }, () => {
    world.dig(camera);
    camera.translateZ(-1.5);
    return { ...compare(), inWall: world.chunks.isSolid(camera.position.toArray()) };
  });
}

/** Makes a wall of the culler's alone, with no mesh, across the tunnel. */
export function compareWithFalseWall(x: number) {
  moveTo(x);
  compare();
  world.culler.fillBox({ min: [x + 3, -40, -40], max: [x + 4, 40, 40] }, true);
  return compareFrames(draw);
}

/** Streams a new world until the picture is final. Returns how many chunks that took, and how many load in the end. */
export function chunksUntilComplete(x: number) {
  moveTo(x);
  const picture = () => (draw(true), renderer.domElement.toDataURL());
  const isComplete = () =>
    world.culler
      .cull({ projection: camera.projectionMatrix.elements, world: camera.matrixWorld.elements })
      .unsetChunks(16).length === 0;
  do world.stream(camera);
  while (!isComplete());
  const [early, earlyPicture] = [world.chunks.loaded.size, picture()];
  while (world.stream(camera) > 0);
  return { early, all: world.chunks.loaded.size, samePicture: picture() === earlyPicture };
}

/** Flies along the main tunnel at five voxels a frame, then waits there until everything nearby has loaded. */
export function fly(from: number, to: number) {
  let loads = 0;
  for (let x = from; x <= to; x += 5) {
    moveTo(x);
    loads += world.stream(camera);
    world.update(camera);
    if (x % 100 === 0) renderer.render(world.scene, camera);
  }
  while (world.stream(camera) > 0);
  const { geometries } = renderer.info.memory;
  return { loads, chunks: world.chunks.loaded.size, cullerBytes: world.culler.memoryBytes, geometries };
}
