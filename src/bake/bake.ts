import { checkBounds } from '../import/limits.js';
import { extractDoors } from '../import/minecraft/doors.js';
import { writePack } from '../pack/write-pack.js';
import { chooseLeaves } from '../visibility/choose-leaves.js';
import { VoxleafError } from '../voxels/errors.js';
import { occluderTable } from '../voxels/materials.js';
import { OpacityGrid } from '../voxels/opacity-grid.js';
import { nextTask } from '../workers/platform.js';
import { type BakeOptions, type BakeProgress, type BakeSettings, type BakeSource, settingsOf } from './bake-options.js';
import { bakePvs } from './bake-pvs.js';
import { type LightJob, type LitLevel, lightLevel } from './light-level.js';
import { bakePrefetchSets } from './prefetch-sets.js';
import { prepareSource } from './prepare-source.js';
import { STEP_SCRIPT } from './step-script.js';
import type { StepApi } from './step-worker.js';
import { withWorkers } from './with-workers.js';

/** A level with fewer chunks than this is lit in less time than a worker takes to start. */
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
  // An error in one step must also stop the light's worker.
  const ended = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, ended.signal]) : ended.signal;
  try {
    return await runSteps(withMinecraftDoors(source), settingsOf({ ...options, signal }));
  } finally {
    ended.abort();
  }
}

function withMinecraftDoors(source: BakeSource): BakeSource {
  const { voxels, doors } = extractDoors(source, source.design?.doors ?? []);
  return { ...source, voxels, design: { ...source.design, doors } };
}

async function runSteps(source: BakeSource, settings: BakeSettings): Promise<Uint8Array<ArrayBuffer>> {
  const { voxels, materials } = source;
  const { quality, onProgress, signal } = settings;
  const begin = async (step: BakeProgress['step']): Promise<void> => {
    onProgress?.({ step, fraction: STEP_STARTS[step] });
    await nextTask();
    signal?.throwIfAborted();
  };

  await begin('props');
  const { design, attachments, bounds, inner, voxelCount } = await prepareSource(source, settings);
  if (voxelCount === 0) throw new VoxleafError('input', 'the level holds no voxels');
  checkBounds(inner, 'the level ');

  await begin('light');
  const lit = await startLight({ chunks: voxels.chunks, materials, bounds, design }, settings);

  await begin('leaves');
  const grid = OpacityGrid.fromVoxels(voxels, occluderTable(materials), inner);
  const tree = chooseLeaves(grid, { authored: design.leaves, quality });

  await begin('visibility');
  const rows = await bakePvs(grid, tree, settings, (share) =>
    onProgress?.({ step: 'visibility', fraction: STEP_STARTS.visibility * (1 - share) + STEP_STARTS.pack * share }),
  );
  const prefetch = await bakePrefetchSets(source, design.doors, { occluders: grid, tree }, settings);

  await begin('pack');
  const { chunks, coarse, content } = await lit.result;
  const pack = writePack({
    chunks,
    coarse,
    materials,
    bounds,
    voxelCount,
    tree,
    rows,
    prefetch,
    content,
    quality,
    attachments,
  });
  onProgress?.({ step: 'pack', fraction: 1 });
  return pack;
}

/** Starts to bake the light, and resolves without waiting for it. A large level is lit on a worker, in parallel. */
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
