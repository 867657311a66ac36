import type { CullView } from '../cull/cull-view.js';
import type { Placement } from '../cull/placement.js';
import { Visibility } from '../cull/visibility.js';
import { Culler } from '../visibility/culler.js';
import { VisibleSet } from '../visibility/visible-set.js';
import { type Box, type Vec3, boxesOverlap, vec3 } from '../voxels/box.js';
import { CHUNK_SIZE } from '../voxels/chunk-store.js';
import type { Level } from './level.js';

/** Only this many of the nearest visible chunks are loaded as occluders. Past them, the PVS alone culls. */
const MAX_CHUNKS = 512;
/** The walls in the nearest chunks usually hide the rest, so only this many are fetched before the view is culled again. */
const CHUNKS_AT_ONCE = 8;

/** What one view can see of a level. */
export class LevelVisibility extends Visibility {
  /** @internal */
  readonly set: VisibleSet;

  /** @internal */
  constructor(set: VisibleSet) {
    super(set.swept);
    this.set = set;
  }

  /** The visible leaves, in no fixed order. */
  get leaves(): Int32Array {
    return this.set.leaves.subarray(0, this.set.count);
  }

  /** @internal */
  protected override touches(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): boolean {
    return this.set.seesBox(x0, y0, z0, x1, y1, z1);
  }
}

/**
 * Culls a game's own meshes by a baked level's PVS, voxels and closed doors. It builds no mesh and needs no three.
 *
 * ```js
 * const culler = new LevelCuller(await openLevel('castle.voxleaf'));
 * const visible = culler.cull(threeView(camera));
 * for (const room of rooms) room.mesh.visible = visible.sees(room.box);
 * ```
 */
export class LevelCuller implements Placement {
  voxelSize: number;
  origin: Readonly<Vec3>;
  private readonly culler: Culler;
  private isFetching = false;
  /** Every voxel of a level is known, whether it is loaded or not. */
  private readonly known = { some: (box: Box) => boxesOverlap(box, this.level.bounds), every: () => true };

  constructor(
    readonly level: Level,
    { voxelSize = 1, origin = [0, 0, 0] }: Partial<Placement> = {},
  ) {
    this.voxelSize = voxelSize;
    this.origin = origin;
    this.culler = new Culler(level.grid, level.tree, (leaf) => level.peekRow(leaf));
  }

  /** Answers at once. What is not loaded yet hides nothing, and is fetched for later calls. */
  cull(view: CullView, into?: LevelVisibility): LevelVisibility {
    const visible = this.cullLoaded(view, into);
    const fetches = this.isFetching ? [] : this.fetchMissing(visible);
    if (fetches.length > 0) {
      this.isFetching = true;
      // The level reports a failed fetch as its `error` event.
      void Promise.allSettled(fetches).then(() => (this.isFetching = false));
    }
    return visible;
  }

  /** Resolves when all that can hide something from a view has loaded. */
  async ready(view: CullView): Promise<void> {
    for (let fetches; (fetches = this.fetchMissing(this.cullLoaded(view))).length > 0;) await Promise.all(fetches);
  }

  private cullLoaded(view: CullView, into = new LevelVisibility(new VisibleSet(this.level.tree))): LevelVisibility {
    into.begin(view, this, this.known);
    this.culler.cull(into.view, 'full', into.set);
    return into;
  }

  private fetchMissing(visible: LevelVisibility): Promise<void>[] {
    const { level } = this;
    const leaves = this.culler.sourceLeaves(visible.view).filter((leaf) => !level.peekRow(leaf));
    const chunks = visible
      .chunks(CHUNK_SIZE, { limit: MAX_CHUNKS })
      .map((index) => vec3((axis) => index[axis] * CHUNK_SIZE));
    const missing = chunks.filter((corner) => !level.isLoaded(corner)).slice(0, CHUNKS_AT_ONCE);
    return [
      ...leaves.map((leaf) => level.loadRow(leaf)),
      ...missing.map((min) => level.load({ min, max: vec3((axis) => min[axis] + CHUNK_SIZE) })),
    ];
  }
}
