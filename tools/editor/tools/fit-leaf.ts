import { VoxleafError, voxelBox } from 'voxleaf';
import type { Workspace } from '../workspace.js';
import { RoomFinder } from '../model/fit-room.js';
import { itemsOf } from '../model/items.js';
import { drawLeaf, leafInTheWay } from '../model/leaf-edits.js';
import type { VoxelHit } from '../model/pick.js';
import type { Preview, Tool } from './tool.js';

export function fitLeafTool(workspace: Workspace): Tool {
  const { document } = workspace;

  function roomAt({ cell, material, voxel }: VoxelHit): Preview {
    const { file, model, bounds } = document;
    const box = voxelBox(...cell);
    const owner = leafInTheWay(file, box);
    if (owner) return { box, refusal: `This is already in "${owner}".` };
    if (cell === voxel && !model.materials[material].shape)
      return { box, refusal: 'This is inside a wall. Click the floor of a room.' };
    return { box: new RoomFinder(model, bounds, itemsOf(file, 'leaves')).room(cell), isMeasured: true };
  }

  return {
    label: 'Fit to room',
    key: 'f',
    icon: 'M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4M7 7h2v2H7z',
    hint: () => 'Click the floor of a room, and a leaf is fitted to its walls.',
    hover: ({ hit }) => hit && roomAt(hit),
    click({ hit }) {
      if (!hit) return;
      const { box, refusal } = roomAt(hit);
      if (refusal) throw new VoxleafError('input', refusal);
      document.commit('Fit leaf', drawLeaf(document.file, box));
    },
  };
}
