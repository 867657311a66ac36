import type { Textures } from '../../pack/content.js';
import { ChunkStore } from '../../voxels/chunk-store.js';
import { AIR, type Material, SIDES, createMaterial } from '../../voxels/materials.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';
import { badInput } from '../limits.js';
import { quote } from '../suggest.js';
import { colorValue } from './design.js';
import type { MaterialNames } from './material-names.js';
import type { MaterialOverride } from './schema.js';

function tileNumber(tile: number | string | undefined, textures: Textures | undefined, field: string): number {
  if (tile === undefined) return -1;
  if (!textures) throw badInput(`${field}: a tile's number needs "textures" with an atlas or tiles`);
  if ('atlas' in textures) {
    if (typeof tile === 'string') throw badInput(`${field}: with an atlas, give a tile's number, not ${quote(tile)}`);
    return tile;
  }
  if (typeof tile === 'string') return textures.tiles.indexOf(tile);
  if (tile >= textures.tiles.length)
    throw badInput(`${field}: there is no tile ${tile}; the last is ${textures.tiles.length - 1}`);
  return tile;
}

function tilesOf(
  texture: NonNullable<MaterialOverride['texture']>,
  textures: Textures | undefined,
  field: string,
): number[] {
  const bySide = typeof texture === 'object' ? texture : { all: texture };
  return SIDES.map((side) => {
    const upright = side === 'top' || side === 'bottom' ? undefined : bySide.sides;
    return tileNumber(bySide[side] ?? upright ?? bySide.all, textures, field);
  });
}

function overridden(
  base: Material,
  override: MaterialOverride,
  textures: Textures | undefined,
  field: string,
): Material {
  const kind = override.kind ?? (override.opacity !== undefined && override.opacity < 1 ? 'translucent' : base.kind);
  const shape = override.shape === 'cube' ? undefined : (override.shape ?? base.shape);
  // A new colour must show, so it replaces the textures and the model that a block came with.
  const ownTiles = override.color && base.state !== undefined ? undefined : base.tiles;
  const tiles = override.texture === undefined ? ownTiles : tilesOf(override.texture, textures, `${field}.texture`);
  const keepsModel = (override.color ?? override.shape ?? override.texture) === undefined;
  const opacity =
    kind === 'translucent' ? (override.opacity ?? (base.kind === kind ? base.opacity : undefined)) : undefined;
  return createMaterial(base.name, override.color ? colorValue(override.color) : base.color, {
    kind,
    emissive: override.emissive ?? base.emissive,
    solid: override.solid ?? base.solid,
    ...(opacity !== undefined && { opacity }),
    ...(shape && { shape }),
    ...(base.collisionHeight && !override.shape && { collisionHeight: base.collisionHeight }),
    ...(tiles && { tiles }),
    ...(base.model && keepsModel && { model: base.model }),
    ...(base.state !== undefined && { state: base.state, variant: base.variant, fluid: base.fluid }),
  });
}

function withoutAirMaterials(voxels: ChunkStore, materials: Material[]): ChunkStore {
  if (!materials.some(({ kind }, id) => kind === 'air' && id !== AIR)) return voxels;
  const ids = Uint16Array.from(materials, ({ kind }, id) => (kind === 'air' ? AIR : id));
  const chunks = [...voxels.chunks].map(([key, chunk]) => [key, chunk.map((id) => ids[id])] as const);
  const kept = new Map(chunks.filter(([, chunk]) => chunk.some((id) => id !== AIR)));
  if (kept.size === 0) throw badInput('materials: every voxel has been turned to air');
  return new ChunkStore(AIR, kept);
}

/** Returns a copy of the model with a level file's material overrides applied. */
export function overrideMaterials(
  model: VoxelModel,
  overrides: Record<string, MaterialOverride>,
  textures: Textures | undefined,
  names: MaterialNames,
): VoxelModel {
  const materials = [...model.materials];
  for (const [name, override] of Object.entries(overrides)) {
    for (const id of names.idsOf(name, 'materials'))
      materials[id] = overridden(materials[id], override, textures, `materials[${quote(name)}]`);
  }
  return { voxels: withoutAirMaterials(model.voxels, materials), materials };
}
