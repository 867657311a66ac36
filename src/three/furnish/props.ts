import { Box3, Euler, MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import type { Level } from '../../level/level.js';
import { brighter } from '../../light/light-value.js';
import type { PlacedProp } from '../../pack/content.js';
import { type Box, growBox, intersectBox, unionBox, vec3, voxelBox } from '../../voxels/box.js';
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
      (prop) => lightBox(this.all[prop]),
      (prop) => this.sampleLight(this.all[prop]),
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
    this.lighting.run(prop);
  }

  /** Resolves when each prop in sight can be drawn as it will stay, or has failed. */
  async ready(seen: Seen): Promise<void> {
    const props = new Int32Array(this.all.length);
    const waits = new Set<Promise<void>>();
    for (const prop of props.subarray(0, this.collect(seen, props))) {
      this.load(prop);
      waits.add(this.lighting.done(prop));
      for (const { model } of this.all[prop].levels) waits.add(model.settled);
    }
    await Promise.all(waits);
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
      box3.copy(model.bounds).applyMatrix4(state.matrix);
      const bounds = unionBox(state.bounds, { min: box3.min.toArray(), max: box3.max.toArray() });
      if (
        bounds.min.some(
          (low, axis) => low < state.bounds.min[axis] - 1e-3 || bounds.max[axis] > state.bounds.max[axis] + 1e-3,
        )
      )
        this.index.enlarge(prop, (state.bounds = bounds));
    }
  }

  /** The light at its centre. If that is in a wall, the brightest of its voxels near there. */
  private sampleLight(state: PropState): void {
    if (!state.resident) return;
    const { x, y, z } = state.centre;
    state.light =
      this.level.readLight(voxelBox(Math.floor(x), Math.floor(y), Math.floor(z)))[0] ||
      this.level.readLight(lightBox(state)).reduce(brighter, 0);
    this.version++;
  }
}

function lightBox({ centre, data }: PropState): Box {
  const min = vec3((axis) => Math.floor(centre.getComponent(axis)));
  const around = {
    min: vec3((axis) => Math.floor(data.bounds.min[axis])),
    max: vec3((axis) => Math.floor(data.bounds.max[axis]) + 1),
  };
  return intersectBox(growBox(voxelBox(...min), 2), around);
}
