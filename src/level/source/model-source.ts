import type { LeafTree } from '../../leaves/leaf-tree.js';
import { packBlock } from '../../pack/block.js';
import { type ChunkLayers, encodeChunk } from '../../pack/chunk-codec.js';
import type { Description } from '../../pack/description.js';
import type { ChunkStore } from '../../voxels/chunk-store.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';
import type { LevelSource } from './level-source.js';

export interface ModelParts extends VoxelModel, Pick<Description, 'bounds' | 'voxelCount' | 'content'> {
  name: string;
  /** The level writes to this store's chunks when it relights. It never writes to those of `voxels`. */
  light: ChunkStore;
  tree: LeafTree;
  attachments: ReadonlyMap<string, Uint8Array>;
}

/** A voxel model in memory. It needs no bake, and has no PVS. */
export class ModelSource implements LevelSource {
  readonly name: string;
  readonly description: Description;
  readonly tree: LeafTree;
  readonly inMemory = new Map<number, ChunkLayers>();
  readonly chunks: LevelSource['chunks'] = {
    keys: () => this.inMemory.keys(),
    hasVoxels: (key) => this.inMemory.get(key)?.voxels !== undefined,
  };
  private readonly attachments: ModelParts['attachments'];

  constructor({ name, voxels, light, tree, attachments, materials, bounds, voxelCount, content }: ModelParts) {
    this.name = name;
    this.tree = tree;
    this.attachments = attachments;
    this.description = {
      // Each model counts as a version of its own, so edits from elsewhere are matched by their materials' names.
      id: Math.random().toString(16).slice(2),
      quality: 'normal',
      inner: tree.inner,
      attachments: [...attachments.keys()],
      materials,
      bounds,
      voxelCount,
      content,
    };
    for (const key of [...voxels.chunks.keys(), ...light.chunks.keys()])
      this.inMemory.set(key, { voxels: voxels.chunks.get(key), light: light.chunks.get(key) });
  }

  async readChunk(key: number): Promise<Uint8Array | undefined> {
    const layers = this.inMemory.get(key);
    return layers && packBlock(encodeChunk(layers));
  }

  async readAttachment(name: string): Promise<Uint8Array> {
    return this.attachments.get(name)!;
  }
}
