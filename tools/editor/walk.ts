import { effect } from '@preact/signals-core';
import { type LevelFile, designOf, voxelsBetween } from 'voxleaf/bake';
import { SkyDome, VoxelWorld } from 'voxleaf/three';
import { showError } from '../ui/notices.js';
import type { Task } from '../ui/progress.js';
import type { Display } from '../ui/display.js';
import { WalkMode } from '../ui/walk-mode.js';
import type { Project } from './project/project.js';
import { EntityMarkers } from './view/entity-markers.js';
import type { Workspace } from './workspace.js';

const onlyEditsDiffer = (a: LevelFile, b: LevelFile): boolean =>
  (Object.keys({ ...a, ...b }) as (keyof LevelFile)[]).every((key) => key === 'edits' || a[key] === b[key]);

/** Shows a full bake of the level as a player would see it. What the player digs goes into the document. */
export class WalkSession {
  readonly mode: WalkMode;
  readonly markers: EntityMarkers;
  private readonly sky: SkyDome | undefined;
  private readonly stopFollowing: () => void;

  /** `onStale` is called when the document changes in a way that needs a new bake. */
  static async load(
    project: Project,
    workspace: Workspace,
    display: Display,
    task: Task,
    onStale: () => void,
  ): Promise<WalkSession> {
    const { document, folder } = project;
    const { signal, report } = task;
    for (;;) {
      await document.typing.idle;
      const { file, source } = document;
      const pack = await project.pack(task);
      report('Loading rooms');
      const world = await VoxelWorld.load(pack, {
        ...folder.assets,
        now: display.now,
        signal,
        start: false,
        edits: false,
      });
      if (document.file === file && document.source === source)
        return new WalkSession(workspace, world, display, project.name, onStale);
      await world.dispose();
    }
  }

  private constructor(
    private readonly workspace: Workspace,
    readonly world: VoxelWorld,
    display: Display,
    name: string,
    onStale: () => void,
  ) {
    display.scene.fog = null;
    world.on('error', showError);
    display.scene.add(world, (this.markers = new EntityMarkers(world)));
    if (!world.furnishings.sky) display.scene.add((this.sky = new SkyDome(designOf({ sky: {} }).sky!)));
    this.mode = new WalkMode(display, world, name);
    this.mode.interaction.digger = workspace.digger;
    this.mode.walker.teleport(workspace.placeToStand());
    this.mode.walker.yaw = workspace.cameras.yaw;
    this.stopFollowing = this.followDocument(onStale);
  }

  dispose(): void {
    const { position, yaw, pitch } = this.mode.walker;
    this.stopFollowing();
    this.mode.dispose();
    this.markers.removeFromParent().dispose();
    this.sky?.removeFromParent().dispose();
    void this.world.dispose();
    this.workspace.standAt(position, yaw, pitch);
  }

  /** Passes voxel edits, and the undoing of them, on to the running level. */
  private followDocument(onStale: () => void): () => void {
    const { document } = this.workspace;
    const { file, source } = document;
    let { model } = document;
    return effect(() => {
      const canEdit = document.source === source && onlyEditsDiffer(file, document.file);
      const voxels = canEdit && voxelsBetween(model, document.model);
      model = document.model;
      if (!voxels) onStale();
      else if (voxels.length > 0) this.world.level.setVoxels(voxels).catch(showError);
    });
  }
}
