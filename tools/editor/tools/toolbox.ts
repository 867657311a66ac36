import { observe } from '../signals.js';
import type { Workspace } from '../workspace.js';
import { doorTool, entityTool, lightTool, propTool, startTool } from './furnish-tools.js';
import { drawLeafTool, fitLeafTool, mergeLeavesTool, splitLeafTool } from './leaf-tools.js';
import { selectTool, whyVisibleTool } from './look-tools.js';
import type { Tool } from './tool.js';
import { breakTool, buildTool, pickMaterialTool } from './voxel-tools.js';

/** The tools, and the one that is active. */
export class Toolbox {
  /** The tools under their headings. */
  readonly groups: Record<string, Tool[]>;
  tool: Tool;

  constructor(workspace: Workspace) {
    const create = (...makers: ((workspace: Workspace, finish: () => void) => Tool)[]): Tool[] =>
      makers.map((make) => make(workspace, () => this.reset()));
    this.groups = {
      Look: create(selectTool, whyVisibleTool),
      Leaves: create(fitLeafTool, drawLeafTool, splitLeafTool, mergeLeavesTool),
      Furnish: create(propTool, lightTool, doorTool, entityTool, startTool),
      Voxels: create(breakTool, buildTool, pickMaterialTool),
    };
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
