import { SkyDome, VoxelWorld } from 'voxleaf/three';
import { type LevelFile, designOf } from 'voxleaf/bake';
import { showError } from '../ui/notices.js';
import { type Task, withProgress } from '../ui/progress.js';
import { WalkMode } from '../ui/walk-mode.js';
import type { Editor } from './editor.js';
import { voxelsBetween } from './model/voxel-edits.js';

const onlyEditsDiffer = (a: LevelFile, b: LevelFile): boolean =>
  (Object.keys({ ...a, ...b }) as (keyof LevelFile)[]).every((key) => key === 'edits' || a[key] === b[key]);

/** The level as a player has it, from a full bake, in the editor's own view. What is dug goes into the document. */
export class Walk {
  readonly mode: WalkMode;
  private readonly sky: SkyDome | undefined;
  private readonly stopFollowing: () => void;

  static async begin(editor: Editor): Promise<void> {
    editor.putToolDown();
    await withProgress('Baking for a walk', (task) => Walk.load(editor, task));
  }

  private static async load(editor: Editor, task: Task): Promise<void> {
    const { project, stage, document } = editor;
    const { signal, report } = task;
    await document.typed;
    const { file, source } = document;
    const pack = await project.pack(task);
    report('Loading rooms');
    const world = await VoxelWorld.load(pack, {
      ...project.home.assets,
      now: stage.now,
      signal,
      start: false,
      edits: false,
    });
    if (document.file !== file || document.source !== source) {
      await world.dispose();
      return Walk.load(editor, task);
    }
    const walk = (editor.walk = new Walk(editor, world));
    await walk.mode.arrive({ signal }).catch((error: unknown) => {
      walk.end();
      throw error;
    });
  }

  private constructor(
    private readonly editor: Editor,
    readonly world: VoxelWorld,
  ) {
    const { stage, cameras, picture, project } = editor;
    const feet = editor.placeToStand();
    picture.visible = cameras.enabled = false;
    editor.preview = undefined;
    stage.scene.fog = null;
    world.on('error', showError);
    stage.scene.add(world);
    if (!world.furnishings.sky) stage.scene.add((this.sky = new SkyDome(designOf({ voxels: '', sky: {} }).sky!)));
    this.mode = new WalkMode(stage, world, project.name);
    this.mode.interaction.digger = editor.digger;
    this.mode.walker.teleport(feet);
    this.mode.walker.yaw = cameras.yaw;
    this.stopFollowing = this.followDocument();
  }

  frame(seconds: number): void {
    this.mode.frame(seconds);
  }

  end(): void {
    const { editor, mode } = this;
    if (editor.walk !== this) return;
    editor.walk = undefined;
    this.stopFollowing();
    mode.dispose();
    this.sky?.removeFromParent().dispose();
    void this.world.dispose();
    editor.standAt(mode.walker.position, mode.walker.yaw, mode.walker.pitch);
    editor.picture.visible = editor.cameras.enabled = true;
    editor.picture.redraw();
  }

  /** Voxel edits and their undoing go on to the running level. Any other change needs a new bake, and ends the walk. */
  private followDocument(): () => void {
    const { document } = this.editor;
    const { file, source } = document;
    let { model } = document;
    return document.on('change', () => {
      if (document.source !== source || !onlyEditsDiffer(file, document.file)) return this.end();
      this.world.level.setVoxels(voxelsBetween(model, document.model)).catch(showError);
      model = document.model;
    });
  }
}
