import type { LeafTree } from '../leaves/leaf-tree.js';
import type { Quality } from '../leaves/quality.js';
import { COLOR_SHIFTS, SKY_SHIFT, lightChannel } from '../light/light-value.js';
import { DEFAULT_DOOR_COLOR, type Door, type LevelContent } from '../pack/content.js';
import { type Box, growBox, voxelBox } from '../voxels/box.js';
import { chunkBox } from '../voxels/chunk-store.js';
import type { CollisionWorld } from '../voxels/collision.js';
import { VoxleafError } from '../voxels/errors.js';
import type { Material } from '../voxels/materials.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import type { Hold } from './chunk-cache.js';
import { DoorHandle, type DoorOptions } from './door-handle.js';
import { checkedDoor } from './doors.js';
import type { Delta } from './edit/delta.js';
import { Emitter } from './emitter.js';
import type { LevelState } from './level-state.js';
import { type PrefetchStores, prefetchStores } from './prefetch-store.js';
import { colliderBoxes } from './query/collider-boxes.js';
import {
  type BoxLike,
  type Coordinates,
  type Place,
  type Point,
  toBox,
  toVec3,
  toVoxel,
  toXyz,
} from './query/places.js';
import { Pvs } from './query/pvs.js';
import { type RayHit, type RayOptions, castRay, testLineOfSight, untilLoaded } from './query/raycast.js';
import { type ReachedLeaf, type WalkOptions, leavesWithin } from './query/walk.js';
import { RecentLoads } from './recent-loads.js';
import type { SharedFetcher } from './shared-fetcher.js';
import type { CoarseVoxels } from './source/level-source.js';

export interface LevelEvents {
  /** A block could not be fetched, or edits could not be saved or applied. The level goes on. */
  error: Error;
  door: { name: string; open: boolean };
  /** A door has been added, changed or removed. `before` is empty for a new one, and `after` for one that is gone. */
  doorchange: { name: string; before: readonly Door[]; after: readonly Door[] };
  /** The voxels in a box, or only their light, have changed. The box lies in one chunk. The PVS is already widened. */
  change: { box: Box; voxels: boolean };
  /** Voxels or a door have changed. Another level that is given each delta, in order, stays the same as this one. */
  delta: Delta;
}

/** The light in a voxel. Each channel runs from 0 to 15. */
export interface VoxelLight {
  sky: number;
  red: number;
  green: number;
  blue: number;
}

/** The half of `Level` that answers questions about its leaves, PVS, voxels, light, files and doors. */
export class LevelQueries extends Emitter<LevelEvents> {
  /** The pack's address, unless it was opened from bytes. */
  readonly url: string | undefined;
  /** Error messages call the level by this name. */
  readonly name: string;
  /** Identifies this version of the pack's voxels, light, materials, leaves and PVS. */
  readonly id: string;
  readonly quality: Quality;
  /** The number of baked voxels that are not air. */
  readonly voxelCount: number;
  readonly leafCount: number;
  readonly materials: readonly Material[];
  readonly content: LevelContent;
  /** The names of the files that travel in the pack. */
  readonly attachments: readonly string[];
  readonly tree: LeafTree;
  /** @internal The occluders as they are now: loaded opaque voxels, with their edits, and closed doors. */
  readonly grid: OpacityGrid;
  readonly collision: CollisionWorld;
  /** @internal */
  readonly prefetch: PrefetchStores;
  /** @internal */
  readonly coarse: CoarseVoxels | undefined;
  /** @internal Lets a worker fetch the pack's blocks without the main thread. */
  readonly fetcher: SharedFetcher | undefined;
  /** @internal */
  protected readonly state: LevelState;
  private readonly loads: RecentLoads;

  /** @internal */
  constructor(state: LevelState) {
    super();
    this.state = state;
    const { name, url, description, tree, fetcher } = state.source;
    this.collision = state;
    this.url = url;
    this.name = name;
    this.fetcher = fetcher;
    this.coarse = state.source.coarse;
    this.prefetch = prefetchStores(state.source);
    this.id = description.id;
    this.quality = description.quality;
    this.voxelCount = description.voxelCount;
    this.leafCount = tree.count;
    this.materials = description.materials;
    this.content = description.content;
    this.attachments = description.attachments;
    this.tree = tree;
    this.grid = state.grid;
    this.loads = new RecentLoads(state.chunks);
  }

  /** The box around the voxels that are not air. Building grows it, and digging does not shrink it. */
  get bounds(): Box {
    return this.state.bounds;
  }

