import type { Level } from 'voxleaf';
import { nameFile } from 'voxleaf/bake';

const named = new WeakSet<object>();

/** Puts a file's name before the message of any error from `work`, unless an inner call has named another file. */
export const naming = <Result>(path: string, work: Promise<Result>): Promise<Result> =>
  work.catch((error: Error) => {
    const blamed = named.has(error) ? error : (nameFile(error, path) as Error);
    named.add(blamed);
    throw blamed;
  });

/** Opens a pack for as long as `work` takes. Errors are prefixed with the pack's name. */
export async function withLevel<Result>(
  bytes: Uint8Array,
  path: string,
  work: (level: Level) => Promise<Result>,
): Promise<Result> {
  const { openLevel } = await import('voxleaf');
  const level = await naming(path, openLevel(bytes, { edits: false }));
  try {
    return await naming(path, work(level));
  } finally {
    await level.dispose();
  }
}
