import type { OpenOptions, PackInput } from 'voxleaf';
import type { WorldOptions } from 'voxleaf/three';
import { type FileSet, bytesOf } from '../ui/files.js';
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
  const file = files.get(path)!;
  let baked: Uint8Array | undefined;
  return {
    name: levelName(file.name),
    fileName: file.name,
    async pack(task) {
      baked ??= await packOf(file, files, path, task);
      return { input: baked, assets: assetsOf(files, path), edits: `dropped/${file.name}` };
    },
  };
}

async function packOf(file: File, files: FileSet, path: string, { signal, report }: Task): Promise<Uint8Array> {
  report('Reading');
  const [{ bakeInWorker, isPack, readSource }, bytes] = await Promise.all([import('voxleaf/bake'), bytesOf(file)]);
  if (isPack(bytes, file.name)) return bytes;
  const readFile = readerOf(files, path);
  const source = await readSource(bytes, file.name, readFile);
  const onWarning = (message: string): void => void notify(message, 'warning');
  return bakeInWorker(source, {
    signal,
    readFile,
    onWarning,
    onProgress: ({ step, fraction }) => report(BAKE_STEPS[step], fraction),
  });
}
