import { Box3, Euler, MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import type { Level } from '../../level/level.js';
import { bodyLight, bodyLightBox } from '../../light/body-light.js';
import type { PlacedProp } from '../../pack/content.js';
import { type Box, growBox, unionBox, vec3 } from '../../voxels/box.js';
import type { Seen } from '../world-part.js';
import { LeafIndex } from './leaf-index.js';
import { LoadedTasks } from './loaded-tasks.js';
import type { ModelFiles } from './model-files.js';
import { type ModelHooks, type PropModel, PropModels } from './prop-models.js';

/** What a generated LOD keeps when the level does not say. */
const DEFAULT_RATIO = 0.25;

/** A prop of the level, and what the runtime knows about it. */
export interface PropState {
  readonly data: PlacedProp;
  /** From its model to the level. Never a mirror: a mirrored prop has mirrored models. */
  readonly matrix: Matrix4;
  readonly centre: Vector3;
  /** Its full model, then its LODs, each from its `distance` on. */
  readonly levels: { distance: number; model: PropModel }[];
  /** The baked bounds, enlarged if the model turns out larger. */
  bounds: Box;
  /** Whether it holds its models. */
  resident: boolean;
  /** Packed voxel light, once known. */
  light: number | undefined;
}

const box3 = new Box3();

/** The level's props. Each holds its models while a leaf that it touches is resident. */
export class Props {
  readonly all: PropState[];
  readonly index: LeafIndex;
  readonly models: PropModels;
  /** Grows whenever a prop may look different. */
  version = 0;
  private readonly alwaysDrawn: number[];
  private readonly residentLeaves = new Set<number>();
  private readonly lighting: LoadedTasks;

  constructor(
    private readonly level: Level,
    files: ModelFiles,
    hooks: Omit<ModelHooks, 'settled'>,
  ) {
    this.models = new PropModels(files, { ...hooks, settled: (model) => this.modelSettled(model) });
    this.all = level.content.props.map((data, prop) => this.stateOf(data, prop));
    this.index = new LeafIndex(
      level.tree,
      this.all.map(({ bounds }) => bounds),
    );
    this.lighting = new LoadedTasks(
      level,
      (prop) => bodyLightBox(this.all[prop].data.bounds),
      (prop) =>
        this.setLight(
          this.all[prop],
          bodyLight(this.all[prop].data.bounds, (box) => level.readLight(box)),
        ),
    );
    this.alwaysDrawn = [...this.all.keys()].filter((prop) => this.all[prop].data.alwaysDrawn);
    for (const prop of this.alwaysDrawn) this.load(prop);
  }

  leafLoaded(leaf: number): void {
    this.residentLeaves.add(leaf);
    for (const prop of this.index.itemsIn(leaf)) this.load(prop);
  }

  leafUnloaded(leaf: number): void {
    const { index, residentLeaves } = this;
    residentLeaves.delete(leaf);
    for (const prop of index.itemsIn(leaf))
      if (!this.all[prop].data.alwaysDrawn && !index.leavesOf(prop).some((other) => residentLeaves.has(other)))
        this.unload(prop);
  }

  lightChanged(box: Box): void {
    for (const prop of this.index.overlapping(growBox(box, 1))) if (this.all[prop].resident) this.lighting.run(prop);
  }

  /** Writes the props to draw for a sight, ascending so that ties in depth fall the same way in every mode. */
  collect(seen: Seen, into: Int32Array): number {
    const inSight = this.index.collect(seen, into);
    let count = 0;
    for (let at = 0; at < inSight; at++) if (!this.all[into[at]].data.alwaysDrawn) into[count++] = into[at];
    into.set(this.alwaysDrawn, count);
    return into.subarray(0, count + this.alwaysDrawn.length).sort().length;
  }

  load(prop: number): void {
    const state = this.all[prop];
    if (state.resident) return;
    state.resident = true;
    for (const { model } of state.levels) this.models.acquire(model);
    this.findLight(prop);
  }

  /** Resolves when each prop that is in sight or resident can be drawn as it will stay, or has failed. */
  async ready(seen: Seen): Promise<void> {
    const props = new Int32Array(this.all.length);
    for (const prop of props.subarray(0, this.collect(seen, props))) this.load(prop);
    this.models.hurry();
    await Promise.all([this.lighting.allDone(), ...this.models.all.map(({ settled }) => settled)]);
  }

  dispose(): void {
    this.lighting.dispose();
    for (const prop of this.all.keys()) this.unload(prop);
    this.models.dispose();
  }

  private unload(prop: number): void {
    const state = this.all[prop];
    if (!state.resident) return;
    state.resident = false;
    state.light = undefined;
    for (const { model } of state.levels) this.models.release(model);
    this.version++;
  }

  private stateOf(data: PlacedProp, prop: number): PropState {
    const { position, rotation, scale, bounds, lods } = data;
    const mirror = scale[0] * scale[1] * scale[2] < 0;
    const matrix = new Matrix4().compose(
      new Vector3(...position),
      new Quaternion().setFromEuler(new Euler(...vec3((axis) => rotation[axis] * MathUtils.DEG2RAD))),
      new Vector3(mirror ? -scale[0] : scale[0], scale[1], scale[2]),
    );
    const levels = [{ distance: 0, model: data.model, ratio: 1 }, ...lods].map(({ distance, model, ratio }) => ({
      distance,
      model: this.models.get(model ?? data.model, ratio ?? (model ? 1 : DEFAULT_RATIO), mirror),
    }));
    for (const { model } of levels) model.copies.push(prop);
    const centre = new Vector3(...bounds.min).add(new Vector3(...bounds.max)).multiplyScalar(0.5);
    return { data, matrix, centre, levels, bounds, resident: false, light: undefined };
  }

  /** A file may have changed since the bake, or been missing then. Culling by too small a box would cut it off. */
  private modelSettled(model: PropModel): void {
    this.version++;
    if (model.bounds.isEmpty()) return;
    for (const prop of model.copies) {
      const state = this.all[prop];
      if (fitsIn(model.bounds, state.matrix, state.bounds)) continue;
      const { min, max } = box3.copy(model.bounds).applyMatrix4(state.matrix);
      this.index.enlarge(prop, (state.bounds = unionBox(state.bounds, { min: min.toArray(), max: max.toArray() })));
    }
  }

  /** Until an edit reaches a prop, it has the light that the bake found, and needs no voxels. */
  private findLight(prop: number): void {
    const { level } = this;
    const state = this.all[prop];
    const light = level.content.bakedLight?.props[prop];
    if (light === undefined || level.isEdited(state.data.bounds)) this.lighting.run(prop);
    else this.setLight(state, light);
  }

  private setLight(state: PropState, light: number): void {
    if (!state.resident) return;
    state.light = light;
    this.version++;
  }
}

/** Whether a box, placed by a matrix, lies in `bounds`, give or take rounding. A model may have thousands of copies. */
function fitsIn({ min, max }: Box3, { elements }: Matrix4, bounds: Box): boolean {
  for (let axis = 0; axis < 3; axis++) {
    const x = elements[axis];
    const y = elements[axis + 4];
    const z = elements[axis + 8];
    const centre = elements[axis + 12] + (x * (min.x + max.x) + y * (min.y + max.y) + z * (min.z + max.z)) / 2;
    const half = (Math.abs(x) * (max.x - min.x) + Math.abs(y) * (max.y - min.y) + Math.abs(z) * (max.z - min.z)) / 2;
    if (centre - half < bounds.min[axis] - 1e-3 || centre + half > bounds.max[axis] + 1e-3) return false;
  }
  return true;
}
