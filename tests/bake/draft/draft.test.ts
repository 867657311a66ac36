import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { type Box, boxContains, boxesOverlap, openLevel, seededRandom, vec3 } from 'voxleaf';
import { type VoxelEdit, type VoxelModel, applyLevelFile, generate, openDraft, verify } from 'voxleaf/bake';
import { DraftLeaves, type Layout } from '../../../src/bake/draft/draft-leaves.js';
import { DraftMeshes } from '../../../src/bake/draft/draft-meshes.js';
import { compareModels, emptyModel } from '../../../src/bake/draft/model-change.js';
import { findSightline } from '../../../src/visibility/sightline.js';
import { occludes } from '../../../src/voxels/materials.js';
import { VoxelRay } from '../../../src/voxels/voxel-ray.js';
import { bakeModel, modelFromPlan } from '../../support/levels.js';

const SIZE = [40, 15, 36] as const;
const rooms = generate('rooms', { size: [...SIZE], seed: 3 });

/** Anywhere in the level and a little past it, through walls and down to one voxel. */
const anyBox = (longest: number) =>
  fc
    .tuple(...SIZE.map((edge) => fc.tuple(fc.integer({ min: -2, max: edge }), fc.integer({ min: 1, max: longest }))))
    .map((spans): Box => ({
      min: vec3((axis) => spans[axis][0]),
      max: vec3((axis) => spans[axis][0] + spans[axis][1]),
    }));

const authored = (boxes: Box[]) =>
  boxes
    .reduce<Box[]>((kept, box) => (kept.some((other) => boxesOverlap(box, other)) ? kept : [...kept, box]), [])
    .map((box, index) => ({ ...box, name: `leaf ${index}` }));

const edited = (model: VoxelModel, edits: VoxelEdit[]) => applyLevelFile(model, { voxels: '', edits });

function sweepAll(draft: DraftLeaves) {
  while (draft.left > 0) draft.sweepNext();
}

/** The first pair of leaves that a random ray joins, and the PVS does not. */
function missedPair(draft: DraftLeaves, { voxels, materials }: VoxelModel, rays: number, doors?: Box[]) {
  const { tree } = draft;
  const random = seededRandom(7);
  const isOpen = (x: number, y: number, z: number) =>
    !occludes(materials[voxels.get(x, y, z)]) && !doors?.some((door) => boxContains(door, x, y, z));
  const rows = Array.from(
    { length: tree.firstOutside },
    (_, leaf) => new Set(draft[doors ? 'closed' : 'open'].pvsOf(leaf)),
  );
  const ray = new VoxelRay();
  for (let cast = 0; cast < rays; cast++) {
    ray.start(...vec3((axis) => random() * SIZE[axis]), ...vec3(() => random() - 0.5));
    const from = tree.leafAt(ray.x, ray.y, ray.z);
    for (let step = 0; step < 90 && from < tree.firstOutside && isOpen(ray.x, ray.y, ray.z); step++, ray.step())
      if (!rows[from].has(tree.leafAt(ray.x, ray.y, ray.z))) return [from, tree.leafAt(ray.x, ray.y, ray.z)];
  }
  return undefined;
}

test('random authored boxes are kept exactly, and never make a baked PVS miss', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(anyBox(20), { minLength: 1, maxLength: 25, size: 'max' }), async (boxes) => {
      const leaves = authored(boxes);
      const level = await openLevel(await bakeModel(rooms, { leaves }));
      expect(leaves.map((_, index) => level.leaf(index))).toEqual(leaves);
      expect((await verify(level, { rays: 20_000 })).missed).toBeUndefined();
    }),
    { seed: 5, numRuns: 12 },
  );
});

