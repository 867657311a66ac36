import { Box3, Euler, MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import type { Level } from '../../level/level.js';
import { bodyLight, bodyLightBox } from '../../light/body-light.js';
import type { VisibleLeaves } from '../../stream/visible-leaves.js';
import { AXES, type Box, growBox, unionBox, vec3 } from '../../voxels/box.js';
import { VoxleafError } from '../../voxels/errors.js';
import { type PropData, type PropOptions, plainFields } from './handles.js';
import type { ModelFiles } from './model-files.js';
import { MIRROR } from './model.js';
import { type ModelHooks, PropModels } from './prop-models.js';
import { Prop } from './prop.js';
import { SpatialIndex } from './spatial-index.js';
import { VoxelTasks } from './voxel-tasks.js';

/** The share of the triangles that a generated LOD keeps by default. */
const DEFAULT_RATIO = 0.25;

/** A model may stick out of its baked box by this much, through rounding. */
const TOLERANCE = 1e-3;

const box3 = new Box3();
const placement = new Matrix4();
const [position, scale, quaternion, euler] = [new Vector3(), new Vector3(), new Quaternion(), new Euler()];

function matrixOf(data: PropData): Matrix4 {
  quaternion.setFromEuler(euler.set(...vec3((axis) => data.rotation[axis] * MathUtils.DEG2RAD)));
  return placement.compose(position.fromArray(data.position), quaternion, scale.fromArray(data.scale));
}

/** All the props. Each keeps its models loaded while a leaf that it touches is resident. */
export class Props {
  readonly all = new Map<PropData, Prop>();
  readonly resident = new Set<Prop>();
  readonly index: SpatialIndex<Prop>;
  readonly models: PropModels<Prop>;
  /** Increases whenever a prop may look different. */
  version = 0;
  private readonly alwaysDrawn = new Set<Prop>();
  private readonly residentLeaves = new Set<number>();
  /** Resident props that may touch no resident leaf, because they have moved or a query has loaded them. */
  private readonly strays = new Set<Prop>();
  private readonly lighting: VoxelTasks<Prop>;
  private nextId = 0;

  constructor(
    private readonly level: Level,
    files: ModelFiles,
    private readonly seconds: () => number,
    hooks: Omit<ModelHooks<Prop>, 'onMeasured'>,
  ) {
    this.models = new PropModels(files, { ...hooks, onMeasured: (prop) => this.fitBounds(prop) });
    this.index = new SpatialIndex(level.tree);
    const readLight = (box: Box): Uint16Array => level.readLight(box);
    this.lighting = new VoxelTasks(
      level,
      ({ litBox }) => bodyLightBox(litBox),
      (prop) => this.setLight(prop, bodyLight(prop.litBox, readLight)),
    );
  }

  add(data: PropData, bakedLight?: number): Prop {
    const prop = new Prop(this, this.nextId++, data, bakedLight);
    this.all.set(data, prop);
    if (data.alwaysDrawn) this.alwaysDrawn.add(prop);
    this.place(prop, matrixOf(data), true);
    return prop;
  }

  change(prop: Prop, options: Partial<PropOptions>): void {
    const changes = plainFields<PropData>(options);
    if (!this.all.has(prop.data)) return;
    const data = Object.assign(prop.data, changes);
    if (data.alwaysDrawn) this.alwaysDrawn.add(prop);
    else this.alwaysDrawn.delete(prop);
    if ('animation' in changes) prop.clipStart = this.seconds();
    prop.bakedLight = undefined;
    const matrix = changes.position || changes.rotation || changes.scale ? matrixOf(data) : prop.placement(placement);
    this.place(prop, matrix, 'model' in changes || 'lods' in changes);
  }

  move(prop: Prop, matrix: Matrix4): void {
    if (!matrix.elements.every(Number.isFinite)) throw new VoxleafError('input', "A prop's matrix must be finite");
    if (!this.all.has(prop.data)) return;
    matrix.decompose(position, quaternion, scale);
    euler.setFromQuaternion(quaternion);
    const rotation = [euler.x, euler.y, euler.z].map(MathUtils.radToDeg);
    Object.assign(prop.data, { position: position.toArray(), rotation, scale: scale.toArray() });
    prop.bakedLight = undefined;
    this.place(prop, matrix, false);
  }

  remove(prop: Prop): void {
    if (!this.all.delete(prop.data)) return;
    this.unload(prop);
    for (const { model } of prop.lods.splice(0)) this.models.drop(model, prop);
    this.alwaysDrawn.delete(prop);
    this.index.delete(prop);
    this.version++;
  }

  leafLoaded(leaf: number): void {
    this.residentLeaves.add(leaf);
    for (const prop of this.index.inLeaf(leaf)) this.load(prop);
  }

  leafUnloaded(leaf: number): void {
    this.residentLeaves.delete(leaf);
    const settled = [...this.strays].filter(({ lods }) => lods[0].model.state !== 'loading');
    for (const prop of [...this.index.inLeaf(leaf), ...settled]) {
      this.strays.delete(prop);
      if (!this.isWanted(prop)) this.unload(prop);
    }
  }

  lightChanged(box: Box): void {
    for (const prop of this.index.overlapping(growBox(box, 1))) if (prop.isResident) this.lighting.run(prop);
  }

  /** Fills `into` with the props to draw. They are sorted, so that ties in depth fall the same way in every mode. */
  collect(visible: VisibleLeaves, into: Prop[]): Prop[] {
    this.index.collect(visible, into).sort((a, b) => a.id - b.id);
    if (this.alwaysDrawn.size === 0) return into;
    const culled = into.splice(0).filter(({ data }) => !data.alwaysDrawn);
    for (const props of [this.alwaysDrawn, culled]) for (const prop of props) into.push(prop);
    return into;
  }

  /** Loads a prop even if no leaf of its is resident. It then stays until the next leaf is unloaded. */
  require(prop: Prop): void {
    if (!prop.isResident) this.strays.add(prop);
    this.load(prop);
  }

  /** Loads props, and resolves when each can be drawn as it will stay, or has failed. */
  async ready(props: Prop[]): Promise<void> {
    const live = props.filter(({ data }) => this.all.has(data));
    for (const prop of live) this.require(prop);
    await Promise.all(new Set(live.flatMap(({ lods }) => lods.map(({ model }) => model.settled))));
    await Promise.all(live.flatMap((prop) => this.lighting.pending(prop) ?? []));
    const outdated = live.filter(({ isResident, lods }) => !isResident || lods[0].model.state === 'loading');
    if (outdated.length > 0) await this.ready(outdated);
  }

  dispose(): void {
    this.lighting.dispose();
    for (const prop of this.resident) this.unload(prop);
    this.all.clear();
    this.models.dispose();
  }

  private place(prop: Prop, matrix: Matrix4, hasNewModels: boolean): void {
    const isMirrored = matrix.determinant() < 0;
    prop.matrix.copy(matrix);
    if (isMirrored) prop.matrix.multiply(MIRROR);
    if (hasNewModels || isMirrored !== prop.lods[0].model.isMirrored) this.assignModels(prop, isMirrored);
    prop.stamp = ++this.version;
    this.fitBounds(prop, true);
  }

  /** The new models are taken before the old ones are dropped, so that those in both stay loaded. */
  private assignModels(prop: Prop, isMirrored: boolean): void {
    const { data, isResident, lods: old } = prop;
    prop.lods = [{ distance: 0, model: data.model }, ...data.lods].map(({ distance, model, ratio }) => ({
      distance,
      model: this.models.take(model ?? data.model, ratio ?? (model ? 1 : DEFAULT_RATIO), isMirrored, prop),
    }));
    if (isResident) for (const { model } of prop.lods) this.models.acquire(model);
    for (const { model } of old) {
      if (isResident) this.models.release(model);
      this.models.drop(model, prop);
    }
  }

  /** Fits the box to the models. A baked box only grows, for a file that has changed since or plays an animation. */
  private fitBounds(prop: Prop, isNew = false): void {
    const isBaked = prop.bakedLight !== undefined;
    box3.makeEmpty();
    for (const { model } of prop.lods) {
      if (!isBaked) this.models.measure(model);
      box3.union(model.bounds);
    }
    if (box3.isEmpty()) box3.expandByPoint(position.setScalar(0));
    box3.applyMatrix4(prop.matrix);
    const box = { min: box3.min.toArray(), max: box3.max.toArray() };
    if (!isBaked) {
      prop.data.bounds = box;
      prop.bounds = unionBox(box, prop.litBox);
    } else if (!contains(growBox(prop.bounds, TOLERANCE), box) && prop.lods.some(hasBounds))
      prop.bounds = unionBox(prop.bounds, box);
    else if (!isNew) return;
    prop.centre.fromArray(vec3((axis) => (prop.data.bounds.min[axis] + prop.data.bounds.max[axis]) / 2));
    this.index.set(prop, prop.bounds);
    this.version++;
    if (prop.isResident) {
      this.strays.add(prop);
      this.findLight(prop);
    } else if (this.isWanted(prop)) this.load(prop);
  }

  private isWanted(prop: Prop): boolean {
    return prop.data.alwaysDrawn || (this.residentLeaves.size > 0 && this.index.touches(prop, this.residentLeaves));
  }

  private load(prop: Prop): void {
    if (prop.isResident) return;
    prop.isResident = true;
    this.resident.add(prop);
    for (const { model } of prop.lods) this.models.acquire(model);
    this.findLight(prop);
  }

  private unload(prop: Prop): void {
    if (!this.resident.delete(prop)) return;
    this.strays.delete(prop);
    prop.isResident = false;
    prop.light = undefined;
    for (const { model } of prop.lods) this.models.release(model);
    this.version++;
  }

  /** Until it moves or an edit reaches it, a prop has the light that the bake found, and needs no voxels. */
  private findLight(prop: Prop): void {
    if (prop.bakedLight === undefined || this.level.isEdited(prop.data.bounds)) this.lighting.run(prop);
    else this.setLight(prop, prop.bakedLight);
  }

  private setLight(prop: Prop, light: number): void {
    if (!prop.isResident) return;
    prop.light = light;
    prop.stamp = ++this.version;
  }
}

const hasBounds = ({ model }: Prop['lods'][number]): boolean => !model.bounds.isEmpty();

const contains = (outer: Box, inner: Box): boolean =>
  AXES.every((axis) => outer.min[axis] <= inner.min[axis] && outer.max[axis] >= inner.max[axis]);
