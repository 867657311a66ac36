import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { readVoxels } from '../../src/import/read-voxels.js';
import { boxSize } from '../../src/voxels/box.js';
import { chunkBox } from '../../src/voxels/chunk-store.js';
import { openInput } from '../../tools/cli/files.js';

const shared = new URL('../../../shared/', import.meta.url);
const read = async (path: string) => readVoxels(await openInput(fileURLToPath(new URL(path, shared))), path);

describe.runIf(existsSync(shared))('real files', () => {
  const rows = (existsSync(shared) ? ['FILES.tsv', 'MORE-FILES.tsv'] : [])
    .flatMap((table) => readFileSync(new URL(table, shared), 'utf8').split('\n').slice(1))
    .map((line) => line.split('\t'));

  it.each(rows.filter((row) => row[3]))(
    '%s has its listed size, count and centroid',
    async (path, format, size, count, centroid, ...notes) => {
      const model = await read(path);
      const measured = model.voxels.measure();
      expect(format.replace('region', 'world')).toContain(model.format);
      expect(boxSize(measured.bounds).join('x')).toBe(size);
      const corner = /low corner ([-\d,]+)/.exec(notes.join())?.[1];
      expect(model.format === 'world' ? measured.bounds.min.join() : undefined).toBe(corner);
      expect(measured.count).toBe(Number(count));

      const sum = [0, 0, 0];
      for (const [key, chunk] of model.voxels.chunks) {
        const { min } = chunkBox(key);
        for (let index = 0; index < chunk.length; index++)
          if (chunk[index] !== 0)
            for (let axis = 0; axis < 3; axis++) sum[axis] += min[axis] + ((index >> (5 * axis)) & 31) + 0.5;
      }
      centroid.split(',').forEach((expected, axis) => {
        expect(Math.abs(sum[axis] / measured.count - measured.bounds.min[axis] - Number(expected))).toBeLessThan(
          0.0051,
        );
      });
    },
  );

  it('refuses the Teardown variant by name', async () => {
    await expect(read('formats/teardown.vox')).rejects.toThrow(/teardown\.vox: is Teardown's/);
  });
});
