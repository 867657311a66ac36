import { createHash } from 'node:crypto';
import { describe, expect, it, vi } from 'vitest';
import {
  type BakeOptions,
  type BakeProgress,
  VoxleafError,
  bake,
  bakeInWorker,
  generate,
  sourceFromLevel,
  verify,
  writeVox,
} from '../../src/bake/index.js';
import { openLevel } from '../../src/level/index.js';
import type { Prop } from '../../src/pack/content.js';
import { vec3 } from '../../src/voxels/box.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { WorkerPool } from '../../src/workers/worker-pool.js';
import { withoutVisibleLeaf } from '../support/blind-pack.js';
import { LAMP, WALL, bakeModel, modelFromPlan } from '../support/levels.js';

const HOUSE = `
  ###################
  #.....#.....#.....#
  #..k.....h..#..c..#
  #.....#.....#.....#
  ###################`;

const house = () => modelFromPlan(HOUSE, { scale: 3 });
const digest = (pack: Uint8Array) => createHash('sha256').update(pack).digest('hex');

const prop = (model: string): Prop => ({
  model,
  position: [6, 1, 6],
  rotation: [0, 0, 0],
  scale: [1, 1, 1],
  alwaysDrawn: false,
  collides: true,
  lods: [],
});

async function readChair(path: string) {
  if (path !== 'chair.vox') throw new Error('no such file');
  return writeVox(modelFromPlan('#', { height: 1 }));
}

describe.each([
  ['bake', bake],
  ['bakeInWorker', bakeInWorker],
])('%s', (_, run) => {
  it('makes a pack in which the kitchen sees the hall, not the cellar', async () => {
    const model = house();
    const level = await openLevel(await run(model));
    const [kitchen, hall, cellar] = ['k', 'h', 'c'].map((place) => level.leafAt(...model.places[place]));
    expect(await level.visibleFrom(kitchen)).toContain(hall);
    expect(await level.visibleFrom(kitchen)).not.toContain(cellar);
    expect(level.bounds).toEqual(model.voxels.measure().bounds);
  });

  it('reports each step, with a fraction that rises to 1', async () => {
    const seen: BakeProgress[] = [];
    await run(house(), { onProgress: (progress) => seen.push(progress) });
    const fractions = seen.map(({ fraction }) => fraction);
    expect([...new Set(seen.map(({ step }) => step))]).toEqual(['props', 'light', 'leaves', 'visibility', 'pack']);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
  });

  it('stops with the reason of its signal', async () => {
    const reason = new Error('enough');
    const controller = new AbortController();
    const options: BakeOptions = {
      signal: controller.signal,
      onProgress: ({ step }) => step === 'visibility' && controller.abort(reason),
    };
    await expect(run(generate('caves'), options)).rejects.toBe(reason);
    await expect(run(house(), { signal: controller.signal })).rejects.toBe(reason);
  });

  it('warns of a missing model and bakes the rest', async () => {
    const onWarning = vi.fn();
    const design = { props: [prop('lost.glb'), prop('chair.vox')] };
    const level = await openLevel(await run({ ...house(), design }, { readFile: readChair, onWarning }));
    expect(onWarning.mock.calls).toEqual([['prop model lost.glb: no such file']]);
    expect(level.content.props[1].bounds).toEqual({ min: [5.5, 1, 5.5], max: [6.5, 4, 6.5] });
  });

  it('refuses what it cannot bake', async () => {
    await expect(run({ ...house(), voxels: new ChunkStore() })).rejects.toEqual(
      new VoxleafError('input', 'the level holds no voxels'),
    );
    await expect(run(house(), { threads: 0 })).rejects.toThrow('threads must be a whole number of at least 1, not 0');
    await expect(run(house(), { quality: 'best' as 'fine' })).rejects.toThrow('unknown quality "best"');
  });
});