  /** The bytes of memory that loaded voxels and light take. */
  get bytes(): number {
    return this.state.chunks.bytes;
  }

  /** Grows whenever a leaf's PVS arrives or changes. */
  get visibilityVersion(): number {
    return this.state.pvs.version;
  }

  leafAt(...at: Coordinates): number {
    return this.tree.leafAt(...toXyz(at));
  }

  /** A leaf's box, and its name if it was authored. Leaves outside the level reach to infinity. */
  leaf(index: number): Box & { name?: string } {
    const box = this.tree.box(this.checkLeaf(index));
    return index < this.content.leaves.length ? { name: this.content.leaves[index].name, ...box } : box;
  }

  /** A leaf's PVS: the leaves that may be seen from it, itself included, in ascending order. */
  async visibleFrom(index: number): Promise<number[]> {
    return Array.from(await this.state.pvs.get(this.checkLeaf(index)));
  }

  /** Fetches a leaf's PVS, for `peekRow`. */
  async loadRow(index: number): Promise<void> {
    await this.state.pvs.load([this.checkLeaf(index)]);
  }

  /** A leaf's PVS, or undefined while it is not loaded. The array belongs to the level, so do not change it. */
  peekRow(index: number): Int32Array | undefined {
    return this.state.pvs.peek(index);
  }

  /** The PVS of a point or box, against which many targets can be tested without waiting. */
  pvsAt(place: Place): Promise<Pvs> {
    return Pvs.from(this.state, place);
  }

  async maySee(from: Place, target: Place): Promise<boolean> {
    const box = toBox(target);
    return (await this.pvsAt(from)).maySee(box);
  }

  /** Whether no opaque voxel, opaque shape or closed door lies between two points. */
  async lineOfSight(from: Point, to: Point): Promise<boolean> {
    const [start, end] = [toVec3(from), toVec3(to)];
    return (await untilLoaded(this.state, (missing) => testLineOfSight(this.state, start, end, missing))) === true;
  }

  /** Like `lineOfSight`, but answers at once. If voxels are missing, it starts loading them and returns undefined. */
  peekLineOfSight(from: Point, to: Point): boolean | undefined {
    const missing = new Set<number>();
    const isClear = testLineOfSight(this.state, toVec3(from), toVec3(to), missing);
    if (isClear === undefined) for (const key of missing) this.loads.request(chunkBox(key));
    return isClear;
  }

  async raycast(origin: Point, direction: Point, options?: RayOptions): Promise<RayHit | undefined> {
    const [from, along] = [toVec3(origin), toVec3(direction)];
    return untilLoaded(this.state, (missing) => castRay(this.state, from, along, options, missing));
  }

  /** Like `raycast`, but answers at once. The ray passes through voxels that are not loaded. */
  peekRaycast(origin: Point, direction: Point, options?: RayOptions): RayHit | undefined {
    return castRay(this.state, toVec3(origin), toVec3(direction), options);
  }

  /** The leaves within a walking distance, nearest first. */
  leavesWithin(from: Point, distance: number, options?: WalkOptions): Promise<ReachedLeaf[]> {
    return leavesWithin(this.state, toVec3(from), distance, options);
  }

  /** Merged boxes that fill the loaded solid voxels in a box. Doors are not among them. */
  colliderBoxes(box: BoxLike): Box[] {
    return colliderBoxes(this.state, toBox(box));
  }

  /** Boxes for everything that a body in a leaf can touch: the leaf's solid voxels, and the layer around it. */
  async leafColliders(index: number): Promise<Box[]> {
    const box = growBox(this.leaf(index), 1);
    return this.state.chunks.with([box], () => this.colliderBoxes(box));
  }

  /** The material id of the voxel at a point. Air is 0. */
  async voxelAt(...at: Coordinates): Promise<number> {
    const voxel = toVoxel(at);
    const peek = (): number | undefined => this.peekVoxel(voxel);
    return peek() ?? this.state.chunks.with([voxelBox(...voxel)], () => peek()!);
  }

  peekVoxel(...at: Coordinates): number | undefined {
    return this.state.peekVoxel(...toXyz(at));
  }

  /** The light at a point. If it is not loaded, this starts loading it and returns undefined, so ask on each frame. */
  lightAt(...at: Coordinates): VoxelLight | undefined {
    const light = this.packedLightAt(...toVoxel(at));
    if (light === undefined) return undefined;
    const [red, green, blue] = COLOR_SHIFTS.map((shift) => lightChannel(light, shift));
    return { sky: lightChannel(light, SKY_SHIFT), red, green, blue };
  }

