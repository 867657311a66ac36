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
import { NOTHING, type Selection, type State, fieldsOf, isLeaf, itemsOf, sameSelection, withFields } from './items.js';
import { refuseOverlap } from './leaf-edits.js';

interface Step {
  label: string;
  before: State;
  after: State;
}

export interface DocumentEvents {
  /** The file or the voxels have changed. `select` follows. */
  change: undefined;
  select: undefined;
}

/** The parts of a level file that its voxels depend on. */
const VOXEL_KEYS = ['materials', 'textures', 'edits'] as const;

/** A level file over its voxels, with a selection and a history. A change that a bake would refuse is never made. */
export class LevelDocument extends Emitter<DocumentEvents> {
  state: State;
  /** As the voxel file has it. */
  source: VoxelModel;
  /** With the file's edits and material overrides. */
  model!: VoxelModel;
  design!: LevelDesign;
  /** Around the voxels of the source, and all that was built. */
  bounds!: Box;
  /** Resolves once what has been typed is checked, and made or refused. */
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
  }

  get file(): LevelFile {
    return this.state.file;
  }

  get selection(): Selection {
    return this.state.selection;
  }

  get undoLabel(): string | undefined {
    return this.done.at(-1)?.label;
  }

  get redoLabel(): string | undefined {
    return this.undone.at(-1)?.label;
  }

  select(selection: Selection): void {
    if (sameSelection(selection, this.selection)) return;
    this.state = { file: this.file, selection };
    this.emit('select', undefined);
  }

  /** Makes one step that can be undone, or throws and changes nothing. */
  commit(label: string, after: State): void {
    const before = this.state;
    if (after.file === before.file) return;
    this.enter(after);
    this.done.push({ label, before, after });
    this.undone.length = 0;
    this.announce();
  }

  /** Sets fields of the selection to what a person typed, checked as a typed level file is. */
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

  /** Takes the voxel file as it was saved again, and keeps all that was authored. Or throws, and changes nothing. */
  replaceSource(source: VoxelModel, file = this.file): void {
    applyLevelFile(source, file);
    this.source = source;
    this.sourceBounds = source.voxels.measure().bounds;
    const before = this.state;
    this.enter(file === before.file ? before : { file, selection: NOTHING }, true);
    if (file !== before.file) {
      this.done.push({ label: 'Load from disk', before, after: this.state });
      this.undone.length = 0;
    }
    this.announce();
  }

  private travel(from: Step[], to: Step[], side: 'before' | 'after'): void {
    const step = from.at(-1);
    if (!step) return;
    this.enter(step[side]);
    to.push(...from.splice(-1));
    this.announce();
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

  private announce(): void {
    this.emit('change', undefined);
    this.emit('select', undefined);
  }
}

/** The selected thing as the reader of level files gives it back, in a file that holds nothing else. */
async function checkAlone({ file, selection }: State): Promise<Record<string, unknown>> {
  const { voxels, textures, materials, start, fog, sky } = file;
  const listed = 'index' in selection && { [selection.kind]: [itemsOf(file, selection.kind)[selection.index]] };
  const text = formatLevelFile({ voxels, textures, materials, start, fog, sky, ...listed });
  const alone = await parseLevelFile(new TextEncoder().encode(text), '').catch((error: Error) => {
    throw new VoxleafError('input', error.message.replace(/^: (\w+\[.*?\](\.|: ))?/, ''));
  });
  return fieldsOf({ file: alone, selection: 'index' in selection ? { ...selection, index: 0 } : selection });
}
