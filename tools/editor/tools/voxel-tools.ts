import { effect } from '@preact/signals-core';
import { voxelBox } from 'voxleaf';
import { el } from '../../ui/dom.js';
import type { Workspace } from '../workspace.js';
import { choice, labelled, numberInput, setChoices, swatch } from '../panels/controls.js';
import type { Tool } from './tool.js';

const LARGEST_BRUSH = 32;
const KEPT = 'The change is kept in the level file; the voxel file stays as it is.';

function brushSize({ digger }: Workspace): HTMLElement {
  const size = Object.assign(numberInput(), { min: '1', max: `${LARGEST_BRUSH}` });
  size.addEventListener('change', () => {
    size.valueAsNumber = digger.size = Math.min(LARGEST_BRUSH, Math.max(1, Math.round(size.valueAsNumber || 1)));
  });
  effect(() => void (size.valueAsNumber = digger.size));
  return labelled('Size', size);
}

function materialChoice({ digger, document }: Workspace): HTMLElement {
  const [list, sample] = [choice({}), el('span')];
  list.addEventListener('change', () => (digger.material = Number(list.value)));
  // The shapes of one block share a name, so the id tells them apart.
  effect(() =>
    setChoices(
      list,
      Object.fromEntries(document.source.materials.map(({ name }, id) => [`${name} (${id})`, `${id}`]).slice(1)),
    ),
  );
  effect(() => {
    const { materials } = document.model;
    digger.material = Math.min(digger.material, materials.length - 1);
    list.value = `${digger.material}`;
    sample.replaceChildren(swatch(materials[digger.material].color));
  });
  return labelled('Material', sample, list);
}

export const breakTool = (workspace: Workspace): Tool => ({
  label: 'Break',
  key: 'k',
  icon: 'M3 3h10v10H3zM6 6l4 4M10 6l-4 4',
  options: el('div', '', brushSize(workspace)),
  hint: () => `Click voxels to break them. ${KEPT}`,
  repeats: true,
  plan: ({ hit }) => hit && { box: workspace.digger.cubeAt(hit, 'behind'), run: () => workspace.digger.break(hit) },
});

export const buildTool = (workspace: Workspace): Tool => ({
  label: 'Place',
  key: 'u',
  icon: 'M3 3h10v10H3zM8 5.5v5M5.5 8h5',
  options: el('div', '', materialChoice(workspace), brushSize(workspace)),
  hint: () => `Click a face to place voxels on it. ${KEPT}`,
  repeats: true,
  plan: ({ hit }) => hit && { box: workspace.digger.cubeAt(hit, 'front'), run: () => workspace.digger.place(hit) },
});

export const pickMaterialTool = ({ document, digger }: Workspace): Tool => ({
  label: 'Pick material',
  key: 'i',
  icon: 'M9 4l3 3M10.5 5.5l2-2.5 1 1-2.5 2M10 6l-6 6-1.5 1.5L4 12',
  hint: () => 'Click a voxel to place its material, or to make that material see-through or glowing.',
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
