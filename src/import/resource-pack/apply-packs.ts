import { BLOCK_TEXTURES, FIRST_BLOCK_TILE, encodeBlockTextures } from '../../pack/block-textures.js';
import type { Material } from '../../voxels/materials.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';
import { tintOf } from '../minecraft/biome-tints.js';
import { blockMaterial } from '../minecraft/block-material.js';
import { type BlockState, isDoor, stateOfMaterial } from '../minecraft/block-state.js';
import { doorModelName } from '../minecraft/doors.js';
import { Assets } from './assets.js';
import type { ResourcePack } from './pack-files.js';
import { chestModel } from './chest-model.js';
import type { Part } from './faces.js';
import { guessModel } from './guess-model.js';
import { readModel } from './read-model.js';
import type { Texture } from './texture.js';
import { type LayerOf, texturedMaterial } from './textured-material.js';
import { TileList, WHITE } from './tile-list.js';

/** Gives the Minecraft blocks of a model their looks from a stack of packs. A block that they lack stays as it is. */
export async function applyPacks(
  { materials: given }: VoxelModel,
  packs: readonly ResourcePack[],
): Promise<{ materials: Material[]; attachments: Map<string, Uint8Array>; warnings: string[] }> {
  const [assets, tiles, attachments] = [new Assets(packs), new TileList(), new Map<string, Uint8Array>()];
  const problems = new Set<string>();
  const materials: Material[] = [];
  const doorHalves = new Map<string, Partial<Record<string, Texture>>>();
  for (const material of given.map(withoutPacks)) {
    const state = stateOfMaterial(material);
    // Barriers and light blocks stay invisible.
    const parts = state && material.opacity > 0 ? await partsOf(assets, state, material, problems) : [];
    const faces = parts.flatMap((part) => part.faces);
    const textures = new Map<string, Texture | undefined>();
    for (const { texture: id } of faces) textures.set(id, await assets.texture(id));
    if (!state || faces.length === 0 || [...textures.values()].includes(undefined)) {
      materials.push(material);
      continue;
    }
    const tint = tintOf(state) ?? WHITE;
    const layerOf: LayerOf = ({ texture: id, isTinted }, mapping) => ({
      id,
      texture: textures.get(id)!,
      tint: isTinted ? tint : WHITE,
      mapping,
    });
    materials.push(texturedMaterial(material, parts, layerOf, tiles));
    if (isDoor(state.name))
      doorHalves.set(material.name, {
        ...doorHalves.get(material.name),
        [state.properties.half ?? '']: textures.get(faces[0].texture),
      });
  }
  for (const [name, { upper, lower }] of doorHalves)
    if (upper && lower)
      attachments.set(
        doorModelName(name),
        await (await import('./door-model.js')).doorModel(upper.frames[0], lower.frames[0]),
      );
  if (tiles.isEmpty)
    problems.add(
      `${packs.map(({ name }) => name).join(', ')}: no texture fits a block of this level. Packs for Minecraft 1.13 or later are read`,
    );
  else attachments.set(BLOCK_TEXTURES, encodeBlockTextures(tiles.render()));
  return { materials, attachments, warnings: [...assets.warnings, ...problems] };
}

/** A level that is baked again may have the tiles of other packs, which are gone. */
function withoutPacks(material: Material): Material {
  const { tiles, model, state, variant, fluid } = material;
  const isFromPack = (tiles?.[0] ?? model?.[0].tile ?? -1) >= FIRST_BLOCK_TILE;
  return isFromPack ? { ...blockMaterial(stateOfMaterial(material)!), state, variant, fluid } : material;
}

/** Returns the packs' model for a block, or else a guessed one. */
async function partsOf(assets: Assets, state: BlockState, material: Material, problems: Set<string>): Promise<Part[]> {
  const { name, properties } = state;
  // A door that stays a voxel stands clear of its doorway, as its shape does.
  const shown = isDoor(name) ? { name, properties: { ...properties, open: String(!properties.sideways) } } : state;
  const model = await readModel(assets, shown).catch(
    () => void problems.add(`the model of ${material.name} is damaged, and is left out`),
  );
  const parts = model?.parts.length ? model.parts : chestModel(state);
  const isWhole =
    parts.length > 0 && parts.every(({ faces }) => faces.every(({ texture }) => assets.hasTexture(texture)));
  return isWhole ? parts : guessModel(assets, state, material, model?.orphanTextures ?? {});
}
