import type { LevelState } from '../level-state.js';
import type { Editor, EditorHooks } from './editor.js';
import type { Saves } from './find-saves.js';

/** Starts the `Editor` when it is first needed, so that a game with no edits never fetches its code. */
export class LazyEditor {
  /** Once it has started. */
  editor?: Editor;
  private readonly create: () => Promise<Editor>;
  private starting?: Promise<Editor>;

  constructor(state: LevelState, saves: Saves | undefined, hooks: EditorHooks) {
    this.create = async () => {
      const { Editor } = await import('./editor.js');
      return (this.editor = new Editor(state, saves, hooks));
    };
    const saved = saves?.slot?.saved;
    const hasWorkLeft = saved && saved.walls.length + saved.loose.length + saved.unlit.length > 0;
    if (hasWorkLeft) this.start().catch((error: unknown) => hooks.onError(error));
  }

  /** Those who wait on it go on in the order that they asked. */
  start(): Promise<Editor> {
    return (this.starting ??= this.create().catch((error: unknown) => {
      this.starting = undefined;
      throw error;
    }));
  }

  /** The same, without starting it. */
  ifStarted(): Promise<Editor> | undefined {
    return this.starting;
  }
}
