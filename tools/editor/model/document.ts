import { batch } from '@preact/signals-core';
import { type Box, type LevelDesign, VoxleafError, growBox, isEmptyBox, unionBox } from 'voxleaf';
import {
  type LevelFile,
  type VoxelModel,
  applyLevelFile,
  checkBounds,
  designOf,
  formatLevelFile,
  parseLevelFile,
} from 'voxleaf/bake';
import { JobQueue } from '../job-queue.js';
import { observe } from '../signals.js';
import { changeFields } from './contents.js';
import {
  type Fields,
  NOTHING,
  type Selection,
  type State,
  fieldsOf,
  isLeaf,
  sameSelection,
  withFields,
} from './items.js';
import { keepCornersInOrder, overlapIn } from './leaf-edits.js';

interface Step {
  label: string;
  before: State;
  after: State;
}

/** The parts of a level file that its voxels depend on. */
const VOXEL_KEYS = ['materials', 'textures', 'ground', 'rooms', 'openings', 'stairs', 'edits'] as const;

/**
 * A level file and its voxels, with a selection and an undo history. It refuses any change that a bake would refuse.
 * Its fields are signals.
 */
export class LevelDocument {
  state: State;
  /** The model as the voxel file has it. */
  source: VoxelModel;
  /** The model with the file's edits and material overrides, and a warning for each that names an unknown material. */
  model!: VoxelModel & { design: LevelDesign; warnings: string[] };
  /** The file with its defaults filled in. */
  design!: LevelDesign;
  /** The box around the source's voxels and everything that was built. */
  bounds!: Box;
  done: readonly Step[] = [];
  undone: readonly Step[] = [];
  /** Typed values are checked asynchronously. Wait for this queue before reading a file that must include them. */
  readonly typing = new JobQueue();
  private sourceBounds: Box;

  constructor(source: VoxelModel, file: LevelFile) {
    this.source = source;
    this.sourceBounds = source.voxels.measure().bounds;
    this.state = { file, selection: NOTHING };
    this.enter(this.state, true);
    observe(this, 'state', 'source', 'model', 'design', 'bounds', 'done', 'undone', 'file', 'selection');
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

  /** Makes one step that can be undone, or throws and changes nothing. A change of selection alone is not a step. */
  commit(label: string, after: State): void {
    if (after.file === this.file) return this.select(after.selection);
    const overlap = overlapIn(after);
    if (overlap) throw new VoxleafError('input', overlap);
    batch(() => this.record(label, after));
  }

  /** Sets fields of the selection to what the user typed, after the same checks that a level file gets. */
  type(label: string, change: (fields: Fields) => Fields): Promise<void> {
    const { selection } = this;
    return this.typing.add(async () => {
      // Typing into an automatic leaf authors it, and the next field belongs to that same leaf.
      const target = selection.kind === 'automatic' && isLeaf(this.selection) ? this.selection : selection;
      const old = fieldsOf({ file: this.file, selection: target });
      const changes = keepCornersInOrder(old, change(old));
      const fields = { ...changes, ...(await checkAlone(withFields({ file: this.file, selection: target }, changes))) };
      if (JSON.stringify({ ...old, ...fields }) === JSON.stringify(old)) return;
      const after = changeFields({ file: this.file, selection: target }, fields);
      this.commit(label, sameSelection(target, this.selection) ? after : { ...after, selection: this.selection });
    });
  }

  undo(): void {
    this.travel('done', 'undone', 'before');
  }

  redo(): void {
    this.travel('undone', 'done', 'after');
  }

  /** Takes a newly saved voxel file and keeps everything that was authored, or throws and changes nothing. */
  replaceSource(source: VoxelModel, file = this.file): void {
    applyLevelFile(source, file);
    batch(() => {
      this.source = source;
      this.sourceBounds = source.voxels.measure().bounds;
      if (file === this.file) this.enter(this.state, true);
      else this.record('Load from disk', { file, selection: NOTHING }, true);
    });
  }

  private record(label: string, after: State, isNewSource = false): void {
    const before = this.state;
    this.enter(after, isNewSource);
    this.done = [...this.done, { label, before, after }];
    this.undone = [];
  }

  private travel(from: 'done' | 'undone', to: 'done' | 'undone', side: 'before' | 'after'): void {
    const step = this[from].at(-1);
    if (!step) return;
    batch(() => {
      this.enter(step[side]);
      this[from] = this[from].slice(0, -1);
      this[to] = [...this[to], step];
    });
  }

  private enter(state: State, isNewSource = false): void {
    const { file } = state;
    const design = designOf(file);
    const built = [
      ...(isEmptyBox(this.sourceBounds) ? [] : [this.sourceBounds]),
      ...(file.ground ? [file.ground] : []),
      ...(file.rooms ?? []).map((room) => growBox(room, 1)),
      ...(file.stairs ?? []),
      ...[...(file.openings ?? []), ...(file.edits ?? [])].filter(({ material = 'air' }) => material !== 'air'),
    ];
    if (built.length === 0) throw new VoxleafError('input', 'The level then has no voxels.');
    const bounds = built.reduce<Box>(unionBox, built[0]);
    checkBounds([...design.leaves, ...design.doors].reduce<Box>(unionBox, bounds), 'The level then ');
    if (isNewSource || VOXEL_KEYS.some((key) => file[key] !== this.file[key])) {
      const parts = Object.fromEntries(VOXEL_KEYS.map((key) => [key, file[key]]));
      this.model = applyLevelFile(this.source, { voxels: file.voxels, ...parts });
    }
    Object.assign(this, { state, design, bounds });
  }
}

/** Checks and normalises the selected item, by parsing a level file that holds nothing else. */
async function checkAlone(state: State): Promise<Fields> {
  const { file, selection } = state;
  const { voxels = 'none', textures, materials, start, fog, sky, ground, budget } = file;
  const listed = 'index' in selection && { [selection.kind]: [fieldsOf(state)] };
  const text = formatLevelFile({ voxels, textures, materials, start, fog, sky, ground, budget, ...listed });
  const alone = await parseLevelFile(new TextEncoder().encode(text), '').catch((error: Error) => {
    throw new VoxleafError('input', error.message.replace(/^: (\w+\[.*?\](\.|: ))?/, ''));
  });
  return fieldsOf({ file: alone, selection: 'index' in selection ? { ...selection, index: 0 } : selection });
}
