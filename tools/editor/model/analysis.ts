import { batch } from '@preact/signals-core';
import { Box3, Ray, Vector3 } from 'three';
import { type Door, type LeafTree, type Start, type Vec3, boxContains } from 'voxleaf';
import type { DoorState, Draft, LeafCosts, LeafOpening } from 'voxleaf/bake';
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
  /** The one of `readings` that is shown. */
  pvs?: Int32Array;
  readings?: Record<DoorState, Int32Array>;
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
  isInClosedPvs: boolean;
  line?: [Vec3, Vec3];
  /** The names of the doors that the line passes through. */
  doors: string[];
}

/** How many of the selected leaf's openings are shown. */
const SHOWN_OPENINGS = 4;

function doorsOn(doors: Door[], [from, to]: [Vec3, Vec3]): string[] {
  const [start, end, point] = [new Vector3(...from), new Vector3(...to), new Vector3()];
  const ray = new Ray(start).lookAt(end);
  const isCrossed = ({ min, max }: Door): boolean => {
    const box = new Box3(new Vector3(...min), new Vector3(...max));
    return (
      box.containsPoint(start) || (!!ray.intersectBox(box, point) && point.distanceTo(start) <= end.distanceTo(start))
    );
  };
  return [...new Set(doors.filter((door) => door.occludes !== false && isCrossed(door)).map(({ name }) => name))];
}

/** Feeds a document to the live rebake, and holds the results as signals. */
export class Analysis {
  leaves: ShownLeaves | undefined;
  explanation: Explanation | undefined;
  /** The last costs that the draft finished. Their tree may be older than that of `leaves`. */
  costs: Costs | undefined;
  /** For each leaf inside the level, the triangles in its PVS. It is undefined while a new tree is being measured. */
  heats: ({ tree: LeafTree } & Record<DoorState, Float64Array>) | undefined;
  /** Which reading the tints, the heat map and the budget show. */
  doors: DoorState = 'open';
  /** The openings of the selected leaf, and the leaves on screen that they were found for. */
  openings: { of: ShownLeaves; found: LeafOpening[] } | undefined;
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
    observe(this, 'leaves', 'explanation', 'costs', 'heats', 'start', 'progress', 'paused', 'tree', 'meshCosts');
    observe(this, 'doors', 'openings', 'heat', 'hasDoors', 'costliestOpenings');
    draft.on('progress', () => {
      const { tree, costs, progress, paused, isBehind } = draft;
      batch(() => Object.assign(this, { progress, paused, tree: isBehind ? undefined : tree, meshCosts: costs }));
    });
    draft.on('error', onError);
    // The tool draws the level itself, and needs only the costs of the draft's meshes.
    draft.setCutaway({ height: -Infinity, focus: [0, 0, 0] });
    watch(
      () => [document.model, document.file.leaves, document.selection, document.file.doors, this.tree, this.doors],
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

  get hasDoors(): boolean {
    return this.document.design.doors.some(({ occludes }) => occludes !== false);
  }

  get heat(): { tree: LeafTree; triangles: Float64Array } | undefined {
    return this.heats && { tree: this.heats.tree, triangles: this.heats[this.doors] };
  }

  /** The openings of the selected leaf through which the most triangles are seen. */
  get costliestOpenings(): (LeafOpening & { triangles: number })[] {
    const { openings, costs, leaves } = this;
    if (!openings || !costs || openings.of !== leaves || costs.tree !== leaves.tree) return [];
    const add = (sum: number, leaf: number): number => sum + costs.triangles[leaf] + costs.propTriangles[leaf];
    return openings.found
      .map((opening) => ({ ...opening, triangles: opening.leaves.reduce(add, 0) }))
      .filter(({ triangles }) => triangles > 0)
      .sort((a, b) => b.triangles - a.triangles)
      .slice(0, SHOWN_OPENINGS);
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
    const [isInPvs, isInClosedPvs] = [leaves.readings!.open.includes(to), leaves.readings!.closed.includes(to)];
    // A line that no door can block is the better answer, so it is looked for first.
    let found = isInClosedPvs && this.hasDoors ? await this.draft.sightline(leaves.leaf, to, 'closed') : {};
    if (found && !found.line && isInPvs) found = await this.draft.sightline(leaves.leaf, to);
    if (!found || leaves !== this.leaves) return;
    const doors = found.line ? doorsOn(this.document.design.doors, found.line) : [];
    this.explanation = { to, isInPvs, isInClosedPvs, doors, ...found };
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
    const readings = isKnown
      ? old.readings
      : leaf === undefined
        ? undefined
        : await this.read((doors) => this.draft.pvsOf(leaf, doors));
    if (document.selection !== selection || (isLeaf(selection) && !readings)) return;
    const names = document.design.leaves.map(({ name }) => name);
    const shown = { tree, names, leaf, readings, pvs: readings?.[this.doors] };
    batch(() => {
      this.leaves = shown;
      if (!isKnown) this.explanation = undefined;
    });
    const found = leaf !== undefined && (await this.draft.openingsOf(leaf, this.doors));
    if (found) this.openings = { of: shown, found };
  }

  /** Asks the draft a question with doors open and with doors closed. */
  private async read<Answer>(
    ask: (doors: DoorState) => Promise<Answer | undefined>,
  ): Promise<Record<DoorState, Answer> | undefined> {
    const open = await ask('open');
    const closed = open && this.hasDoors ? await ask('closed') : open;
    return open && closed ? { open, closed } : undefined;
  }

  private addProps(meshCosts: LeafCosts): void {
    const { props, measured } = this.models;
    const tree = this.draft.tree!;
    const propTriangles = new Float64Array(tree.count);
    for (const { model, bounds } of props)
      propTriangles[tree.leafAt(...centreOf(bounds))] += measured.get(model)?.triangles ?? 0;
    this.costs = { ...meshCosts, tree, propTriangles };
    if (this.heats?.tree !== tree) this.heats = undefined;
  }

  private async sumHeat(costs: Costs): Promise<void> {
    const { tree, triangles: own, propTriangles } = costs;
    const all = own.map((count, leaf) => count + propTriangles[leaf]);
    const readings = await this.read((doors) => this.draft.sumOverPvs(all, doors));
    if (readings && costs === this.costs) this.heats = { tree, ...readings };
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
