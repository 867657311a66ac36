import { type Vec3, vec3, voxelBox } from 'voxleaf';
import type { Workspace } from '../workspace.js';
import { RoomFinder } from '../model/fit-room.js';
import { add, freshName } from '../model/items.js';
import type { VoxelHit } from '../model/pick.js';
import { markerBox } from '../view/things.js';
import { snap } from './drags.js';
import type { Tool } from './tool.js';

/** A new light's height over the floor and its range, in body heights. */
const HANGS_AT = 1.2;
const RANGE = 5;

export function placeLightTool(workspace: Workspace): Tool {
  const { document } = workspace;

  /** Over a floor, a light hangs above head height, but under the ceiling. */
  function positionAt({ point, normal, cell }: VoxelHit): Vec3 {
    const position = vec3((axis) => snap(point[axis] + normal[axis] / 2));
    if (normal[1] <= 0) return position;
    const ceiling = new RoomFinder(document.model, document.bounds).fit(voxelBox(...cell), 1, cell[1]).max[1];
    return [position[0], Math.min(snap(point[1] + HANGS_AT * workspace.start.height), ceiling - 0.5), position[2]];
  }

  return {
    label: 'Light',
    key: 'l',
    icon: 'M6 12c0-2-2.5-3-2.5-6a4.5 4.5 0 019 0c0 3-2.5 4-2.5 6zM6.5 14.5h3',
    hint: () => 'Click a floor or a wall to hang a light there. Walk to see it shine.',
    hover: ({ hit }) => hit && { box: markerBox(positionAt(hit), workspace.start.height) },
    click({ hit }) {
      if (!hit) return;
      const { file } = document;
      const { height } = workspace.start;
      const light = { name: freshName(file, 'lights', 'light'), position: positionAt(hit), color: '#ffd9a0' };
      document.commit(
        'Place light',
        add(file, 'lights', { ...light, range: Math.round(RANGE * height), intensity: Math.round(3 * height ** 2) }),
      );
    },
  };
}
