import type { BlockState } from '../minecraft/block-state.js';
import type { Assets } from './assets.js';
import { type BlockStateFile, chooseModels } from './choose-models.js';
import { type Element, type Part, placeElement } from './faces.js';

/** A file of a pack's `models` folder. */
interface ModelFile {
  parent?: string;
  textures?: Record<string, string | { sprite: string }>;
  elements?: Element[];
}

/** A chain of parents or of texture variables that is longer than this runs in a circle. */
const MAX_CHAIN = 32;

export interface BlockModel {
  /** The faces name textures by their ids. There are no parts if the packs lack the model, or one that it builds on. */
  parts: Part[];
  /** The textures of a model whose parent is missing, by the names of their variables. */
  orphanTextures: Record<string, string>;
}

/** These blocks had other names when many packs were made. */
export const EARLIER_NAMES: Partial<Record<string, string>> = {
  short_grass: 'grass',
  dirt_path: 'grass_path',
  iron_chain: 'chain',
};

/** Follows a block state through the packs' block state files and models. */
export async function readModel(assets: Assets, { name, properties }: BlockState): Promise<BlockModel> {
  const file =
    (await assets.json<BlockStateFile>('blockstates', name)) ??
    (await assets.json<BlockStateFile>('blockstates', EARLIER_NAMES[name] ?? name));
  // A wall has its post unless it says otherwise.
  const given = name.endsWith('_wall') ? { up: 'true', ...properties } : properties;
  const parts: Part[] = [];
  for (const placed of file ? chooseModels(file, given) : []) {
    const { elements, textures, lacksParent } = await inherit(assets, placed.model);
    if (!elements && lacksParent) return { parts: [], orphanTextures: textures };
    for (const element of elements ?? []) {
      const { box, faces } = placeElement(element, placed);
      parts.push({
        box,
        faces: faces.map((face) => ({ ...face, texture: textures[face.texture.replace(/^#/, '')] ?? '' })),
      });
    }
  }
  return { parts, orphanTextures: {} };
}

/** A model has its own elements or else its nearest parent's, and the texture variables of them all. */
async function inherit(
  assets: Assets,
  id: string,
): Promise<{ elements?: Element[]; textures: Record<string, string>; lacksParent: boolean }> {
  const chain: ModelFile[] = [];
  let next: string | undefined = id;
  for (
    let file;
    next && chain.length < MAX_CHAIN && (file = await assets.json<ModelFile>('models', next));
    next = file.parent
  )
    chain.push(file);
  const variables = new Map(chain.toReversed().flatMap(({ textures = {} }) => Object.entries(textures)));
  const resolve = (name: string, depth = 0): string => {
    const value = variables.get(name) ?? '';
    const text = typeof value === 'string' ? value : value.sprite;
    return text.startsWith('#') && depth < MAX_CHAIN ? resolve(text.slice(1), depth + 1) : text;
  };
  return {
    elements: chain.find(({ elements }) => elements)?.elements,
    textures: Object.fromEntries(Array.from(variables.keys(), (name) => [name, resolve(name)])),
    lacksParent: next !== undefined,
  };
}
