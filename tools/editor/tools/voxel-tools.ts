import { effect } from '@preact/signals-core';
import { AIR, type Box, unionBox, vec3, voxelBox } from 'voxleaf';
import { el } from '../../ui/dom.js';
import { crossPlane } from '../model/pick.js';
import { fillBoxes } from '../model/voxel-edits.js';
import { labelled, numberInput } from '../panels/controls.js';
import { materialChoice } from '../panels/material-controls.js';
import type { Workspace } from '../workspace.js';
import type { Plan, Tool } from './tool.js';

const LARGEST_BRUSH = 32;
const DRAG = 'or drag a box that is as deep as the size.';

function brushSize({ digger }: Workspace): HTMLElement {
  const size = Object.assign(numberInput(), { min: '1', max: `${LARGEST_BRUSH}` });
  size.addEventListener('change', () => {
    size.valueAsNumber = digger.size = Math.min(LARGEST_BRUSH, Math.max(1, Math.round(size.valueAsNumber || 1)));
  });
  effect(() => void (size.valueAsNumber = digger.size));
  return labelled('Size', size);
}

function planBox({ document: { state, model }, digger }: Workspace, verb: 'Carve' | 'Fill' | 'Paint', box: Box): Plan {
  const file = fillBoxes(
    state.file,
    [box],
    model.materials,
    verb === 'Carve' ? AIR : digger.material,
    verb === 'Paint',
  );
  return { label: `${verb} voxels`, box, state: { ...state, file } };
}

/** Drags a rectangle on the face that was pressed. */
const dragBox =
  (workspace: Workspace, verb: Parameters<typeof planBox>[1]): Tool['press'] =>
  ({ hit }) => {
    if (!hit) return undefined;
    const across = Math.max(0, hit.normal.findIndex(Boolean));
    const cube = workspace.digger.cubeAt(hit, verb === 'Fill' ? 'front' : 'behind');
    let { point } = hit;
    return ({ ray }) => {
      point = crossPlane(ray, hit.point[across], across) ?? point;
      const span = unionBox(voxelBox(...hit.voxel), voxelBox(...vec3((axis) => Math.floor(point[axis]))));
      const [min, max] = (['min', 'max'] as const).map((end) =>
        vec3((axis) => (axis === across ? cube : span)[end][axis]),
      );
      return planBox(workspace, verb, { min, max });
    };
  };

export const carveTool = (workspace: Workspace): Tool => ({
  label: 'Carve',
  key: 'k',
  icon: 'M3 3h10v10H3zM6 6l4 4M10 6l-4 4',
  options: el('div', '', brushSize(workspace)),
  hint: () => `Click to remove a cube of voxels, ${DRAG}`,
  repeats: true,
  plan: ({ hit }) => hit && { box: workspace.digger.cubeAt(hit, 'behind'), run: () => workspace.digger.break(hit) },
  press: dragBox(workspace, 'Carve'),
});

export const fillTool = (workspace: Workspace): Tool => ({
  label: 'Fill',
  key: 'u',
  icon: 'M3 3h10v10H3zM8 5.5v5M5.5 8h5',
  options: el('div', '', brushSize(workspace), ...materialChoice(workspace)),
  hint: () => `Click a face to put a cube of voxels on it, ${DRAG}`,
  repeats: true,
  plan: ({ hit }) => hit && { box: workspace.digger.cubeAt(hit, 'front'), run: () => workspace.digger.place(hit) },
  press: dragBox(workspace, 'Fill'),
});

export const paintTool = (workspace: Workspace): Tool => ({
  label: 'Paint',
  key: '8',
  icon: 'M2 2h10v4H2zM12 4h2v4H8v2M7 10h2v4H7z',
  options: el('div', '', brushSize(workspace), ...materialChoice(workspace)),
  hint: () => `Click to change the material of opaque voxels, ${DRAG}`,
  plan: ({ hit }) => hit && planBox(workspace, 'Paint', workspace.digger.cubeAt(hit, 'behind')),
  press: dragBox(workspace, 'Paint'),
});

export const pickMaterialTool = ({ document, digger }: Workspace): Tool => ({
  label: 'Pick material',
  key: 'i',
  icon: 'M9 4l3 3M10.5 5.5l2-2.5 1 1-2.5 2M10 6l-6 6-1.5 1.5L4 12',
  hint: () => 'Click a voxel to build with its material, or to make that material see-through or glowing.',
  plan: ({ hit }) =>
    hit && {
      box: voxelBox(...hit.voxel),
      state: {
        file: document.file,
        selection: { kind: 'material', name: document.model.materials[hit.material]?.name },
      },
      run: () => (digger.material = hit.material),
    },
});
