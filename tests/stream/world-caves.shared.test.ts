import { existsSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { type ImportedModel, bake, readVoxels } from '../../src/bake/index.js';
import { type Box, type Vec3, intersectBox } from '../../src/voxels/box.js';
import { occludes } from '../../src/voxels/materials.js';
import { cameraAt, drive } from '../three/driver.js';

const file = new URL('../../../shared/worlds/1.19.4/r.0.0.mca', import.meta.url);

/** This is well below the sea, at 63. */
const UNDERGROUND: Box = { min: [0, -64, 0], max: [192, 32, 192] };

describe.runIf(existsSync(file))('on the surface of a real world', () => {
  let model: ImportedModel;
  let pack: Uint8Array;

  beforeAll(async () => {
    model = await readVoxels(readFileSync(file), 'r.0.0.mca');
    pack = await bake(model, { threads: 1 });
  }, 180_000);

  function caveVoxels(boxes: Box[]) {
    const isOpen = model.materials.map((material) => Number(!occludes(material)));
    const inside = boxes
      .map((box) => intersectBox(box, UNDERGROUND))
      .filter(({ min, max }) => min.every((low, axis) => low < max[axis]));
    return inside.reduce((sum, box) => model.voxels.read(box).reduce((count, id) => count + isOpen[id], sum), 0);
  }

  test.each([
    ['in the middle', 96, 96],
    ['at the edge, which cuts them open', 6, 96],
  ])('the caves are neither drawn nor loaded %s', async (_, x, z) => {
    let y = 100;
    while (y > 63 && !occludes(model.materials[model.voxels.get(x, y - 1, z)])) y--;
    const eye: Vec3 = [x + 0.5, y + 1.6, z + 0.5];
    const { world, ready, run } = await drive(pack, { start: false });
    const drawn = new Set<number>();
    for (const [dx, dz] of [
      [1, 0],
      [0, 1],
      [-1, 0],
      [0, -1],
    ]) {
      const camera = cameraAt(eye, [eye[0] + dx, eye[1] - 0.4, eye[2] + dz]);
      await ready(camera);
      await run(1000, camera);
      for (const leaf of world.drawnLeaves) drawn.add(leaf);
    }
    const { tree, leafCount } = world.level;
    const resident = [...Array(leafCount).keys()].filter((leaf) => world.isResident(leaf));
    const shareOf = (leaves: number[]) => caveVoxels(leaves.map((leaf) => tree.box(leaf))) / caveVoxels([UNDERGROUND]);
    expect(drawn.size).toBeGreaterThan(100);
    expect(shareOf([...drawn])).toBeLessThan(0.01);
    expect(shareOf(resident)).toBeLessThan(0.02);
  });
});
