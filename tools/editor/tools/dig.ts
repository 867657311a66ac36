import { voxelBox } from 'voxleaf';
import { el } from '../../ui/dom.js';
import type { Editor } from '../editor.js';
import { choice, labelled, numberInput, setChoices, swatch } from '../panels/controls.js';
import type { Tool } from './tool.js';

const LARGEST_BRUSH = 32;
const KEPT = 'The change is kept in the level file; the voxel file stays as it is.';

function brushSize({ digger, watches }: Editor): HTMLElement {
  const size = Object.assign(numberInput(), { min: '1', max: `${LARGEST_BRUSH}` });
  size.addEventListener('change', () => {
    size.valueAsNumber = digger.size = Math.min(LARGEST_BRUSH, Math.max(1, Math.round(size.valueAsNumber || 1)));
  });
  watches.add(
    () => [digger.size],
    (value) => (size.valueAsNumber = value),
  );
  return labelled('Size', size);
}

function materialChoice({ digger, document, watches }: Editor): HTMLElement {
  const [list, sample] = [choice({}), el('span')];
  list.addEventListener('change', () => (digger.material = Number(list.value)));
  watches.add(
    () => [document.source.materials],
    // The shapes of one block share a name, so the id tells them apart.
    (materials) =>
      setChoices(list, Object.fromEntries(materials.map(({ name }, id) => [`${name} (${id})`, `${id}`]).slice(1))),
  );
  watches.add(
    () => [digger.material, document.model.materials],
    (id, materials) => {
      digger.material = Math.min(id, materials.length - 1);
      list.value = `${digger.material}`;
      sample.replaceChildren(swatch(materials[digger.material].color));
    },
  );
  return labelled('Material', sample, list);
}

export const breakTool = (editor: Editor): Tool => ({
  label: 'Break',
  key: 'k',
  icon: 'M3 3h10v10H3zM6 6l4 4M10 6l-4 4',
  options: el('div', '', brushSize(editor)),
  hint: () => `Click voxels to break them. ${KEPT}`,
  hover: ({ hit }) => hit && { box: editor.digger.cubeAt(hit, 'behind') },
  click: ({ hit }) => hit && editor.digger.break(hit),
});

export const buildTool = (editor: Editor): Tool => ({
  label: 'Place',
  key: 'u',
  icon: 'M3 3h10v10H3zM8 5.5v5M5.5 8h5',
  options: el('div', '', materialChoice(editor), brushSize(editor)),
  hint: () => `Click a face to place voxels on it. ${KEPT}`,
  hover: ({ hit }) => hit && { box: editor.digger.cubeAt(hit, 'front') },
  click: ({ hit }) => hit && editor.digger.place(hit),
});

export const pickMaterialTool = ({ document, digger }: Editor): Tool => ({
  label: 'Pick material',
  key: 'i',
  icon: 'M9 4l3 3M10.5 5.5l2-2.5 1 1-2.5 2M10 6l-6 6-1.5 1.5L4 12',
  hint: () => 'Click a voxel to place its material, or to make that material see-through or glowing.',
  hover: ({ hit }) => hit && { box: voxelBox(...hit.voxel) },
  click({ hit }) {
    if (!hit) return;
    digger.material = hit.material;
    document.select({ kind: 'material', name: document.model.materials[hit.material].name });
  },
});
