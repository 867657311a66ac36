import { AIR, AIR_MATERIAL, MAX_MATERIALS, type Material } from '../../voxels/materials.js';
import { badInput, checkLimit } from '../limits.js';
import { biomeColorsOf, stateInBiome } from './biome-tints.js';
import { blockMaterial } from './block-material.js';
import { type BlockState, type Properties, formatProperties } from './block-state.js';
import { needsNeighbours } from './block-shapes.js';
import { plainModel } from './plain-models.js';
import { VANILLA_BLOCKS } from './vanilla.js';

const AIR_NAMES = new Set(['air', 'cave_air', 'void_air', 'structure_void']);

const STILL_WATER: BlockState = { name: 'water', properties: { level: '0' } };

/** Maps a file's block numbers to material ids. A material is made on first use, so unused entries are never reported. */
export class Palette {
  private readonly ids: Int32Array;
  private readonly resolve: (index: number) => number;

  constructor(blocks: BlockSet, length: number, stateAt: (index: number) => BlockState | undefined) {
    this.ids = new Int32Array(length).fill(-1);
    this.resolve = (index) => {
      const state = stateAt(index);
      if (!state) throw badInput(`is damaged: it uses block number ${index}, which is not in its palette`);
      return (this.ids[index] = blocks.materialId(state));
    };
  }

  materialId(index: number): number {
    const id = this.ids[index];
    return id >= 0 ? id : this.resolve(index);
  }
}

/** The materials of a build: one for each block state, in order of first use. */
export class BlockSet {
  readonly materials: Material[] = [AIR_MATERIAL];
  /** The block state of each material. */
  readonly states: BlockState[] = [{ name: 'air', properties: {} }];
  readonly unknownBlocks = new Set<string>();
  private readonly idsByState = new Map<string, number>();
  private readonly idsByChange = new Map<string, number>();
  /**
   * A level file's `variant` counts the shapes and lights of a block in order of first use. Stored files rely on that
   * order, so a new distinction between states must not change it.
   */
  private readonly variantsByName = new Map<string, Map<string, number>>();

  materialId(state: BlockState): number {
    if (AIR_NAMES.has(state.name)) return AIR;
    const text = formatProperties(state.properties);
    return this.idsByState.get(`${state.name}[${text}]`) ?? this.add(state, text);
  }

  /** Returns the material id of a block with some of its properties changed. */
  variantId(id: number, changes: Properties): number {
    const key = id + JSON.stringify(changes);
    const { name, properties } = this.states[id];
    const variant = this.idsByChange.get(key) ?? this.materialId({ name, properties: { ...properties, ...changes } });
    this.idsByChange.set(key, variant);
    return variant;
  }

  private add(state: BlockState, text: string): number {
    const { name, properties } = state;
    const plain = blockMaterial(state);
    const look = JSON.stringify([
      plain,
      needsNeighbours(state),
      properties.hinge && [properties.facing, properties.hinge],
    ]);
    const variants = this.variantsByName.get(name) ?? new Map<string, number>();
    const isNewLook = !variants.has(look);
    this.variantsByName.set(name, variants.set(look, variants.get(look) ?? variants.size));
    const model = plainModel(state);
    const material: Material = { ...plain, ...(model && { model }), state: text, variant: variants.get(look) };
    const id = this.materials.push(material) - 1;
    checkLimit(this.materials.length, MAX_MATERIALS, 'different block states');
    this.states.push(state);
    this.idsByState.set(`${name}[${text}]`, id);
    if (!VANILLA_BLOCKS.has(name)) this.unknownBlocks.add(material.name);
    if (name === 'water' || name === 'bubble_column') material.fluid = id;
    else if (name !== 'water_cauldron' && biomeColorsOf(state).includes('water'))
      material.fluid = this.materialId(stateInBiome(STILL_WATER, properties.biome ?? ''));
    // Stored level files count a lit and an unlit candle before any other number of candles.
    if (isNewLook && name.endsWith('candle')) this.variantId(id, { lit: 'false' });
    return id;
  }
}
