import { type Box, type Vec3, boxSize, vec3 } from 'voxleaf';
import { ENTRIES, FROM_INSIDE, OCTANTS, connectSection } from './connectivity.js';
import { SECTION_SIZE, cubesOver } from './sections.js';

export interface SectionView {
  readonly eye: ArrayLike<number>;
  meetsBox(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): boolean;
}

/** The least and greatest slope in each of three planes. Plane `p` has axis `p` as its run and the next as its rise. */
const SLOPES = 6;

/** Sections are grown by this many voxels, to allow for rounding and for an eye exactly on a border. */
const MARGIN = 1e-3;

/**
 * The baseline: an outward search through the faces of 16³ sections, under the rules of the Sodium renderer in 2026.
 *
 * - A section joins two faces only by steps that lead away from the eye.
 * - The search carries the slopes that a ray can have in each of the three planes, and stops where none is left.
 * - A ray crosses a section from one face to the opposite one only if that is its steepest axis.
 *
 * Where Sodium rounds, this is exact: it searches each octant by itself, from the eye and not from the eye's section.
 */
export class SectionGraph {
  private readonly box: Box;
  private readonly strides: Vec3;
  private readonly corners: Int32Array;
  private readonly exits: Uint8Array;
  /** For each section and entry, this holds the slopes of the rays that come in that way. */
  private readonly slopes: Float64Array;
  /** Each section has a bit for each entry that the current search has used. */
  private readonly entered: Uint8Array;
  private readonly queue: Int32Array;
  private queued = 0;
  /** These are the distances from the eye to the current section's two faces along each axis. */
  private readonly near = new Float64Array(3);
  private readonly far = new Float64Array(3);
  private readonly face = new Float64Array(SLOPES);
  private readonly narrowed = new Float64Array(SLOPES);
  private readonly leaving = new Float64Array(SLOPES);

  /** `box` is aligned to sections, which are numbered as `cubesOver` lists them. Each is opaque until it is set. */
  constructor(box: Box) {
    const sections = cubesOver(box);
    const counts = vec3((axis) => boxSize(box)[axis] / SECTION_SIZE);
    this.box = box;
    this.strides = [1, counts[0], counts[0] * counts[1]];
    this.corners = Int32Array.from(sections.flatMap(({ min }) => min));
    this.exits = new Uint8Array(sections.length * OCTANTS * ENTRIES);
    this.slopes = new Float64Array(sections.length * ENTRIES * SLOPES);
    this.entered = new Uint8Array(sections.length);
    this.queue = new Int32Array(sections.length);
  }

  /** Recomputes which faces of a section are connected, as an engine must whenever one of its voxels changes. */
  setSection(section: number, opaque: Uint8Array): void {
    connectSection(opaque, this.exits.subarray(section * OCTANTS * ENTRIES));
  }

  /** Adds the sections that an eye in the box may see. */
  search(view: SectionView, into: Set<number>): void {
    let start = 0;
    for (let axis = 0; axis < 3; axis++)
      start += this.strides[axis] * Math.floor((view.eye[axis] - this.box.min[axis]) / SECTION_SIZE);
    for (let slot = 0; slot < SLOPES; slot++)
      this.slopes[(start * ENTRIES + FROM_INSIDE) * SLOPES + slot] = slot & 1 ? Infinity : 0;
    for (let octant = 0; octant < OCTANTS; octant++) this.searchOctant(view, octant, start, into);
  }

  /** The search is breadth first, so every way into a section is known before it is left. */
  private searchOctant(view: SectionView, octant: number, start: number, into: Set<number>): void {
    const { queue, entered, corners, near } = this;
    queue[0] = start;
    entered[start] = 1 << FROM_INSIDE;
    this.queued = 1;
    for (let at = 0; at < this.queued; at++) {
      const section = queue[at];
      const x = corners[3 * section];
      const y = corners[3 * section + 1];
      const z = corners[3 * section + 2];
      const inView = view.meetsBox(x, y, z, x + SECTION_SIZE, y + SECTION_SIZE, z + SECTION_SIZE);
      if (inView) into.add(section);
      this.measure(view.eye, octant, section);
      // On its way to the near plane, a ray can pass through sections that are not in the frustum.
      if (inView || near[0] + near[1] + near[2] < 1)
        for (let axis = 0; axis < 3; axis++) this.leave(section, octant, axis);
      entered[section] = 0;
    }
  }

  private measure(eye: ArrayLike<number>, octant: number, section: number): void {
    for (let axis = 0; axis < 3; axis++) {
      const low = this.corners[3 * section + axis] - eye[axis];
      const near = (octant >> axis) & 1 ? -low - SECTION_SIZE : low;
      this.near[axis] = Math.max(0, near - MARGIN);
      this.far[axis] = near + SECTION_SIZE + MARGIN;
    }
  }

  private leave(section: number, octant: number, axis: number): void {
    const { entered, leaving, narrowed } = this;
    let any = false;
    this.findFaceSlopes(axis);
    for (let entry = 0; entry < ENTRIES; entry++) {
      const joined = (entered[section] >> entry) & (this.exits[(section * OCTANTS + octant) * ENTRIES + entry] >> axis);
      if ((joined & 1) === 0 || !this.narrow(section, entry, axis)) continue;
      for (let slot = 0; slot < SLOPES; slot += 2) {
        leaving[slot] = any ? Math.min(leaving[slot], narrowed[slot]) : narrowed[slot];
        leaving[slot + 1] = any ? Math.max(leaving[slot + 1], narrowed[slot + 1]) : narrowed[slot + 1];
      }
      any = true;
    }
    if (any) this.enterNext(section, axis, (octant >> axis) & 1 ? -1 : 1);
  }

  private enterNext(section: number, axis: number, step: number): void {
    const corner = this.corners[3 * section + axis] + step * SECTION_SIZE;
    if (corner < this.box.min[axis] || corner >= this.box.max[axis]) return;
    const next = section + step * this.strides[axis];
    if (this.entered[next] === 0) this.queue[this.queued++] = next;
    this.entered[next] |= 1 << axis;
    for (let slot = 0; slot < SLOPES; slot++) this.slopes[(next * ENTRIES + axis) * SLOPES + slot] = this.leaving[slot];
  }

  /** Finds the slopes of the rays through the current section's far face along an axis. */
  private findFaceSlopes(axis: number): void {
    const { near, far, face } = this;
    const atFace = Math.max(0, far[axis] - 2 * MARGIN);
    for (let run = 0; run < 3; run++) {
      const rise = (run + 1) % 3;
      face[2 * run] = (rise === axis ? atFace : near[rise]) / far[run];
      face[2 * run + 1] = far[rise] / (run === axis ? atFace : near[run]);
    }
  }

  /** Finds the slopes of the rays that come in by `entry` and leave along `axis`, and says whether there are any. */
  private narrow(section: number, entry: number, axis: number): boolean {
    const { slopes, face, narrowed } = this;
    const at = (section * ENTRIES + entry) * SLOPES;
    for (let run = 0; run < 3; run++) {
      let least = Math.max(slopes[at + 2 * run], face[2 * run]);
      let most = Math.min(slopes[at + 2 * run + 1], face[2 * run + 1]);
      if (entry === axis && run === axis) most = Math.min(most, 1);
      if (entry === axis && (run + 1) % 3 === axis) least = Math.max(least, 1);
      if (least > most) return false;
      narrowed[2 * run] = least;
      narrowed[2 * run + 1] = most;
    }
    return true;
  }
}
