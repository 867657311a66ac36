import { biomeColorsOf, stateInBiome } from '../biome-tints.js';
import type { BlockSet } from '../block-set.js';
import { type BlockState, blockStateOfTag } from '../block-state.js';
import { modernPalette, stateOfNumericId } from '../legacy.js';
import type { Tag } from '../nbt.js';

/** Palettes came with the flattening, so a chunk that has them is never older than this. */
const FLATTENED = Infinity;

/** A block state of a world. Its materials are made on first use. */
export class WorldBlock {
  /** Its material id, or -1 if `idIn` must be asked: at first, and always if the biome matters. */
  id = -1;
  private readonly idsByBiome: Map<string, number> | undefined;

  constructor(
    private readonly blocks: BlockSet,
    private readonly state: BlockState,
  ) {
    if (biomeColorsOf(state).length > 0) this.idsByBiome = new Map();
  }

  idIn(biome: string): number {
    if (!this.idsByBiome) return (this.id = this.blocks.materialId(this.state));
    let id = this.idsByBiome.get(biome);
    if (id === undefined) this.idsByBiome.set(biome, (id = this.blocks.materialId(stateInBiome(this.state, biome))));
    return id;
  }
}

/** Every section of a world has a palette of its own. This finds the entries that have been met before. */
export class WorldBlocks {
  /** The blocks from before 1.13 that `addNumeric` has been given, at 16 x id + data value. */
  readonly numeric = Array.from<WorldBlock>({ length: 1 << 16 });
  private readonly byTag = new Map<string, WorldBlock>();

  constructor(private readonly blocks: BlockSet) {}

  ofTag(tag: Tag): WorldBlock {
    const key = JSON.stringify(tag);
    let block = this.byTag.get(key);
    if (!block)
      this.byTag.set(key, (block = new WorldBlock(this.blocks, modernPalette([blockStateOfTag(tag)], FLATTENED)[0])));
    return block;
  }

  addNumeric(index: number): void {
    this.numeric[index] ??= new WorldBlock(this.blocks, numericState(index >> 4, index & 15));
  }
}

/** The numeric id of sunflowers, tall grass and the other plants that are two blocks high. */
export const DOUBLE_PLANT = 175;

function numericState(id: number, data: number): BlockState {
  if (id !== DOUBLE_PLANT) return stateOfNumericId(id, data);
  return { name: stateOfNumericId(id, data & 7).name, properties: { half: data & 8 ? 'upper' : 'lower' } };
}
