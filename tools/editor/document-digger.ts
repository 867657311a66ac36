import type { Box, Start, VoxelList } from 'voxleaf';
import { Digger } from '../ui/digger.js';
import type { LevelDocument } from './model/document.js';
import { attempt } from './panels/controls.js';
import { boxesOfList, fillBoxes } from './model/voxel-edits.js';

/** Digs in a document. Its edits go into the level file, and into the one history that all edits share. */
export class DocumentDigger extends Digger {
  constructor(
    private readonly document: LevelDocument,
    start: Start,
  ) {
    const fill = async (boxes: Box[], material: number): Promise<VoxelList> => {
      const file = fillBoxes(document.file, boxes, document.model.materials, material);
      document.commit(material ? 'Place voxels' : 'Break voxels', { ...document.state, file });
      return new Int32Array();
    };
    super({
      content: { start },
      get materials() {
        return document.model.materials;
      },
      peekVoxel: (x, y, z) => document.model.voxels.get(x, y, z),
      fillBox: (box, material) => fill([box], material),
      setVoxels: (list) => fill(boxesOfList(list), list[3]),
    });
  }

  override async undo(): Promise<void> {
    attempt(() => this.document.undo());
  }

  override async redo(): Promise<void> {
    attempt(() => this.document.redo());
  }
}
