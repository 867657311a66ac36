import type { OpenOptions, PackInput } from 'voxleaf';
import type { WorldOptions } from 'voxleaf/three';
import type { FileSet } from '../ui/files.js';
import { notify } from '../ui/notices.js';
import { assetsOf, mainPathOf, readerOf } from '../ui/open-files.js';
import { BAKE_STEPS, type Task } from '../ui/progress.js';
import { ServedStore } from '../ui/served-store.js';
import { SITE_FILE, type SiteLevel, levelName } from './site.js';

export interface Pack {
  input: PackInput;
  /** Where its props and textures come from, if not from beside it. */
  assets?: Pick<WorldOptions, 'baseUrl' | 'fetch'>;
  /** Where its edits are saved, if not in the browser under its address. */
  edits?: OpenOptions['edits'];
}

/** A level that the viewer can open. */
export interface LevelEntry {
  name: string;
  /** The name of the file that was dropped or picked. It is put before an error that does not name the file itself. */
  fileName?: string;
  pack(task: Task): Promise<Pack>;
}

/** The levels that were served with the page. A bare copy of the page has none. */
export async function siteEntries(): Promise<LevelEntry[]> {
  const response = await fetch(SITE_FILE);
  // Object stores answer 403 for a file that is missing.
  if (!response.ok && response.status !== 404 && response.status !== 403)
    throw new Error(`the host answered ${response.status}`);
  // Some hosts answer with a page of their own where a file is missing.
  const levels: SiteLevel[] = response.ok ? await response.json().catch(() => []) : [];
  return levels.map(({ name, url, edits }) => ({
    name,
    // The browser's store is the one that `openLevel` would choose, where version 0.1 kept the edits.
    pack: async () => ({
      input: url,
      edits: edits && new ServedStore(edits.address, new URL(url, location.href).href, edits.id),
    }),
  }));
}

export function droppedEntry(files: FileSet): LevelEntry {
  const path = mainPathOf(files);
  const fileName = path.replace(/^.*\//, '');
  let baked: Uint8Array | undefined;
  return {
    name: levelName(fileName),
    fileName,
    async pack(task) {
      baked ??= await packOf(fileName, files, path, task);
      return { input: baked, assets: assetsOf(files, path), edits: `dropped/${fileName}` };
    },
  };
}

async function packOf(fileName: string, files: FileSet, path: string, { signal, report }: Task): Promise<Uint8Array> {
  report('Reading');
  const { bakeInWorker, isPack, readFileOrFolder, readSource } = await import('voxleaf/bake');
  const readFile = readerOf(files, path);
  const input = await readFileOrFolder(readFile, fileName);
  if (input instanceof Uint8Array && isPack(input, fileName)) return input;
  const source = await readSource(input, fileName, readFile);
  const onWarning = (message: string): void => void notify(message, 'warning');
  return bakeInWorker(source, {
    signal,
    readFile,
    onWarning,
    onProgress: ({ step, fraction }) => report(BAKE_STEPS[step], fraction),
  });
}
