import type { Vec3 } from '../../src/voxels/box.js';
import type { ChunkStore } from '../../src/voxels/chunk-store.js';
import { FRAME_MS } from './picture-network.js';

export interface Pose {
  position: Vec3;
  lookAt: Vec3;
}

const STEPS: Vec3[] = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 0, 1],
  [0, 0, -1],
  [0, 1, 0],
  [0, -1, 0],
];

/** The centres of the air voxels on a shortest way through a sealed model. Without `to`, to the farthest place. */
export function wayThrough(voxels: ChunkStore, from: Vec3, to?: Vec3): Vec3[] {
  const start = from.map(Math.floor) as Vec3;
  const goal = to?.map(Math.floor).join();
  const queue = [start];
  const cameFrom = new Map<string, Vec3 | undefined>([[start.join(), undefined]]);
  let end = start;
  for (end of queue) {
    if (end.join() === goal) break;
    for (const step of STEPS) {
      const next = end.map((value, axis) => value + step[axis]) as Vec3;
      if (voxels.get(...next) !== 0 || cameFrom.has(next.join())) continue;
      cameFrom.set(next.join(), end);
      queue.push(next);
    }
  }
  const way: Vec3[] = [];
  for (let at: Vec3 | undefined = end; at; at = cameFrom.get(at.join())) way.push(at.map((v) => v + 0.5) as Vec3);
  return way.reverse();
}

/** One pose a frame along a way, looking ahead and about. `speed` is in voxels a second. */
export function posesAlong(way: Vec3[], frames: number, speed: (frame: number) => number): Pose[] {
  const pointAt = (distance: number) => {
    const at = Math.min(Math.floor(distance), way.length - 2);
    const share = Math.min(1, distance - at);
    return way[at].map((value, axis) => value + share * (way[at + 1][axis] - value)) as Vec3;
  };
  let distance = 0;
  return Array.from({ length: frames }, (_, frame) => {
    distance += (speed(frame) * FRAME_MS) / 1000;
    const position = pointAt(distance);
    const ahead = pointAt(distance + 5);
    const yaw = Math.atan2(ahead[0] - position[0], ahead[2] - position[2]) + 1.2 * Math.sin(frame / 13);
    const lookAt: Vec3 = [
      position[0] + Math.sin(yaw),
      position[1] + 0.3 * Math.sin(frame / 17),
      position[2] + Math.cos(yaw),
    ];
    return { position, lookAt };
  });
}
