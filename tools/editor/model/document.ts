import { batch } from '@preact/signals-core';
import { type Box, Emitter, type LevelDesign, VoxleafError, unionBox } from 'voxleaf';
import {
  type LevelFile,
  type VoxelModel,
  applyLevelFile,
  checkBounds,
  designOf,
  formatLevelFile,
  parseLevelFile,
} from 'voxleaf/bake';
import { observe } from '../observe.js';
import { NOTHING, type Selection, type State, fieldsOf, isLeaf, itemsOf, sameSelection, withFields } from './items.js';
import { refuseOverlap } from './leaf-edits.js';

interface Step {
  label: string;
  before: State;
  after: State;
}

/** The parts of a level file that its voxels depend on. */
const VOXEL_KEYS = ['materials', 'textures', 'edits'] as const;

/**
 * A level file and its voxels, with a selection and an undo history. It refuses any change that a bake would refuse.
 * Its fields are signals, and it emits `change` when the file or the voxels have changed.
 */
export class LevelDocument extends Emitter<{ change: undefined }> {
  state: State;
  /** The model as the voxel file has it. */
  source: VoxelModel;
  /** The model with the file's edits and material overrides. */
  model!: VoxelModel;
  design!: LevelDesign;
  /** The box around the source's voxels and everything that was built. */
  bounds!: Box;
  undoLabel: string | undefined;
  redoLabel: string | undefined;
  /** Resolves once what has been typed has been checked, and either applied or refused. */
  typed: Promise<unknown> = Promise.resolve();
  private sourceBounds: Box;
  private readonly done: Step[] = [];
  private readonly undone: Step[] = [];

  constructor(source: VoxelModel, file: LevelFile) {
    super();
    this.source = source;
    this.sourceBounds = source.voxels.measure().bounds;
    this.state = { file, selection: NOTHING };
    this.enter(this.state);
    observe(this, 'state', 'source', 'model', 'design', 'bounds', 'undoLabel', 'redoLabel', 'file', 'selection');
  }

  get file(): LevelFile {
    return this.state.file;
  }

  get selection(): Selection {
    return this.state.selection;
  }

  select(selection: Selection): void {
    if (!sameSelection(selection, this.selection)) this.state = { file: this.file, selection };
  }

  /** Makes one step that can be undone, or throws and changes nothing. */
  commit(label: string, after: State): void {
    if (after.file !== this.file) this.change(() => this.record(label, after));
  }

  /** Sets fields of the selection to what the user typed, after the same checks that a level file gets. */
  type(label: string, change: (fields: Record<string, unknown>) => Record<string, unknown>): Promise<void> {
    const { selection } = this;
    const made = this.typed.then(async () => {
      // Typing into an automatic leaf authors it, and the next field belongs to that same leaf.
      const target = selection.kind === 'automatic' && isLeaf(this.selection) ? this.selection : selection;
      const changes = change(fieldsOf({ file: this.file, selection: target }));
      const checked = await checkAlone(withFields({ file: this.file, selection: target }, changes));
      const state = { file: this.file, selection: target };
      const fields = { ...changes, ...checked };
      if (JSON.stringify({ ...fieldsOf(state), ...fields }) === JSON.stringify(fieldsOf(state))) return;
      const after = withFields(state, fields);
      refuseOverlap(after);
      this.commit(label, sameSelection(target, this.selection) ? after : { ...after, selection: this.selection });
    });
    this.typed = made.catch(() => {});
    return made;
  }

  undo(): void {
    this.travel(this.done, this.undone, 'before');
  }

  redo(): void {
    this.travel(this.undone, this.done, 'after');
  }

  /** Takes a newly saved voxel file and keeps everything that was authored, or throws and changes nothing. */
  replaceSource(source: VoxelModel, file = this.file): void {
    applyLevelFile(source, file);
    this.change(() => {
      this.source = source;
      this.sourceBounds = source.voxels.measure().bounds;
      if (file === this.file) this.enter(this.state, true);
      else this.record('Load from disk', { file, selection: NOTHING }, true);
    });
  }

  private record(label: string, after: State, isNewSource = false): void {
    const before = this.state;
    this.enter(after, isNewSource);
    this.done.push({ label, before, after });
    this.undone.length = 0;
  }

  private travel(from: Step[], to: Step[], side: 'before' | 'after'): void {
    if (from.length === 0) return;
    this.change(() => {
      this.enter(from.at(-1)![side]);
      to.push(from.pop()!);
    });
  }

  private enter(state: State, isNewSource = false): void {
    const { file } = state;
    const design = designOf(file);
    const built = (file.edits ?? []).filter(({ material }) => material !== 'air');
    const bounds = built.reduce<Box>(unionBox, this.sourceBounds);
    checkBounds([...design.leaves, ...design.doors].reduce<Box>(unionBox, bounds), 'The level then ');
    if (isNewSource || !this.model || VOXEL_KEYS.some((key) => file[key] !== this.file[key])) {
      const { voxels, materials, textures, edits } = file;
      this.model = applyLevelFile(this.source, { voxels, materials, textures, edits });
    }
    Object.assign(this, { state, design, bounds });
  }

  /** Effects run only after the whole change has been made and its listeners have been told. */
  private change(make: () => void): void {
    batch(() => {
      make();
      [this.undoLabel, this.redoLabel] = [this.done.at(-1)?.label, this.undone.at(-1)?.label];
      this.emit('change', undefined);
    });
  }
}

/** Checks and normalises the selected thing, by parsing a level file that holds nothing else. */
async function checkAlone({ file, selection }: State): Promise<Record<string, unknown>> {
  const { voxels, textures, materials, start, fog, sky } = file;
  const listed = 'index' in selection && { [selection.kind]: [itemsOf(file, selection.kind)[selection.index]] };
  const text = formatLevelFile({ voxels, textures, materials, start, fog, sky, ...listed });
  const alone = await parseLevelFile(new TextEncoder().encode(text), '').catch((error: Error) => {
    throw new VoxleafError('input', error.message.replace(/^: (\w+\[.*?\](\.|: ))?/, ''));
  });
  return fieldsOf({ file: alone, selection: 'index' in selection ? { ...selection, index: 0 } : selection });
}