describe('threads', () => {
  /** On a clock that runs fast, any level looks worth its workers. */
  async function bakeHurried(...args: Parameters<typeof bake>) {
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 100));
    const jobs = vi.spyOn(WorkerPool.prototype, 'run');
    try {
      return { pack: digest(await bake(...args)), jobs: jobs.mock.calls.length };
    } finally {
      clock.mockRestore();
      jobs.mockRestore();
    }
  }

  it('gives the same bytes on one, two and three threads, and in a worker', async () => {
    const model = generate('rooms', { size: [64, 21, 64] });
    // Enough chunks for the light to go to a worker too.
    for (let i = 0; i < 200; i++) model.voxels.set(32 * (i % 20), 0, 64 + 32 * Math.floor(i / 20), 1);
    const alone = await bakeHurried(model, { threads: 1 });
    expect(alone.jobs).toBe(0);
    for (const threads of [2, 3]) {
      const shared = await bakeHurried(model, { threads });
      expect(shared.jobs).toBeGreaterThan(10);
      expect(shared.pack).toBe(alone.pack);
    }
    expect(digest(await bakeInWorker(model))).toBe(alone.pack);
  });

  it('can be cancelled while workers sweep', async () => {
    const controller = new AbortController();
    const onProgress = ({ fraction }: BakeProgress) => fraction > 0.6 && controller.abort();
    const options = { threads: 2, signal: controller.signal, onProgress };
    await expect(bakeHurried(generate('rooms'), options)).rejects.toMatchObject({ name: 'AbortError' });
  });

  it('does not depend on the order in which chunks were made', async () => {
    const model = generate('caves', { size: [48, 40, 48] });
    const voxels = new ChunkStore(0, new Map([...model.voxels.chunks].toReversed()));
    expect(digest(await bakeModel({ ...model, voxels }))).toBe(digest(await bakeModel(model)));
  });
});

describe('sourceFromLevel', () => {
  it('bakes back to the same pack, with no other file', async () => {
    const pack = await bakeModel(house(), { props: [prop('chair.vox')] }, { readFile: readChair, quality: 'draft' });
    const source = await sourceFromLevel(await openLevel(pack));
    expect(digest(await bake(source, { quality: source.quality }))).toBe(digest(pack));
  });

  it('bakes edits as if they had been in the model', async () => {
    const model = house();
    const level = await openLevel(await bakeModel(model));
    for (const [x, y, z, id] of [
      [0, 2, 7, 0],
      [9, 1, 7, LAMP],
      [-70, 40, 3, WALL],
    ]) {
      await level.setVoxel(x, y, z, id);
      model.voxels.set(x, y, z, id);
    }
    const rebaked = await bake(await sourceFromLevel(level));
    await level.dispose();
    expect(digest(rebaked)).toBe(digest(await bakeModel(model, { start: level.content.start })));
  });
});

describe('verify', () => {
  it('passes a sound pack', async () => {
    const { rays, missed } = await verify(await openLevel(await bakeModel(house())), { rays: 20_000 });
    expect(missed).toBeUndefined();
    expect(rays).toBeGreaterThan(15_000);
  });

  it('finds a clear sightline to a leaf that was taken out, even through a closed door', async () => {
    const model = house();
    const pack = await bakeModel(model, { doors: [{ name: 'door', min: [18, 1, 6], max: [19, 5, 9], color: 0 }] });
    const sound = await openLevel(pack);
    const [leaf, missing] = ['k', 'h'].map((place) => sound.leafAt(...model.places[place]));
    const { missed } = await verify(await openLevel(await withoutVisibleLeaf(pack, leaf, missing)));
    expect(missed).toMatchObject({ leaf, missing });

    const { from, to } = missed!;
    expect([sound.leafAt(...from), sound.leafAt(...to)]).toEqual([leaf, missing]);
    for (let t = 0; t <= 1; t += 0.01)
      expect(model.voxels.get(...vec3((axis) => Math.floor(from[axis] + t * (to[axis] - from[axis]))))).toBe(0);
  });
});
