import { MathUtils } from 'three';
import type { Vec3 } from 'voxleaf';
import type { Workspace } from '../workspace.js';
import { withFields } from '../model/items.js';
import { type VoxelHit, standingPlace } from '../model/pick.js';
import { bodyBox } from '../view/things.js';
import { snap } from './drags.js';
import { spotOf } from './place-prop.js';
import type { Tool } from './tool.js';

export function placeStartTool(workspace: Workspace, putDown: () => void): Tool {
  const { document } = workspace;

  function feetAt(hit: VoxelHit): Vec3 {
    const feet = standingPlace(workspace.level, hit.cell[1] + 1, hit.cell, workspace.start.height);
    return spotOf(feet ? { ...hit, point: feet } : hit);
  }

  return {
    label: 'Start',
    key: 't',
    icon: 'M4 14V2M4 3h9l-2 2.5L13 8H4',
    hint: () => 'Click where the player starts. They face the way that you look.',
    hover: ({ hit }) => hit && { box: bodyBox(feetAt(hit), workspace.start.height) },
    click({ hit }) {
      if (!hit) return;
      const yaw = snap(MathUtils.radToDeg(workspace.cameras.yaw), 15);
      document.commit(
        'Place start',
        withFields({ file: document.file, selection: { kind: 'start' } }, { position: feetAt(hit), yaw }),
      );
      putDown();
    },
  };
}
