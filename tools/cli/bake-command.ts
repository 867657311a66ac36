import { join } from 'node:path';
import { type BakeFileOptions, bakeFile } from './bake-file.js';
import { homeOf } from './saves.js';
import { byteSize, printFailure } from './terminal.js';
import { FileWatcher } from './watch.js';

export interface BakeFlags extends Pick<
  BakeFileOptions,
  'quality' | 'threads' | 'edits' | 'dimension' | 'box' | 'resourcePack'
> {
  output?: string;
  watch?: boolean;
}

export async function bakeCommand(input: string, { output, watch, ...options }: BakeFlags): Promise<void> {
  const { folder, name } = homeOf(input);
  output ??= join(folder, `${name}.voxleaf`);
  if (watch) bakeOnEverySave(input, output, options);
  else await bakeAndReport(input, output, options);
}

async function bakeAndReport(input: string, output: string, options: BakeFileOptions): Promise<void> {
  const began = performance.now();
  const pack = await bakeFile(input, output, options);
  console.log(`Baked ${output} (${byteSize(pack.length)}) in ${((performance.now() - began) / 1000).toFixed(1)} s`);
}

/** A newer save cancels the bake of an older one. A bad save is reported, and the last good pack stays. */
function bakeOnEverySave(input: string, output: string, options: BakeFileOptions): void {
  let latest = new AbortController();
  let finished = Promise.resolve();
  const watcher = new FileWatcher(rebake);

  async function attempt(signal: AbortSignal): Promise<void> {
    const read = new Set<string>();
    const onRead = (path: string): void => {
      read.add(path);
      watcher.add(path);
    };
    try {
      await bakeAndReport(input, output, { ...options, signal, onRead });
      watcher.keepOnly(read);
    } catch (error) {
      if (!signal.aborted) printFailure(error);
    }
  }

  function rebake(): void {
    latest.abort();
    const { signal } = (latest = new AbortController());
    finished = finished.then(() => attempt(signal));
  }

  console.log(`Watching ${input} and the files that it names (Ctrl+C stops it)`);
  rebake();
}
