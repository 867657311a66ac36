import { AIR, AIR_MATERIAL, MAX_MATERIALS, type Material } from '../../voxels/materials.js';
import { badInput, checkLimit } from '../limits.js';
import { blockMaterial } from './block-material.js';
import type { BlockState } from './block-state.js';
import { needsNeighbours } from './block-shapes.js';
import { VANILLA_BLOCKS } from './vanilla.js';

const AIR_NAMES = new Set(['air', 'cave_air', 'void_air', 'structure_void']);

/** A file's block numbers. Each becomes a material on its first use, so unused entries cost nothing and are not reported. */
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

/** The materials of a build, in order of first use. */
export class BlockSet {
  readonly materials: Material[] = [AIR_MATERIAL];
  /** By material id, a block state that gives the material. */
  readonly states: BlockState[] = [{ name: 'air', properties: {} }];
  readonly unknownBlocks = new Set<string>();
  private readonly idsByLook = new Map<string, number>();

  /** States that look the same share a material. */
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
    }
    return id;
  }
}
