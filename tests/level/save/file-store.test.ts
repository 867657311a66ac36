import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { editStore } from '../../../src/level/index.js';
import { temporaryFolder } from '../fixtures.js';

const nodeArguments = (base: string, body: string) => [
  '--input-type=module',
  '-e',
  `const store = (await import('voxleaf')).editStore(process.argv[1]); ${body}`,
  base,
];

test('processes that change one slot at once never overwrite or remove what they have not read', async () => {
  const base = join(temporaryFolder(), 'level');
  // Each adds 40 bytes to the slot, one at a time, and takes out whatever it finds now and then.
  const script = `
    let taken = 0;
    for (let added = 0; added < 40; ) {
      let held;
      const seen = (await store.list()).get('a')?.length ?? 0;
      const written = await store.write('a', new Uint8Array(seen + 1), (file) => (held = file.length) === seen);
      // An empty slot is always written, which brings back bytes that were taken out.
      if (written && held === undefined) taken -= seen;
      if (written && ++added % 4 === 0)
        await store.remove('a', (file) => file.length === seen + 1 && (taken += file.length, true));
    }
    console.log(taken);`;
  const runs = await Promise.all(
    [0, 1, 2].map(() => promisify(execFile)(process.execPath, nodeArguments(base, script))),
  );
  const left = (await editStore(base).list()).get('a')?.length ?? 0;
  expect(runs.reduce((sum, { stdout }) => sum + Number.parseInt(stdout), left)).toBe(120);
});

test('a killed save keeps the old file, and its temporary file goes when the store is next read', async () => {
  const folder = temporaryFolder();
  const store = editStore(join(folder, 'level'));
  await store.write('a', Uint8Array.of(1), () => true);
  const script = `await store.write('a', Uint8Array.of(2), () => process.kill(process.pid, 'SIGKILL'))`;
  await once(spawn(process.execPath, nodeArguments(join(folder, 'level'), script)), 'exit');
  expect(readdirSync(folder)).toHaveLength(2);
  expect([...(await store.list()).get('a')!]).toEqual([1]);
  expect(readdirSync(folder)).toEqual(['level.a.edits']);
});

test('only abandoned temporary files of this store are deleted', async () => {
  const folder = temporaryFolder();
  const kept = [`level.a.edits.1-f.${process.pid}.tmp`, 'level.tmp', 'other.a.edits.1-f.tmp'];
  const [withoutPid, old] = ['level.a.edits.2-f.tmp', `level.b.edits.3-f.${process.pid}.tmp`];
  for (const name of [...kept, withoutPid, old]) writeFileSync(join(folder, name), '');
  utimesSync(join(folder, old), 1000, 1000);
  expect((await editStore(join(folder, 'level')).list()).size).toBe(0);
  expect(readdirSync(folder).sort()).toEqual(kept);
});

test('a slot that would not be listed again is refused', async () => {
  const store = editStore(join(temporaryFolder(), 'level'));
  await expect(store.write('my/save', Uint8Array.of(1), () => true)).rejects.toMatchObject({ code: 'input' });
});
