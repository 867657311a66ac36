import type { ImportedModel } from '../imported-model.js';
import type { BlockSet } from './block-set.js';
import { joinNeighbours, markSidewaysDoors } from './neighbours.js';

/** The blocks of a Minecraft file or world, as its reader placed them. */
export interface Build extends Omit<ImportedModel, 'materials' | 'unknownBlocks'> {
  blocks: BlockSet;
}

/** Takes the steps that follow every Minecraft reader. */
export async function finishBuild({ blocks, ...build }: Build): Promise<ImportedModel> {
  const { voxels, warnings } = build;
  joinNeighbours(voxels, blocks);
  markSidewaysDoors(voxels, blocks);
  const unknownBlocks = [...blocks.unknownBlocks].sort();
  if (unknownBlocks.length > 0)
    warnings.push(`unknown blocks are drawn with a guessed look: ${unknownBlocks.join(', ')}`);
  return { ...build, materials: blocks.materials, unknownBlocks };
}
