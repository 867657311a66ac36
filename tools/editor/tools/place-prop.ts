import { effect } from '@preact/signals-core';
import { type Vec3, VoxleafError } from 'voxleaf';
import { button, el } from '../../ui/dom.js';
import { pickFiles } from '../../ui/files.js';
import type { Workspace } from '../workspace.js';
import { add, itemsOf, tidy } from '../model/items.js';
import type { VoxelHit } from '../model/pick.js';
import { choice, labelled, setChoices } from '../panels/controls.js';
import { snap } from './drags.js';
import type { Tool } from './tool.js';

/** glTF is in metres, and a body is about this many. */
const BODY_METRES = 1.75;

/** Snaps the point of a hit to the fine grid, but keeps its height. */
export const spotOf = ({ point: [x, y, z] }: VoxelHit): Vec3 => [snap(x), tidy(y), snap(z)];

export function placePropTool(workspace: Workspace): Tool {
  const { document, models } = workspace;
  const model = choice({});
  const chooser = labelled('Model', model);
  const adder = button('Add a model…', () => pickFiles((files) => models.add(files)));
  model.addEventListener('change', () => (models.chosen = model.value));
  effect(() => {
    setChoices(model, Object.fromEntries(models.paths.map((path) => [path, path])));
    model.value = models.chosen ?? '';
    chooser.hidden = models.paths.length === 0;
  });

  /** A new prop takes the scale of the last prop with the same model, or else is life size. */
  const scaleOf = (path: string): number | Vec3 => {
    const sibling = itemsOf(document.file, 'props').findLast((prop) => prop.model === path);
    if (sibling) return sibling.scale ?? 1;
    return /\.vox$/i.test(path) ? 1 : Number((workspace.start.height / BODY_METRES).toPrecision(2));
  };

  return {
    label: 'Prop',
    key: 'm',
    icon: 'M4 2v12M4 9h8v5M4 4h1M4 7h1',
    options: el('div', '', chooser, adder),
    begin: () => models.list(),
    hint: () =>
      models.chosen
        ? 'Click to place the model. R turns it.'
        : 'There are no models beside this level yet. Add a .glb, .gltf or .vox file, or drop one on the page.',
    hover({ hit }) {
      if (!hit || !models.chosen) return undefined;
      const scale = scaleOf(models.chosen);
      const sizes: Vec3 = typeof scale === 'number' ? [scale, scale, scale] : scale;
      return {
        box: models.boxOf({ model: models.chosen, position: spotOf(hit), rotation: [0, 0, 0], scale: sizes }),
      };
    },
    click({ hit }) {
      if (!models.chosen) throw new VoxleafError('input', 'Add a model first: a .glb, .gltf or .vox file.');
      if (!hit) return;
      const scale = scaleOf(models.chosen);
      document.commit(
        'Place prop',
        add(document.file, 'props', { model: models.chosen, position: spotOf(hit), ...(scale !== 1 && { scale }) }),
      );
    },
  };
}
