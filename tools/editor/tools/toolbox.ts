import type { VoxelHit } from '../model/pick.js';
import { observe } from '../observe.js';
import type { Workspace } from '../workspace.js';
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
import type { Preview, Tool } from './tool.js';
import { whyVisibleTool } from './why-visible.js';

/** The tools, the one that is active, and what it is pointing at. */
export class Toolbox {
  /** The tools under their headings. */
  readonly groups: Record<string, Tool[]>;
  tool: Tool;
  pointed: VoxelHit | undefined;
  preview: Preview | undefined;
  isDragging = false;

  constructor(workspace: Workspace) {
    const create = (...makers: ((workspace: Workspace, putDown: () => void) => Tool)[]): Tool[] =>
      makers.map((make) => make(workspace, () => this.putDown()));
    this.groups = {
      Look: create(selectTool, whyVisibleTool),
      Leaves: create(fitLeafTool, drawLeafTool, splitLeafTool, mergeLeavesTool),
      Furnish: create(placePropTool, placeLightTool, placeDoorTool, placeEntityTool, placeStartTool),
      Voxels: create(breakTool, buildTool, pickMaterialTool),
    };
    this.tool = this.groups.Look[0];
    observe(this, 'tool', 'pointed', 'preview', 'isDragging');
  }

  async take(tool: Tool): Promise<void> {
    this.tool.cancel?.();
    this.tool = tool;
    await tool.begin?.();
  }

  /** Goes back to the Select tool, and returns whether another tool was active. */
  putDown(): boolean {
    const { tool } = this;
    void this.take(this.groups.Look[0]);
    return tool !== this.tool;
  }
}
