import type { LeafTree } from '../leaves/leaf-tree.js';
import type { Quality } from '../leaves/quality.js';
import { U, V, W } from '../voxels/axis-roles.js';
import type { Orientation } from '../voxels/orientation.js';
import { Beam } from './beam.js';
import { BeamStack } from './beam-stack.js';
import { LeafFinder } from './leaf-finder.js';
import { Probe } from './probe.js';

/** What one source may spend in one orientation. Running out of any of it only makes the result larger. */
interface Effort {
  /** Halves that are swept again from the source. */
  halves: number;
  /** Times that the beam is parted where a wall divides it. */
  forks: number;
  /** A beam that touches no more voxels across than this is not worth halving. */
  thin: number;
}

const EFFORTS: Record<Quality, Effort> = {
  draft: { halves: 0, forks: 16, thin: 8 },
  normal: { halves: 12, forks: 200, thin: 8 },
  fine: { halves: 32, forks: 800, thin: 3 },
};

// Past this much `Beam.work`, a beam sees all that lies ahead of it. Where there are few leaves, there are few to
// rule out, so a vast empty level is cheap.
const WORK_LIMIT = 100_000;
const WORK_LIMIT_PER_LEAF = 1000;

/** What a beam touches within this many slabs of its source is nearly always visible, and is not questioned. */
const NEAR_SLABS = 12;
/** A beam is halved for its width this far past the leaf that it touched, since it mostly goes on. */
const LEAD = 20;
/** After this much work, a beam checks that anything is left to find ahead of it. */
const LOOK_AHEAD_WORK = 4000;

/** Collects the leaves that lines through boxes can reach. All outside leaves go by the index of the first. */
export class RegionSweep {
  /** Grows with the time spent, and is the same on every machine. */
  work = 0;
  private readonly tree: LeafTree;
  private readonly effort: Effort;
  private readonly workLimit: number;
  private readonly beam: Beam;
  private readonly stack: BeamStack;
  private readonly finder: LeafFinder;
  private readonly probe: Probe;
  private found: number[] = [];
  private mayHalve = false;
  private forksLeft = 0;

  constructor(orientation: Orientation, tree: LeafTree, quality: Quality, workLimit?: number) {
    this.tree = tree;
    this.effort = EFFORTS[quality];
    this.workLimit = workLimit ?? WORK_LIMIT + WORK_LIMIT_PER_LEAF * tree.firstOutside;
    this.beam = new Beam(orientation);
    this.stack = new BeamStack(this.beam);
    this.finder = new LeafFinder(tree, this.beam, (leaf, box) => this.isDoubtful(leaf, box));
    this.finder.wanted.fill(1);
    this.probe = new Probe(tree, this.beam, this.accept);
  }

  /** Starts a new result that holds these leaves, and that depends on no earlier result. */
  begin(leaves: number[]): void {
    this.probe.seed(leaves[0]);
    for (const leaf of leaves) this.accept(leaf);
  }

  /** Follows the lines of one orientation from a box. Those through a flat box start in the voxels behind it. */
  sweep(orientation: Orientation, levelBox: Int32Array): void {
    const { beam, effort } = this;
    const { source } = beam;
    beam.orientation = orientation;
    orientation.fromLevel(levelBox, source);
    beam.u.setThrough(source[U], source[U + 3], source[W], source[W + 3]);
    beam.v.setThrough(source[V], source[V + 3], source[W], source[W + 3]);
    for (let role = 0; role < 3; role++) if (source[role] === source[role + 3]) source[role]--;
    beam.work = 0;
    beam.rewind();
    this.finder.reset();
    this.forksLeft = effort.forks;
    const volume = (source[U + 3] - source[U]) * (source[V + 3] - source[V]) * (source[W + 3] - source[W]);
    if (volume / 32 > this.workLimit) this.finder.searchAhead(0, this.accept);
    else this.trace(0, effort.halves);
    this.work += beam.work;
  }

  /** The result as a row, with every outside leaf if it has one. */
  end(): Int32Array {
    const { found, tree } = this;
    const { wanted } = this.finder;
    const seesOutside = wanted[tree.firstOutside] === 0;
    for (const leaf of found) wanted[leaf] = 1;
    if (seesOutside) for (let leaf = tree.firstOutside + 1; leaf < tree.count; leaf++) found.push(leaf);
    this.found = [];
    return new Int32Array(found).sort();
  }

  private readonly accept = (leaf: number): false => {
    const { wanted } = this.finder;
    const index = Math.min(leaf, this.tree.firstOutside);
    if (wanted[index] === 1) this.found.push(index);
    wanted[index] = 0;
    return false;
  };

  /** Accepts a touched leaf, unless a narrower beam could yet rule it out and a ray does not confirm it. */
  private isDoubtful(leaf: number, touchedBox: Int32Array): boolean {
    if (!this.mayHalve) return this.accept(leaf);
    this.probe.castAt(touchedBox);
    return this.finder.wanted[leaf] === 1;
  }

  private isWorthHalving(): boolean {
    const { touchedBox: step, source } = this.beam;
    const width = Math.max(step[U + 3] - step[U], step[V + 3] - step[V]);
    return width > this.effort.thin && step[W] - source[W + 3] >= NEAR_SLABS && this.stack.hasRoom;
  }

  /** Runs the beam to its end. What it touches before slab `from` is already accepted. Returns the halves spent. */
  private trace(from: number, halves: number): number {
    const { beam, finder, stack } = this;
    let lookAheadAt = beam.work + LOOK_AHEAD_WORK;
    let spent = 0;
    while (beam.isAlive) {
      const { slab } = beam;
      if (beam.work > lookAheadAt) {
        if (!finder.searchAhead(Math.max(from, slab), beam.work > this.workLimit ? this.accept : stop)) break;
        lookAheadAt = beam.work + LOOK_AHEAD_WORK;
      }
      beam.step();
      this.mayHalve = halves - spent >= 2 && this.isWorthHalving();
      if (slab >= from && finder.searchStep()) return spent + this.traceHalves(slab, halves - spent);
      if (this.forksLeft > 0 && stack.forkAtGap()) {
        this.forksLeft--;
        beam.narrow();
        spent += this.trace(from, (halves - spent) >> 1);
        stack.resumePastGap();
      }
      beam.narrow();
    }
    return spent;
  }

  /** Halves the beam at its widest end, and sweeps both halves from the source. Returns the halves spent. */
  private traceHalves(slab: number, halves: number): number {
    const { beam, stack } = this;
    const near = beam.source[W];
    const far = slab + LEAD;
    const widthU = Math.max(beam.u.widthAt(near), beam.u.widthAt(far));
    const widthV = Math.max(beam.v.widthAt(near), beam.v.widthAt(far));
    const lines = widthU > widthV ? beam.u : beam.v;
    const w = lines.widthAt(near) > lines.widthAt(far) ? near : far;
    lines.project(w);
    const middle = (lines.low + lines.high) / 2;
    beam.rewind();
    stack.push();
    lines.clip(w, middle, -1);
    const spent = 2 + this.trace(slab, (halves - 2) >> 1);
    stack.pop();
    lines.clip(w, middle, 1);
    return spent + this.trace(slab, halves - spent);
  }
}

const stop = (): true => true;
