import { observe } from '../signals.js';
import type { Workspace } from '../workspace.js';
import { doorTool, entityTool, lightTool, propTool, startTool } from './furnish-tools.js';
import { drawLeafTool, fitLeafTool, mergeLeavesTool, splitLeafTool } from './leaf-tools.js';
import { selectAreaTool, selectTool, whyVisibleTool } from './look-tools.js';
import { doorwayTool, pasteTool, roomTool, stairsTool, windowTool } from './room-tools.js';
import type { Tool } from './tool.js';
import { carveTool, fillTool, paintTool, pickMaterialTool } from './voxel-tools.js';

/** The tools, and the one that is active. */
export class Toolbox {
  /** The tools under their headings. */
  readonly groups: Record<string, Tool[]>;
  /** The Paste button chooses this one. */
  readonly paste: Tool;
  tool: Tool;

  constructor(workspace: Workspace) {
    const create = (...makers: ((workspace: Workspace, finish: () => void) => Tool)[]): Tool[] =>
      makers.map((make) => make(workspace, () => this.reset()));
    this.groups = {
      Look: create(selectTool, selectAreaTool, whyVisibleTool),
      Build: create(roomTool, doorwayTool, windowTool, stairsTool),
      Furnish: create(propTool, lightTool, doorTool, entityTool, startTool),
      Voxels: create(fillTool, carveTool, paintTool, pickMaterialTool),
      Leaves: create(fitLeafTool, drawLeafTool, splitLeafTool, mergeLeavesTool),
    };
    [this.paste] = create(pasteTool);
    this.tool = this.groups.Look[0];
    observe(this, 'tool');
  }

  async activate(tool: Tool): Promise<void> {
    this.tool.cancel?.();
    this.tool = tool;
    await tool.begin?.();
  }

  /** Goes back to the Select tool, and returns whether another tool was active. */
  reset(): boolean {
    const { tool } = this;
    void this.activate(this.groups.Look[0]);
    return tool !== this.tool;
  }
}
