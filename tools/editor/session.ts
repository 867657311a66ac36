import type { LevelFile } from 'voxleaf/bake';

/** The file beside the page through which `voxleaf edit` names its level. A static host has none. */
export const SESSION_FILE = 'voxleaf-editor.json';

export interface Session {
  /** Tells this level from any other that is served at the same address. */
  key: string;
  /** The name of the level file, which need not exist yet. */
  levelFile: string;
  /** The voxel file to start from while it does not. Without one, the level starts empty. */
  voxels?: string;
  /** What else a new level file starts with, for a Minecraft build. */
  part: Pick<LevelFile, 'dimension' | 'box' | 'resourcePacks'>;
  /** The address of the store for unsaved work. */
  autosave: string;
}

export const MODEL_FILE = /\.(gltf|glb|vox)$/i;

/** Models, and the buffers and images that they name. */
export const ASSET_FILE = /\.(gltf|glb|vox|bin|png|jpe?g|webp|avif|ktx2)$/i;

/** Where a level's pack is written, as `voxleaf bake` would. */
export const packNameOf = (levelFile: string): string => `${levelFile.replace(/(\.level)?\.[^.]*$/i, '')}.voxleaf`;

/** A hash with which a save names the file that it expects to replace. */
export async function versionOf(bytes: Uint8Array | undefined): Promise<string> {
  if (!bytes) return 'none';
  const digest = await crypto.subtle.digest('SHA-256', Uint8Array.from(bytes));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}
