import { batch } from '@preact/signals-core';
import { type LeafTree, type Start, type Vec3, boxContains } from 'voxleaf';
import type { Draft, LeafCosts } from 'voxleaf/bake';
import { JobQueue } from '../job-queue.js';
import { observe, watch } from '../signals.js';
import type { LevelDocument } from './document.js';
import { NOTHING, SIDES, type Selection, centreOf, isLeaf, leafIndexOf, leafItems } from './items.js';
import type { ModelLibrary } from './model-library.js';

/** The leaves on screen and the PVS of the selected one. They are replaced together, so that nothing flickers. */
export interface ShownLeaves {
  tree: LeafTree;
  /** The names of the authored leaves, which are the first in the tree. */
  names: string[];
  leaf?: number;
  pvs?: Int32Array;
}

/** What each leaf of a tree costs to draw. A prop counts for the leaf that holds its middle. */
export interface Costs extends LeafCosts {
  tree: LeafTree;
  propTriangles: Float64Array;
}

/** The answer to "why is this leaf visible?". */
export interface Explanation {
  to: number;
  isInPvs: boolean;
  line?: [Vec3, Vec3];
}

/** Feeds a document to the live rebake, and holds the results as signals. */
export class Analysis {
  leaves: ShownLeaves | undefined;
  explanation: Explanation | undefined;
  /** The last costs that the draft finished. Their tree may be older than that of `leaves`. */
  costs: Costs | undefined;
  /** For each leaf inside the level, the triangles in its PVS. It is undefined while a new tree is being measured. */
  heat: { tree: LeafTree; triangles: Float64Array } | undefined;
  /** The start that a bake would give, and the part of it that the level file gave at that time. */
  start: { found: Start; given: Partial<Start> | undefined } | undefined;
  readonly findingStart = new JobQueue();
  progress = 0;
  paused = false;
  /** The draft's tree, unless the draft is behind the document. */
  tree: LeafTree | undefined;
  /** The draft's costs for `tree`, once they are complete. */
  meshCosts: LeafCosts | undefined;

  constructor(
    private readonly document: LevelDocument,
    private readonly models: ModelLibrary,
    private readonly draft: Draft,
    onError: (error: unknown) => void,
  ) {
    observe(this, 'leaves', 'explanation', 'costs', 'heat', 'start', 'progress', 'paused', 'tree', 'meshCosts');
    draft.on('progress', () => {
      const { tree, costs, progress, paused, isBehind } = draft;
      batch(() => Object.assign(this, { progress, paused, tree: isBehind ? undefined : tree, meshCosts: costs }));
    });
    draft.on('error', onError);
    // The tool draws the level itself, and needs only the costs of the draft's meshes.
    draft.setCutaway({ height: -Infinity, focus: [0, 0, 0] });
    watch(
      () => [document.model, document.file.leaves, document.selection, document.file.doors, this.tree],
      () => {
        draft.update(document.model, document.design);
        if (this.tree) this.showLeaves(this.tree).catch(onError);
      },
    );
    watch(
      () => [this.meshCosts, models.props],
      () => this.meshCosts && this.addProps(this.meshCosts),
    );
    watch(
      () => [this.progress === 1, this.costs],
      () => this.progress === 1 && this.costs && this.sumHeat(this.costs).catch(onError),
    );
    watch(
      () => [document.model, document.file.doors, document.file.start, models.props],
      // A search that is waiting its turn will read the newest document.
      () => this.findingStart.size < 2 && this.findingStart.add(() => this.findStart()).catch(onError),
    );
  }

  /** Whether `leaves` matches the document as it stands. */
  get isCurrent(): boolean {
    const { tree, leaves } = this;
    return !!tree && leaves?.tree === tree && leaves.leaf === this.leafOf(this.document.selection);
  }

  togglePause(): void {
    this.draft.paused = !this.paused;
  }

  /** Returns the authored or automatic leaf that holds a voxel. Outside the level there is none. */
  selectionAt(voxel: Vec3): Selection {
    const index = this.document.design.leaves.findIndex((leaf) => boxContains(leaf, ...voxel));
    if (index >= 0) return leafItems(this.document.file)[index];
    const tree = this.tree ?? this.draft.tree;
    const leaf = tree?.leafAt(...voxel) ?? Infinity;
    return tree && leaf < tree.firstOutside ? { kind: 'automatic', box: tree.box(leaf) } : NOTHING;
  }

  /** A leaf outside the level is named after its side. A large side has several leaves, so each has its index too. */
  nameOf(leaf: number): string {
    const { tree, names } = this.leaves!;
    if (leaf < tree.firstOutside) return names[leaf] ?? `automatic ${leaf}`;
    const [{ min, max }, { inner }] = [tree.box(leaf), tree];
    const side = SIDES.find((_, at) =>
      at & 1 ? min[at >> 1] >= inner.max[at >> 1] : max[at >> 1] <= inner.min[at >> 1],
    );
    return `outside ${leaf}, ${side}`;
  }

  leafOf(selection: Selection): number | undefined {
    if ('index' in selection && isLeaf(selection)) return leafIndexOf(this.document.file, selection);
    return selection.kind === 'automatic' ? this.draft.tree?.leafAt(...selection.box.min) : undefined;
  }

  /** Finds out why a leaf is in the selected leaf's PVS. */
  async explain(to: number): Promise<void> {
    const { leaves } = this;
    if (leaves?.leaf === undefined || !this.isCurrent) return;
    const isInPvs = leaves.pvs!.includes(to);
    const found = isInPvs ? await this.draft.sightline(leaves.leaf, to) : {};
    if (found && leaves === this.leaves) this.explanation = { to, isInPvs, ...found };
  }

  private async showLeaves(tree: LeafTree): Promise<void> {
    const { document, leaves: old } = this;
    const { selection } = document;
    if (selection.kind === 'automatic') {
      // A new tree may no longer have a leaf with this box.
      document.select(this.selectionAt(centreOf(selection.box)));
      if (document.selection !== selection) return;
    }
    const leaf = this.leafOf(selection);
    const isKnown = old?.tree === tree && old.leaf === leaf;
    const pvs = isKnown ? old.pvs : leaf === undefined ? undefined : await this.draft.pvsOf(leaf);
    if (document.selection !== selection || (isLeaf(selection) && !pvs)) return;
    batch(() => {
      this.leaves = { tree, names: document.design.leaves.map(({ name }) => name), leaf, pvs };
      if (!isKnown) this.explanation = undefined;
    });
  }

  private addProps(meshCosts: LeafCosts): void {
    const { props, measured } = this.models;
    const tree = this.draft.tree!;
    const propTriangles = new Float64Array(tree.count);
    for (const { model, bounds } of props)
      propTriangles[tree.leafAt(...centreOf(bounds))] += measured.get(model)?.triangles ?? 0;
    this.costs = { ...meshCosts, tree, propTriangles };
    if (this.heat?.tree !== tree) this.heat = undefined;
  }

  private async sumHeat(costs: Costs): Promise<void> {
    const { tree, triangles: own, propTriangles } = costs;
    const triangles = await this.draft.sumOverPvs(own.map((count, leaf) => count + propTriangles[leaf]));
    if (triangles && costs === this.costs) this.heat = { tree, triangles };
  }

  private async findStart(): Promise<void> {
    await this.models.loading.idle;
    const given = this.document.file.start;
    const obstacles = this.models.props.filter(({ collides }) => collides).map(({ bounds }) => bounds);
    // A Minecraft world has a start of its own.
    const start = given?.position ? given : { ...this.document.model.design.start, ...given };
    this.start = { found: await this.draft.findStart(obstacles, start), given };
  }
}
