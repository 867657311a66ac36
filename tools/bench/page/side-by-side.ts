import { openLevel, seededRandom } from 'voxleaf';
import { type Pose, cameraFor } from '../pose.js';
import { type SectionCuller, frustumCuller, graphCuller } from '../sections/section-cullers.js';
import { readSections } from '../sections/sectioned-level.js';
import { GreedyEngine } from './greedy-engine.js';
import { type DrawView, type Frame, type Resolution, TimedRenderer, nextFrame } from './timed-renderer.js';
import { worldMethods } from './world-methods.js';

export type Method = 'none' | 'frustum' | 'greedy' | 'section graph' | 'PVS' | 'full' | 'other build';

/** The method `none` draws only every fifth view, because it is slow and all its views cost about the same. */
const UNCULLED_STRIDE = 5;

export interface SideBySide {
  pack: string;
  poses: Pose[];
  resolution: Resolution;
  isFullOnly: boolean;
  /** The URLs of another build's bundle of `world-methods.ts`, and of the pack that it baked. */
  other?: { script: string; pack: string };
}

/** Draws each pose by each method in turn, so that other load on the machine affects all of them equally. */
export async function sideBySide(task: SideBySide): Promise<{ method: Method; frames: Frame[] }[]> {
  const methods = (await prepareMethods(task)).map(([method, draw]) => ({ method, draw, frames: [] as Frame[] }));
  const random = seededRandom(1);
  for (const [view, pose] of task.poses.entries()) {
    await nextFrame();
    // The order is random, so that no method always comes after the same one.
    const order = methods.map((method) => ({ ...method, key: random() })).sort((a, b) => a.key - b.key);
    for (const { method, draw, frames } of order) {
      if (method !== 'none' || view % UNCULLED_STRIDE === 0) frames.push(draw(pose));
    }
  }
  return methods.map(({ method, frames }) => ({ method, frames }));
}

async function prepareMethods({
  pack,
  poses,
  resolution,
  other,
  isFullOnly,
}: SideBySide): Promise<[Method, DrawView][]> {
  // `full` has a world and a renderer to itself, as the other build has, so that no other method warms its caches.
  const full: [Method, DrawView] = ['full', (await worldMethods(pack, poses, resolution))('full')];
  if (isFullOnly) return [full];
  const level = await openLevel(pack, { edits: false });
  const sectioned = await readSections(level, poses);
  const engine = new GreedyEngine(sectioned.sections, level.materials);
  const camera = cameraFor(level, resolution[0] / resolution[1]);
  const renderer = new TimedRenderer(engine, camera, resolution);
  const greedy = ({ cull }: SectionCuller): DrawView =>
    renderer.warmUp(poses, () => {
      const chosen = new Set<number>();
      camera.updateMatrixWorld();
      cull(camera, chosen);
      engine.show(chosen, camera.position);
    });

  const ours = await worldMethods(pack, poses, resolution);
  const methods: [Method, DrawView][] = [
    ['none', ours('off')],
    ['frustum', ours('frustum')],
    ['PVS', ours('pvs')],
    ['greedy', greedy(frustumCuller(sectioned))],
    ['section graph', greedy(graphCuller(sectioned))],
    full,
  ];
  if (other) {
    const build = (await import(/* @vite-ignore */ other.script)) as { worldMethods: typeof worldMethods };
    methods.push(['other build', (await build.worldMethods(other.pack, poses, resolution))('full')]);
  }
  return methods;
}
