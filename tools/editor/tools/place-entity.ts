import { type Vec3, vec3 } from 'voxleaf';
import type { Workspace } from '../workspace.js';
import { add, itemsOf } from '../model/items.js';
import type { VoxelHit } from '../model/pick.js';
import { entityBox } from '../view/things.js';
import { snap } from './drags.js';
import type { Tool } from './tool.js';

export function placeEntityTool(workspace: Workspace): Tool {
  const { document } = workspace;

  function placeAt({ point, normal }: VoxelHit): { position: Vec3; size: Vec3 } {
    const edge = Math.max(1, Math.round(workspace.start.height / 2));
    return { position: vec3((axis) => snap(point[axis] + (normal[axis] * edge) / 2)), size: [edge, edge, edge] };
  }

  return {
    label: 'Entity',
    key: 'n',
    icon: 'M8 1.5l2 4.5 4.5.5-3.4 3.2 1 4.8L8 12l-4.1 2.5 1-4.8L1.5 6.5 6 6z',
    hint: () => "Click to place something of your game's own, such as a spawn point. It wakes while it can be seen.",
    hover: ({ hit }) => hit && { box: entityBox(placeAt(hit).position, placeAt(hit).size) },
    click({ hit }) {
      const type = itemsOf(document.file, 'entities').at(-1)?.type ?? 'marker';
      if (hit) document.commit('Place entity', add(document.file, 'entities', { type, ...placeAt(hit) }));
    },
  };
}
