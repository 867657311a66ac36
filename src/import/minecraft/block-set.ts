import { AIR, AIR_MATERIAL, MAX_MATERIALS, type Material } from '../../voxels/materials.js';
import { badInput, checkLimit } from '../limits.js';
import { blockMaterial } from './block-material.js';
import type { BlockState, Properties } from './block-state.js';
import { needsNeighbours } from './block-shapes.js';
import { VANILLA_BLOCKS } from './vanilla.js';

const AIR_NAMES = new Set(['air', 'cave_air', 'void_air', 'structure_void']);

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

/**
 * The materials of a build, in order of first use. A level file's edit counts its `variant` in this order among the
 * materials of one name, so a new distinction between states must not move the materials that were there before it.
 */
export class BlockSet {
  readonly materials: Material[] = [AIR_MATERIAL];
  /** For each material id, the first block state that gave the material. */
  readonly states: BlockState[] = [{ name: 'air', properties: {} }];
  readonly unknownBlocks = new Set<string>();
  private readonly idsByLook = new Map<string, number>();
  private readonly idsByChange = new Map<string, number>();

  /** Returns the state's material id. States that look the same share a material. */
  materialId(state: BlockState): number {
    if (AIR_NAMES.has(state.name)) return AIR;
    const material = blockMaterial(state);
    const { facing, hinge } = state.properties;
    const look = JSON.stringify([material, needsNeighbours(state), hinge && [facing, hinge]]);
    let id = this.idsByLook.get(look);
    if (id === undefined) {
      id = this.materials.push(material) - 1;
      checkLimit(this.materials.length, MAX_MATERIALS, 'different blocks');
      this.states.push(state);
      this.idsByLook.set(look, id);
      if (!VANILLA_BLOCKS.has(state.name)) this.unknownBlocks.add(material.name);
      // Version 0.1 had one lit and one unlit material for candles. They stay first, before other numbers of candles.
      if (state.name.endsWith('candle')) this.variantId(id, { lit: 'false' });
    }
    return id;
  }

  /** Returns the material id of a block with some of its properties changed. */
  variantId(id: number, changes: Properties): number {
    const key = id + JSON.stringify(changes);
    const { name, properties } = this.states[id];
    const variant = this.idsByChange.get(key) ?? this.materialId({ name, properties: { ...properties, ...changes } });
    this.idsByChange.set(key, variant);
    return variant;
  }
}
