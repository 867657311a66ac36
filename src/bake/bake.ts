import { checkBounds } from '../import/limits.js';
import { centreVoxel } from '../light/body-light.js';
import type { LevelDesign } from '../pack/content.js';
import { writePack } from '../pack/write-pack.js';
import { chooseLeaves } from '../visibility/choose-leaves.js';
import { type Box, unionBox } from '../voxels/box.js';
import { VoxleafError } from '../voxels/errors.js';
import { occluderTable } from '../voxels/materials.js';
import { OpacityGrid } from '../voxels/opacity-grid.js';
import { nextTask } from '../workers/platform.js';
import { type BakeOptions, type BakeProgress, type BakeSettings, type BakeSource, settingsOf } from './bake-options.js';
import { bakeRows } from './bake-rows.js';
import { type LightJob, type LitLevel, lightLevel } from './light-level.js';
import type { PlacedProps } from './prop-bounds.js';
import { STEP_SCRIPT } from './step-script.js';
import type { StepApi } from './step-worker.js';
import { withWorkers } from './with-workers.js';

/** A level of fewer chunks is lit before a worker would have started. */
const CHUNKS_WORTH_A_WORKER = 200;

/** How far along a bake is when each step begins. */
const STEP_STARTS = { props: 0, light: 0.02, leaves: 0.1, visibility: 0.2, pack: 0.98 };

/**
 * Makes the bytes of a `.voxleaf` pack. They depend on the source and the quality alone.
 *
 * @example
 * const pack = await bake(await readVoxels(bytes, 'manor.vox'), { onProgress: ({ fraction }) => show(fraction) });
 */
export async function bake(source: BakeSource, options: BakeOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  // Whatever ends the bake also stops the work that runs beside it.
  const ended = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, ended.signal]) : ended.signal;
  try {
    return await runSteps(source, settingsOf({ ...options, signal }));
  } finally {
    ended.abort();
  }
}

async function runSteps(source: BakeSource, settings: BakeSettings): Promise<Uint8Array<ArrayBuffer>> {
  const { voxels, materials } = source;
  const { quality, onProgress, signal } = settings;
  const design = withDefaults(source.design);
  const begin = async (step: BakeProgress['step']): Promise<void> => {
    onProgress?.({ step, fraction: STEP_STARTS[step] });
    await nextTask();
    signal?.throwIfAborted();
  };

  await begin('props');
  for (const warning of source.warnings ?? []) settings.onWarning(warning);
  const { bounds, count: voxelCount } = voxels.measure();
  const inner = innerBox(bounds, voxelCount, design);
  const { props, attachments } = source.placed ?? (await placeProps(design, settings));

  await begin('light');
  const obstacles = [...design.doors, ...props.filter((prop) => prop.collides).map((prop) => prop.bounds)];
  const bodies = { props: props.map((prop) => prop.bounds), doors: design.doors.map(centreVoxel) };
  const job = { chunks: voxels.chunks, materials, bounds, obstacles, start: design.start, bodies };
  const lit = await startLight(job, settings);

  await begin('leaves');
  const grid = OpacityGrid.fromVoxels(voxels, occluderTable(materials), inner);
  const tree = chooseLeaves(grid, { authored: design.leaves, quality });

  await begin('visibility');
  const rows = await bakeRows(grid, tree, settings, (share) =>
    onProgress?.({ step: 'visibility', fraction: STEP_STARTS.visibility * (1 - share) + STEP_STARTS.pack * share }),
  );

  await begin('pack');
  const { chunks, start, bakedLight } = await lit.result;
  const content = { ...design, props, start, bakedLight };
  const pack = writePack({ chunks, materials, bounds, voxelCount, tree, rows, content, quality, attachments });
  onProgress?.({ step: 'pack', fraction: 1 });
  return pack;
}

function withDefaults(design: Partial<LevelDesign> = {}): LevelDesign {
  const { leaves = [], doors = [], props = [], lights = [], entities = [], tour = [] } = design;
  const { fog, sky, start, textures } = design;
  return { leaves, doors, props, lights, entities, tour, fog, sky, start, textures };
}

/** What the inside leaves tile: the voxels, and all that was authored. */
function innerBox(bounds: Box, voxelCount: number, { leaves, doors }: LevelDesign): Box {
  if (voxelCount === 0) throw new VoxleafError('input', 'the level holds no voxels');
  const inner = [...leaves, ...doors].reduce<Box>(unionBox, bounds);
  checkBounds(inner, 'the level ');
  return inner;
}

async function placeProps({ props, doors }: LevelDesign, { readFile, onWarning }: BakeSettings): Promise<PlacedProps> {
  if (props.length === 0 && !doors.some((door) => door.model))
    return { props: [], attachments: new Map(), warnings: [] };
  const propBounds = await import('./prop-bounds.js');
  const placed = await propBounds.placeProps(props, readFile, doors);
  for (const warning of placed.warnings) onWarning(warning);
  return placed;
}

/** Resolves once the light is under way: on a worker, beside the leaves and the sweep, if the level is large. */
async function startLight(job: LightJob, { threads, signal }: BakeSettings): Promise<{ result: Promise<LitLevel> }> {
  if (threads === 1 || job.chunks.size < CHUNKS_WORTH_A_WORKER) return { result: Promise.resolve(lightLevel(job)) };
  return new Promise((posted, failed) => {
    const result: Promise<LitLevel> = withWorkers<StepApi, LitLevel>(STEP_SCRIPT, { size: 1, signal }, (pool) =>
      pool.run((worker) => {
        posted({ result });
        return worker.lightLevel(job);
      }),
    );
    result.catch(failed);
  });
}
