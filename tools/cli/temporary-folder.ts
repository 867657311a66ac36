import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Makes a folder that is removed when the process ends, or sooner by `remove`. */
export async function temporaryFolder(command: string): Promise<{ folder: string; remove: () => void }> {
  const folder = await mkdtemp(join(tmpdir(), `voxleaf-${command}-`));
  // A signal with no listener ends Node without an `exit` event.
  const exit = (signal: NodeJS.Signals): never => process.exit(128 + constants.signals[signal]);
  const remove = (): void => {
    process.off('exit', remove);
    for (const signal of SIGNALS) process.off(signal, exit);
    rmSync(folder, { recursive: true, force: true });
  };
  process.on('exit', remove);
  for (const signal of SIGNALS) process.on(signal, exit);
  return { folder, remove };
}
