import { batch, effect, untracked } from '@preact/signals-core';
import { type LeafTree, type Vec3, boxContains } from 'voxleaf';
import type { Draft, LeafCosts } from 'voxleaf/bake';
import { observe } from '../observe.js';
import type { LevelDocument } from './document.js';
import { NOTHING, type Selection, centreOf, isLeaf, itemsOf } from './items.js';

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
export interface Verdict {
  to: number;
  /** Whether the leaf is in the PVS at all. */
  isKept: boolean;
  line?: [Vec3, Vec3];
}

/** Feeds a document to a draft, and holds what the draft finds out about it as signals. */
export class Insight {
  leaves: ShownLeaves | undefined;
  verdict: Verdict | undefined;
  /** For each leaf inside the level, the triangles in its PVS. It is undefined while a new tree is being measured. */
  heat: { tree: LeafTree; triangles: Float64Array } | undefined;
  props: { middle: Vec3; triangles: number }[] = [];
  progress = 0;
  paused = false;
  /** The draft's tree, unless the draft is behind the document. */
  tree: LeafTree | undefined;
  /** The last costs that the draft finished, and the tree that they belong to. */
  measured: (LeafCosts & { tree: LeafTree }) | undefined;

  constructor(
    private readonly document: LevelDocument,
    private readonly draft: Draft,
    onError: (error: unknown) => void,
  ) {
    observe(this, 'leaves', 'verdict', 'heat', 'props', 'progress', 'paused', 'tree', 'measured');
    observe(this, 'costs', 'isCurrent', 'isDone');
    draft.on('progress', () => batch(() => this.readDraft()));
    draft.on('error', onError);
    // The tool draws the level itself, and needs only the costs of the draft's meshes.
    draft.setCutaway({ height: -Infinity, focus: [0, 0, 0] });
    document.on('change', () => draft.update(document.model, document.design));
    draft.update(document.model, document.design);
    effect(() => {
      const [{ tree }, { selection, design }] = [this, document];
      const names = design.leaves.map(({ name }) => name);
      if (tree) untracked(() => void this.look(tree, names, selection).catch(onError));
    });
    effect(() => {
      if (this.isDone && this.costs) this.sumHeat(this.costs).catch(onError);
    });
  }

  get isDone(): boolean {
    return this.progress === 1;
  }

  /** Whether `leaves` matches the document as it stands. */
  get isCurrent(): boolean {
    const { tree, leaves } = this;
    return !!tree && leaves?.tree === tree && leaves.leaf === this.leafOf(this.document.selection);
  }

  get costs(): Costs | undefined {
    const { measured, props } = this;
    if (!measured) return undefined;
    const propTriangles = new Float64Array(measured.tree.count);
    for (const { middle, triangles } of props) propTriangles[measured.tree.leafAt(...middle)] += triangles;
    return { ...measured, propTriangles };
  }

  togglePause(): void {
    this.draft.paused = !this.paused;
  }

  /** Returns the authored or automatic leaf that holds a voxel. Outside the level there is none. */
  selectionAt(voxel: Vec3): Selection {
    const index = itemsOf(this.document.file, 'leaves').findIndex((leaf) => boxContains(leaf, ...voxel));
    if (index >= 0) return { kind: 'leaves', index };
    const tree = this.tree ?? this.draft.tree;
    const leaf = tree?.leafAt(...voxel) ?? Infinity;
    return tree && leaf < tree.firstOutside ? { kind: 'automatic', box: tree.box(leaf) } : NOTHING;
  }

  nameOf(leaf: number): string {
    const { tree, names } = this.leaves!;
    return names[leaf] ?? (leaf < tree.firstOutside ? `automatic ${leaf}` : 'outside');
  }

  leafOf(selection: Selection): number | undefined {
    if (selection.kind === 'leaves') return selection.index;
    return selection.kind === 'automatic' ? this.draft.tree?.leafAt(...selection.box.min) : undefined;
  }

  /** Finds out why a leaf is in the selected leaf's PVS. */
  async explain(to: number): Promise<void> {
    const { leaves } = this;
    if (leaves?.leaf === undefined || !this.isCurrent) return;
    const isKept = leaves.pvs!.includes(to);
    const found = isKept ? await this.draft.sightline(leaves.leaf, to) : {};
    if (found && leaves === this.leaves) this.verdict = { to, isKept, ...found };
  }

  private readDraft(): void {
    const { tree, costs, progress, paused, isBehind } = this.draft;
    Object.assign(this, { progress, paused, tree: isBehind ? undefined : tree });
    if (!costs || costs.triangles === this.measured?.triangles) return;
    this.measured = { ...costs, tree: tree! };
    this.heat = undefined;
  }

  private async look(tree: LeafTree, names: string[], selection: Selection): Promise<void> {
    const { document, leaves: old } = this;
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
      this.leaves = { tree, names, leaf, pvs };
      if (!isKnown) this.verdict = undefined;
    });
  }

  private async sumHeat(costs: Costs): Promise<void> {
    const { tree, triangles: own, propTriangles } = costs;
    const triangles = await this.draft.sumOverPvs(own.map((count, leaf) => count + propTriangles[leaf]));
    if (triangles && costs === this.costs) this.heat = { tree, triangles };
  }
}
