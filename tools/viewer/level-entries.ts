import { type OpenOptions, type PackInput, VoxleafError, openLevel } from 'voxleaf';
import type { BakeSource } from 'voxleaf/bake';
import type { WorldOptions } from 'voxleaf/three';
import type { FileSet } from '../ui/files.js';
import { notify } from '../ui/notices.js';
import { assetsOf, mainPathOf, readerOf, splitPacks } from '../ui/open-files.js';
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
  /** All that was dropped for it. */
  files?: FileSet;
  /** The level of the site on which resource packs were dropped. */
  base?: LevelEntry;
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

/** Resource packs that are dropped alone go on top of the level that is on show. */
export async function droppedEntry(dropped: FileSet, current?: LevelEntry): Promise<LevelEntry> {
  const isPacksOnly = dropped.size > 0 && (await splitPacks(dropped)).rest.size === 0;
  if (isPacksOnly && !current)
    throw new VoxleafError('input', 'That is a resource pack. Open a Minecraft build first, or drop both together.');
  const files = new Map([...((isPacksOnly && current?.files) || []), ...dropped]);
  const base = isPacksOnly ? (current?.files ? current.base : current) : undefined;
  const { packs, rest } = await splitPacks(files);
  const path = base?.name ?? mainPathOf(rest);
  const fileName = path.replace(/^.*\//, '');

  async function pack(task: Task): Promise<Pack> {
    task.report('Reading');
    const bake = await import('voxleaf/bake');
    const readFile = readerOf(rest, path);
    const resourcePacks = await bake.readResourcePacks(packs, readerOf(files, ''));
    const input = base ? (await base.pack(task)).input : await bake.readFileOrFolder(readFile, fileName);
    const assets = typeof input === 'string' ? { baseUrl: input } : assetsOf(rest, path);
    const edits = `dropped/${fileName}`;
    const isBaked = base ?? (input instanceof Uint8Array && bake.isPack(input, fileName));
    if (isBaked && packs.length === 0) return { input: input as PackInput, assets, edits };
    const source = isBaked
      ? await bake.applyResourcePacks(await sourceOfPack(input as PackInput), resourcePacks)
      : await bake.readSource(input as Uint8Array, fileName, readFile, { resourcePacks });
    const baked = await bake.bakeInWorker(source, {
      signal: task.signal,
      readFile,
      onWarning: (message) => void notify(message, 'warning'),
      onProgress: ({ step, fraction }) => task.report(BAKE_STEPS[step], fraction),
    });
    return { input: baked, assets, edits };
  }

  let made: Pack | undefined;
  return {
    name: base?.name ?? levelName(fileName),
    fileName: base ? undefined : fileName,
    files,
    base,
    pack: async (task) => (made ??= await pack(task)),
  };
}

async function sourceOfPack(input: PackInput): Promise<BakeSource> {
  const [level, { sourceFromLevel }] = await Promise.all([openLevel(input, { edits: false }), import('voxleaf/bake')]);
  return sourceFromLevel(level).finally(() => level.dispose());
}
