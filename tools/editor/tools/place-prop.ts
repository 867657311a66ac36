import { type Vec3, VoxleafError } from 'voxleaf';
import { button, el } from '../../ui/dom.js';
import { pickFiles } from '../../ui/files.js';
import type { Editor } from '../editor.js';
import { add, itemsOf, tidy } from '../model/items.js';
import type { VoxelHit } from '../model/pick.js';
import { choice, labelled, setChoices } from '../panels/controls.js';
import { snap } from './drags.js';
import type { Tool } from './tool.js';

/** glTF is in metres, and a body is about this many. */
const BODY_METRES = 1.75;

/** Where a ray hit, on the fine grid along the face. */
export const spotOf = ({ point: [x, y, z] }: VoxelHit): Vec3 => [snap(x), tidy(y), snap(z)];

export function placePropTool(editor: Editor): Tool {
  const { document } = editor;
  const model = choice({});
  const chooser = labelled('Model', model);
  const adder = button('Add a model…', () => pickFiles((files) => editor.addModels(files)));

  editor.watches.add(
    () => [editor.modelPaths],
    (paths) => {
      setChoices(model, Object.fromEntries(paths.map((path) => [path, path])));
      model.value = editor.newestModel ?? (model.value || paths[0]);
      editor.newestModel = undefined;
      chooser.hidden = paths.length === 0;
    },
  );

  /** That of the last prop with this model, or else life size. */
  const scaleOf = (path: string): number | Vec3 => {
    const sibling = itemsOf(document.file, 'props').findLast((prop) => prop.model === path);
    if (sibling) return sibling.scale ?? 1;
    return /\.vox$/i.test(path) ? 1 : Number((editor.start.height / BODY_METRES).toPrecision(2));
  };

  return {
    label: 'Prop',
    key: 'm',
    icon: 'M4 2v12M4 9h8v5M4 4h1M4 7h1',
    options: el('div', '', chooser, adder),
    begin: () => editor.listModels(),
    hint: () =>
      model.value
        ? 'Click to place the model. R turns it.'
        : 'There are no models beside this level yet. Add a .glb, .gltf or .vox file, or drop one on the page.',
    hover({ hit }) {
      if (!hit || !model.value) return undefined;
      const scale = scaleOf(model.value);
      const sizes: Vec3 = typeof scale === 'number' ? [scale, scale, scale] : scale;
      return {
        box: editor.models.boxOf({ model: model.value, position: spotOf(hit), rotation: [0, 0, 0], scale: sizes }),
      };
    },
    click({ hit }) {
      if (!model.value) throw new VoxleafError('input', 'Add a model first: a .glb, .gltf or .vox file.');
      if (!hit) return;
      const scale = scaleOf(model.value);
      document.commit(
        'Place prop',
        add(document.file, 'props', { model: model.value, position: spotOf(hit), ...(scale !== 1 && { scale }) }),
      );
    },
  };
}
