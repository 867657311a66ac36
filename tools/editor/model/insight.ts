import { type LeafTree, type Vec3, boxContains } from 'voxleaf';
import type { Draft } from 'voxleaf/bake';
import type { LevelDocument } from './document.js';
import { NOTHING, type Selection, centreOf, isLeaf, itemsOf } from './items.js';

/** The leaves that are on show, and the PVS of the selected one. They are replaced together, so nothing flickers. */
export interface Sight {
  tree: LeafTree;
  /** Of the authored leaves, which are the tree's first. */
  names: string[];
  leaf?: number;
  pvs?: Int32Array;
}

/** For each leaf of a tree. A prop counts for the leaf that holds its middle. */
export interface Costs {
  tree: LeafTree;
  triangles: Float64Array;
  propTriangles: Float64Array;
  bytes: Float64Array;
}

export interface PropCost {
  middle: Vec3;
  triangles: number;
}

export interface Verdict {
  to: number;
  /** Whether the leaf is in the PVS at all. */
  isKept: boolean;
  line?: [Vec3, Vec3];
}

/** Feeds a document to a draft, and keeps what the draft finds out about it. */
export class Insight {
  sight: Sight | undefined;
  costs: Costs | undefined;
  /** For each leaf of `costs.tree` inside the level, the triangles in its PVS. */
  heat: Float64Array | undefined;
  /** The answer to "why is this visible?". */
  verdict: Verdict | undefined;
  private props: PropCost[] = [];
  private counted: { of: unknown; props: unknown } | undefined;
  private summed: Costs | undefined;

  constructor(
    private readonly document: LevelDocument,
    private readonly draft: Draft,
    private readonly onError: (error: unknown) => void,
  ) {
    document.on('change', () => draft.update(document.model, document.design));
    document.on('select', () => void this.look().catch(onError));
    draft.on('leaves', () => void this.look().catch(onError));
    draft.on('progress', () => this.count());
    draft.on('error', onError);
    draft.update(document.model, document.design);
  }

  /** Whether `sight` is that of the document as it stands. */
  get isCurrent(): boolean {
    return (
      !this.draft.isBehind &&
      this.sight?.tree === this.draft.tree &&
      this.sight?.leaf === this.leafOf(this.document.selection)
    );
  }

  setProps(props: PropCost[]): void {
    this.props = props;
    this.count();
  }

  /** The authored or automatic leaf that holds a voxel. Outside the level there is none. */
  selectionAt(voxel: Vec3): Selection {
    const index = itemsOf(this.document.file, 'leaves').findIndex((leaf) => boxContains(leaf, ...voxel));
    if (index >= 0) return { kind: 'leaves', index };
    const { tree } = this.draft;
    const leaf = tree?.leafAt(...voxel) ?? Infinity;
    return tree && leaf < tree.firstOutside ? { kind: 'automatic', box: tree.box(leaf) } : NOTHING;
  }

  selectionOf(leaf: number): Selection {
    return this.selectionAt(this.sight!.tree.box(leaf).min);
  }

  nameOf(leaf: number): string {
    const { tree, names } = this.sight!;
    return names[leaf] ?? (leaf < tree.firstOutside ? `automatic ${leaf}` : 'outside');
  }

  leafOf(selection: Selection): number | undefined {
    if (selection.kind === 'leaves') return selection.index;
    return selection.kind === 'automatic' ? this.draft.tree?.leafAt(...selection.box.min) : undefined;
  }

  /** Finds out why a leaf is in the selected leaf's PVS. */
  async explain(to: number): Promise<void> {
    const { sight } = this;
    if (sight?.leaf === undefined || !this.isCurrent) return;
    const isKept = sight.pvs!.includes(to);
    const found = isKept ? await this.draft.sightline(sight.leaf, to) : {};
    if (found && sight === this.sight) this.verdict = { to, isKept, ...found };
  }

  private async look(): Promise<void> {
    const { document, draft } = this;
    const { tree } = draft;
    const { selection } = document;
    if (!tree || draft.isBehind) return;
    if (selection.kind === 'automatic') {
      // Its box may be gone from a new tree.
      document.select(this.selectionAt(centreOf(selection.box)));
      if (document.selection !== selection) return;
    }
    const leaf = this.leafOf(selection);
    const isKnown = this.sight?.tree === tree && this.sight.leaf === leaf;
    const pvs = isKnown ? this.sight!.pvs : leaf === undefined ? undefined : await draft.pvsOf(leaf);
    if (document.selection !== selection || (isLeaf(selection) && !pvs)) return;
    this.sight = { tree, names: document.design.leaves.map(({ name }) => name), leaf, pvs };
    if (!isKnown) this.verdict = undefined;
  }

  private count(): void {
    const { draft, props, counted } = this;
    const { tree, costs } = draft;
    if (!tree || !costs) return;
    if (counted?.of !== costs || counted.props !== props) {
      const propTriangles = new Float64Array(tree.count);
      for (const { middle, triangles } of props) propTriangles[tree.leafAt(...middle)] += triangles;
      this.counted = { of: costs, props };
      if (this.costs?.tree !== tree) this.heat = undefined;
      this.costs = { tree, ...costs, propTriangles };
    }
    if (draft.progress === 1 && this.summed !== this.costs) this.sum(this.costs!).catch(this.onError);
  }

  private async sum(costs: Costs): Promise<void> {
    this.summed = costs;
    const heat = await this.draft.sumOverPvs(costs.triangles.map((count, leaf) => count + costs.propTriangles[leaf]));
    if (costs === this.costs) this.heat = heat;
  }
}
