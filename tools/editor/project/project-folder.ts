import type { EditStore } from 'voxleaf';
import type { ReadFile } from 'voxleaf/bake';
import type { WorldOptions } from 'voxleaf/three';
import type { Session } from '../session.js';

/** Where a level's files are: a folder behind `voxleaf edit`, or files that were dropped on the page. */
export interface ProjectFolder {
  /** Tells this level from any other that the page may open. */
  readonly key: string;
  /** Where unsaved work is kept. */
  readonly store: EditStore;
  readonly levelFile: string;
  /** The voxel file to start from, while there is no level file. Without one, the level starts empty. */
  readonly voxels?: string;
  /** Whether the user has asked for an empty level, so that earlier work is only offered. */
  readonly isNew?: boolean;
  /** What else a new level file starts with, for a Minecraft build. */
  readonly part?: Session['part'];
  /** How a world fetches the level's models and textures. */
  readonly assets: Required<Pick<WorldOptions, 'baseUrl'>> & { fetch: typeof fetch };
  /** What happens to a file that is written, as in "Saved castle.level.json". */
  readonly verb: 'Saved' | 'Downloaded';
  readonly readFile: ReadFile;
  /** Reads the level file, and gives undefined if there is none. */
  readLevel(): Promise<Uint8Array | undefined>;
  /** Resolves with false, and writes nothing, unless the level file is still `expected`. */
  writeLevel(text: string, expected: Uint8Array | undefined): Promise<boolean>;
  writePack(name: string, pack: Uint8Array<ArrayBuffer>): Promise<void>;
  addAsset(path: string, file: File): Promise<void>;
  models(): Promise<string[]>;
  /** Calls `onChange` with the paths of files that changed, or with none if any file may have changed. */
  watch(onChange: (paths?: string[]) => void, signal: AbortSignal): void;
}