  /** @internal Like `lightAt` for whole numbers, but returns a value as `readLight` does. */
  packedLightAt(x: number, y: number, z: number): number | undefined {
    const light = this.state.chunks.peekLight(x, y, z);
    if (light === undefined) this.loads.request(voxelBox(x, y, z));
    return light;
  }

  isLoaded(...at: Coordinates): boolean {
    return this.state.chunks.peekLight(...toVoxel(at)) !== undefined;
  }

  /** Loads a box. It stays loaded until later calls have brought in about 256 MiB. */
  load(box: BoxLike): Promise<void> {
    return this.loads.load(toBox(box));
  }

  /** Loads a box, and keeps it loaded until it is released. */
  hold(box: BoxLike): Hold {
    return this.state.chunks.hold(toBox(box));
  }

  /** The keys of the chunks whose part of a box can hold faces. The box may be infinite. */
  chunkKeysNear(box: BoxLike): number[] {
    return this.state.chunks.directory.keysNear(toBox(box));
  }

  /** A dense copy of a loaded box: x fastest, then y, then z. */
  readVoxels(box: BoxLike): Uint16Array<ArrayBuffer> {
    return this.state.chunks.voxels.read(toBox(box));
  }

  /** Like `readVoxels`, for light. Each value is `sky << 12 | red << 8 | green << 4 | blue`. */
  readLight(box: BoxLike): Uint16Array<ArrayBuffer> {
    return this.state.chunks.light.read(toBox(box));
  }

  /** Whether an edit has changed voxels or light in any chunk that a box overlaps. */
  isEdited(box: BoxLike): boolean {
    return this.state.chunks.isEdited(toBox(box));
  }

  /** The pack's blocks for the chunks in a box, by key, for a worker to decode. They hold no edits. */
  async readBlocks(box: BoxLike): Promise<[key: number, block: Uint8Array | undefined][]> {
    const { chunks } = this.state;
    return Promise.all(
      chunks.directory.keysIn(toBox(box)).map(async (key) => [key, (await chunks.readBlocks(key)).baked]),
    );
  }

  hasAttachment(name: string): boolean {
    return this.attachments.includes(name);
  }

  async readAttachment(name: string): Promise<Uint8Array<ArrayBuffer>> {
    if (this.hasAttachment(name)) return new Uint8Array(await this.state.source.readAttachment(name));
    throw new VoxleafError('input', `The level has no attachment named ${JSON.stringify(name)}`);
  }

  isDoorOpen(name: string): boolean {
    return this.state.doors.isOpen(name);
  }

  setDoor(name: string, open: boolean): void {
    if (this.state.setDoor(name, open)) this.emit('door', { name, open });
  }

  /** The doors that overlap a box, or all of them, as they are now. `content.doors` has those that were baked. */
  doorsIn(box?: BoxLike): Door[] {
    return this.state.doors.in(box && toBox(box));
  }

  door(name: string): DoorHandle {
    return new DoorHandle(this, this.doorsNamed(name)[0].name);
  }

  addDoor({ open = false, color = DEFAULT_DOOR_COLOR, ...door }: DoorOptions): DoorHandle {
    if (this.state.doors.has(door.name))
      throw new VoxleafError('input', `The level already has a door named ${JSON.stringify(door.name)}`);
    this.replaceDoors(door.name, [{ ...door, color }]);
    this.setDoor(door.name, open);
    return this.door(door.name);
  }

  /** @internal */
  get doorCount(): number {
    return this.state.doors.count;
  }

  /** @internal Whether a door is still in the level, unchanged. */
  hasDoor(door: Door): boolean {
    return this.state.doors.has(door.name) && this.doorsNamed(door.name).includes(door);
  }

  /** @internal A pack may have several doors of one name. */
  doorsNamed(name: string): readonly Door[] {
    return this.state.doors.named(name);
  }

  /** @internal */
  replaceDoors(name: string, doors: readonly Door[]): void {
    const after = doors.map(checkedDoor);
    const before = this.state.replaceDoors(name, after);
    if (before.length + after.length > 0) this.emit('doorchange', { name, before, after });
  }

  private checkLeaf(index: number): number {
    if (Number.isInteger(index) && index >= 0 && index < this.leafCount) return index;
    throw new VoxleafError('input', `The level has no leaf ${index}: it has ${this.leafCount}`);
  }
}
