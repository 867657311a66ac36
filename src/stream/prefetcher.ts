import type { Level } from '../level/level.js';
import type { Door } from '../pack/content.js';
import { vec3 } from '../voxels/box.js';
import type { Cell } from './cell.js';
import type { Cells } from './cells.js';
import type { Demand } from './demand.js';
import type { DoorTest, LeafGraph } from './leaf-graph.js';
import type { PvsRequests } from './pvs-requests.js';
import { requestFor } from './request.js';
import type { Scheduler } from './scheduler.js';
import type { StreamSettings } from './stream-settings.js';
import type { TileTree } from './tile-tree.js';
import type { VisibleLeaves } from './visible-leaves.js';
import { type PrefetchOrigin, WorkingSet, distinctOrigins } from './working-set.js';

/** The milliseconds that are allowed for the cells of a plan to be fetched and meshed. */
const LOAD_TIME = 300;

/** A plan that has taken this many frames is finished whatever it costs, since a late plan means holes. */
const MAX_PLAN_FRAMES = 12;

interface PrefetcherParts {
  readonly level: Level;
  readonly settings: StreamSettings;
  readonly cells: Cells;
  readonly tiles: TileTree;
  readonly graph: LeafGraph;
  readonly pvsRequests: PvsRequests;
  readonly scheduler: Scheduler;
  readonly isOpen: DoorTest;
  /** Returns the demands of the views in use. */
  readonly demands: () => Demand[];
  /** Whether a promise may be waiting for cells that no view wants yet. */
  readonly isWaiting: () => boolean;
}

/** Plans what is to be resident before it is seen: it requests the working set, and evicts the rest. */
export class Prefetcher {
  /** Where each view's eye was when the last plan began. */
  private plannedEyes = new Map<Demand, number[]>();
  private plan: { steps: Generator<void>; frames: number } | undefined;
  private isPlanDue = false;
  private isEvictionDue = false;
  private isUrgent = true;

  constructor(private readonly parts: PrefetcherParts) {}

  get hasWork(): boolean {
    return this.isPlanDue || this.plan !== undefined;
  }

  /** Asks for a new plan, after any that is under way. */
  replan({ evict = false } = {}): void {
    this.isPlanDue = true;
    this.isEvictionDue ||= evict;
  }

  /** Makes the next plan in one frame. It is for a start or a teleport, when nothing around the eye is prefetched. */
  hurry(): void {
    this.plan = undefined;
    this.isPlanDue = this.isUrgent = true;
  }

  /** Whether an eye has moved farther since the last plan than it was expected to between two checks. */
  isOutrun(demand: Demand): boolean {
    const from = this.plannedEyes.get(demand);
    return !from || !this.isWithinOneCheck(from, demand.visible.eye);
  }

  /** Whether the last plan serves an eye at a place, so that going there is no teleport. */
  covers(eye: ArrayLike<number>): boolean {
    return [...this.plannedEyes.values()].some((from) => this.isWithinOneCheck(from, eye));
  }

  /** Works on the plan for one frame. It takes one step at least. */
  advance(hasTime: () => boolean): void {
    if (!this.hasWork) return;
    const plan = (this.plan ??= { steps: this.planSteps(), frames: 0 });
    const mustFinish = this.isUrgent || ++plan.frames >= MAX_PLAN_FRAMES;
    this.isUrgent = false;
    do if (plan.steps.next().done) this.plan = undefined;
    while (this.plan && (mustFinish || hasTime()));
  }

  /** Returns the missing cells that the eyes may see through a door, nearest first, or a promise while PVS must load. */
  cellsBehind(door: Door): Cell[] | Promise<Cell[]> {
    const { graph, isOpen, demands } = this.parts;
    const origins = distinctOrigins(demands().map(({ visible }) => originOf(visible, 0)));
    const workingSet = this.createWorkingSet();
    const behind = graph.unblocked(graph.leavesAt(door), isOpen, workingSet.lacking);
    if (!behind) return [];
    for (const origin of origins) Array.from(workingSet.add(origin));
    if (workingSet.lacking.size > 0)
      return Promise.all([...workingSet.lacking].map((leaf) => graph.load(leaf))).then(() => this.cellsBehind(door));
    return workingSet.nearestFirst([...workingSet.turning].filter(({ leaf }) => behind.has(leaf)));
  }

  private isWithinOneCheck(from: number[], to: ArrayLike<number>): boolean {
    const { speed, checkInterval } = this.parts.settings;
    return Math.hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]) <= (speed * checkInterval) / 1000;
  }

  private createWorkingSet(): WorkingSet {
    const { level, cells, tiles, graph, isOpen } = this.parts;
    return new WorkingSet(level, cells, tiles, graph, isOpen);
  }

  /** In a wide view this takes several frames. */
  private *planSteps(): Generator<void> {
    const { level, cells, scheduler, settings, pvsRequests, demands, isWaiting } = this.parts;
    const { isEvictionDue } = this;
    this.isPlanDue = this.isEvictionDue = false;
    // An eye may move this far between one check and the arrival of what the next one asks for.
    const reach = (settings.speed * (settings.checkInterval + LOAD_TIME)) / 1000;
    this.plannedEyes = new Map(demands().map((demand) => [demand, [...demand.visible.eye]]));
    const workingSet = this.createWorkingSet();
    for (const origin of distinctOrigins(demands().map(({ visible }) => originOf(visible, reach))))
      yield* workingSet.add(origin);
    workingSet.addDetail(reach);
    pvsRequests.request([...workingSet.lacking]);

    // Cells get the share of the budget that they have now, and the content that they hold gets the rest.
    const wanted = workingSet.within(settings.memoryBudget * (scheduler.cellBytes / scheduler.bytes || 1));
    const lacking = workingSet.nearestFirst(wanted.filter((cell) => !cell.isResident));
    const turning = lacking.filter((cell) => workingSet.turning.has(cell));
    scheduler.replace('turning', [requestFor(turning, settings.memoryBudget)]);
    scheduler.replace('moving', [requestFor(lacking, settings.memoryBudget)]);
    yield;

    if (!isEvictionDue || isWaiting()) return;
    scheduler.evict([...wanted, ...demands().flatMap((demand) => demand.residentCells())]);
    // Tiles keep lists of their cells.
    if (level.coarse) return;
    cells.prune(
      (cell) => cell.isResident || cell.isInFlight || workingSet.distances.has(cell) || scheduler.isQueued(cell),
    );
  }
}

export function originOf(visible: VisibleLeaves, reach: number): PrefetchOrigin {
  const [{ eye, range, depth, orthographic }] = visible.views;
  const origin = { eye: vec3((axis) => eye[axis]), reach, range: Math.min(range, depth), maxHeight: visible.maxHeight };
  return orthographic ? { ...origin, orthographic: visible } : origin;
}
