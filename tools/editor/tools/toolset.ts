import type { Editor } from '../editor.js';
import { breakTool, buildTool, pickMaterialTool } from './dig.js';
import { drawLeafTool } from './draw-leaf.js';
import { fitLeafTool } from './fit-leaf.js';
import { mergeLeavesTool } from './merge-leaves.js';
import { placeDoorTool } from './place-door.js';
import { placeEntityTool } from './place-entity.js';
import { placeLightTool } from './place-light.js';
import { placePropTool } from './place-prop.js';
import { placeStartTool } from './place-start.js';
import { selectTool } from './select.js';
import { splitLeafTool } from './split-leaf.js';
import type { Tool } from './tool.js';
import { whyVisibleTool } from './why-visible.js';

/** The tools under their headings. The first is in hand when no other is. */
export const createTools = (editor: Editor): Record<string, Tool[]> => ({
  Look: [selectTool(editor), whyVisibleTool(editor)],
  Leaves: [fitLeafTool(editor), drawLeafTool(editor), splitLeafTool(editor), mergeLeavesTool(editor)],
  Furnish: [
    placePropTool(editor),
    placeLightTool(editor),
    placeDoorTool(editor),
    placeEntityTool(editor),
    placeStartTool(editor),
  ],
  Voxels: [breakTool(editor), buildTool(editor), pickMaterialTool(editor)],
});