describe("the PVS of a draft's leaves", () => {
  test('never misses, through random leaves, doors and digs, however little is swept in between', () => {
    const step = fc.record({
      box: anyBox(14),
      does: fc.constantFrom('add', 'add', 'remove', 'dig', 'dig', 'build', 'door', 'door', 'undoor'),
      sweeps: fc.constantFrom(0, 3, Infinity, Infinity),
    });
    fc.assert(
      fc.property(fc.array(step, { minLength: 4, maxLength: 8 }), (steps) => {
        const draft = new DraftLeaves();
        let [model, boxes, edits] = [rooms, [] as Box[], [] as VoxelEdit[]];
        let doors: Box[] = [];
        draft.update(compareModels(emptyModel(), model), { leaves: [], doors: [] });
        sweepAll(draft);
        for (const { box, does, sweeps } of steps) {
          if (does === 'add' || does === 'remove') boxes = does === 'add' ? [...boxes, box] : boxes.slice(1);
          else if (does === 'door' || does === 'undoor') doors = does === 'door' ? [...doors, box] : doors.slice(1);
          else edits = [...edits, { ...box, material: does === 'dig' ? 'air' : rooms.materials[1].name }];
          const next = edited(rooms, edits);
          draft.update(compareModels(model, next), { leaves: authored(boxes), doors });
          model = next;
          for (let swept = 0; swept < sweeps && draft.left > 0; swept++) draft.sweepNext();
          expect(missedPair(draft, model, 3000)).toBeUndefined();
          expect(missedPair(draft, model, 3000, doors)).toBeUndefined();
        }
      }),
      { seed: 11, numRuns: 12 },
    );
  });

  test('is swept again only where an edit reaches', () => {
    const plan = modelFromPlan('#############\n#.a.#.b.#.c.#\n#...#...#...#\n#############', { scale: 3 });
    const leaves = [3, 15, 27].map(
      (x, index) => ({ name: `${index}`, min: [x, 1, 3], max: [x + 9, 5, 9] }) satisfies Box & { name: string },
    );
    const draft = new DraftLeaves();
    draft.update(compareModels(emptyModel(), plan), { leaves, doors: [] });
    sweepAll(draft);
    expect([...draft.open.pvsOf(0)]).toEqual([0]);

    draft.update(undefined, { leaves: leaves.toReversed(), doors: [] });
    expect(draft.left).toBe(0);

    const holed = edited(plan, [{ min: [12, 1, 4], max: [15, 3, 6], material: 'air' }]);
    draft.update(compareModels(plan, holed), { leaves, doors: [] });
    expect(draft.left).toBeLessThan(draft.tree.firstOutside);
    sweepAll(draft);
    expect([...draft.open.pvsOf(0)].filter((leaf) => leaf < 3)).toEqual([0, 1]);
    expect([...draft.open.pvsOf(2)]).toEqual([2]);
    expect(findSightline(draft.open.grid, draft.tree, 0, 1)).toBeDefined();
    expect(findSightline(draft.open.grid, draft.tree, 0, 2)).toBeUndefined();
    const values = new Float64Array(draft.tree.count).map((_, leaf) => [1, 10, 100][leaf] ?? 0);
    expect([...draft.open.sumOverPvs(values).subarray(0, 3)]).toEqual([11, 11, 100]);

    const door: Box = { min: [13, 1, 4], max: [14, 3, 6] };
    const closedPvs = (doors: Layout['doors']) => {
      draft.update(undefined, { leaves, doors });
      sweepAll(draft);
      return [...draft.closed.pvsOf(0)].filter((leaf) => leaf < 3);
    };
    expect([closedPvs([door]), closedPvs([{ ...door, occludes: false }])]).toEqual([[0], [0, 1]]);
    expect([closedPvs([door]), closedPvs([{ ...door, max: [14, 2, 6] }])]).toEqual([[0], [0, 1]]);
    const [opening, ...others] = draft.open.openingsOf(1);
    expect([opening.side, opening.face, others]).toEqual([0, { min: [15, 1, 4], max: [15, 3, 6] }, []]);
    expect([...opening.leaves].filter((leaf) => leaf < 3)).toEqual([0]);

    draft.update(compareModels(holed, plan), { leaves, doors: [] });
    sweepAll(draft);
    expect([[...draft.open.pvsOf(0)], [...draft.open.pvsOf(1)]], 'the hole is closed again').toEqual([[0], [1]]);
  });
});

test("a draft's meshes after edits are those of a fresh one, and few are made again", () => {
  const wide = generate('rooms', { size: [128, 15, 64], seed: 3 });
  const follow = (...steps: [VoxelModel, Box[]][]) => {
    const [draft, mesher, meshes] = [new DraftLeaves(), new DraftMeshes(), new Map<number, unknown>()];
    mesher.setCutaway({ height: 11, focus: [0, 0, 0] });
    const counts = steps.map(([model, boxes], at) => {
      const change = compareModels(steps[at - 1]?.[0] ?? emptyModel(), model);
      draft.update(change, { leaves: authored(boxes), doors: [] });
      if (change) mesher.change(change);
      mesher.setTree(draft.tree);
      const { left } = mesher;
      while (mesher.left > 0) {
        const [key, mesh] = mesher.meshNext();
        if (mesh) expect(mesh.bounds.max[1]).toBeLessThanOrEqual(12);
        meshes.set(key, mesh && new Uint32Array(mesh.vertices).toSorted().join());
      }
      return left;
    });
    return { meshes, counts, costs: mesher.costs() };
  };
  const dug = edited(wide, [{ min: [31, 12, 9], max: [33, 15, 11], material: 'air' }]);
  const drawn: Box[] = [{ min: [70, 1, 3], max: [77, 6, 9] }];
  const [stepwise, fresh] = [follow([wide, []], [dug, []], [dug, drawn]), follow([dug, drawn])];
  expect(stepwise.meshes).toEqual(fresh.meshes);
  expect(stepwise.costs).toEqual(fresh.costs);
  expect(stepwise.counts[1]).toBeLessThan(stepwise.counts[0] / 2);
});

test('a draft on workers has the leaves of a full bake, can be stopped, and drops answers that an edit overtakes', async () => {
  const draft = await openDraft();
  onTestFinished(() => draft.dispose());
  const leaves = authored([{ min: [2, 1, 2], max: [9, 6, 12] }]);
  draft.update(rooms, { leaves: [], doors: [] });
  draft.paused = true;
  await new Promise((resolve) => draft.on('leaves', resolve));
  expect(await draft.pvsOf(3)).toContain(3);
  expect([draft.costs, await draft.sumOverPvs(new Float64Array())]).toEqual([undefined, undefined]);

  const overtaken = draft.pvsOf(3);
  draft.update(rooms, { leaves, doors: [] });
  expect(await overtaken).toBeUndefined();
  await expect.poll(() => draft.progress, { timeout: 60_000 }).toBe(1);
  const level = await openLevel(await bakeModel(rooms, { leaves }));
  expect(draft.tree!.nodes).toEqual(level.tree.nodes);
  const counts = await draft.sumOverPvs(new Float64Array(level.leafCount).fill(1));
  expect(counts![0]).toBe((await draft.pvsOf(0))!.length);
  expect(draft.costs!.triangles[0]).toBeGreaterThan(0);

  const inMemory = await draft.openLevel();
  await level.load(level.bounds);
  expect(await draft.findStart([])).toEqual(level.content.start);
  expect(inMemory.readLight(level.bounds).join()).toBe(level.readLight(level.bounds).join());
});
