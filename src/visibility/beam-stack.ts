import { grown } from '../voxels/grown.js';
import type { Beam } from './beam.js';
import { LINE_SET_NUMBERS } from './line-set.js';

/** The lines of u and of v, then the slab, the mask's rectangle, where its words are saved, and its gap. */
const FRAME_NUMBERS = 2 * LINE_SET_NUMBERS + 8;

const MAX_DEPTH = 64;

/** Saved states of a beam, so that its parts can be traced one after another. */
export class BeamStack {
  private depth = 0;
  private readonly beam: Beam;
  private readonly frames = new Float64Array(MAX_DEPTH * FRAME_NUMBERS);
  private words = new Int32Array(4096);
  private usedWords = 0;

  constructor(beam: Beam) {
    this.beam = beam;
  }

  get hasRoom(): boolean {
    return this.depth < MAX_DEPTH;
  }

  /**
   * After a step: if a wall divides the mask, keeps only the part below it and returns true. Each part then narrows
   * to its own doorway, and cannot leak into the other's shadow. `resumePastGap` gives the other part.
   */
  forkAtGap(): boolean {
    const { beam } = this;
    if ((beam.gapU === 0 && beam.gapV === 0) || beam.isAtSource || !this.hasRoom) return false;
    this.push();
    beam.keepSideOfGap(-1);
    return true;
  }

  resumePastGap(): void {
    this.pop();
    this.beam.keepSideOfGap(1);
  }

  push(): void {
    const { beam, frames } = this;
    const start = this.depth++ * FRAME_NUMBERS;
    const at = start + 2 * LINE_SET_NUMBERS;
    beam.u.save(frames, start);
    beam.v.save(frames, start + LINE_SET_NUMBERS);
    frames[at] = beam.slab;
    frames[at + 1] = beam.u0;
    frames[at + 2] = beam.u1;
    frames[at + 3] = beam.v0;
    frames[at + 4] = beam.v1;
    frames[at + 5] = this.usedWords;
    frames[at + 6] = beam.gapU;
    frames[at + 7] = beam.gapV;
    const needed = this.usedWords + (((beam.u1 - beam.u0) >> 5) + 2) * Math.abs(beam.v1 - beam.v0);
    if (needed > this.words.length) this.words = grown(this.words, needed);
    this.usedWords = this.copyMask(true);
  }

  pop(): void {
    const { beam, frames } = this;
    const start = --this.depth * FRAME_NUMBERS;
    const at = start + 2 * LINE_SET_NUMBERS;
    beam.u.restore(frames, start);
    beam.v.restore(frames, start + LINE_SET_NUMBERS);
    beam.resume(frames[at] | 0, frames[at + 1] | 0, frames[at + 2] | 0, frames[at + 3] | 0, frames[at + 4] | 0);
    this.usedWords = frames[at + 5] | 0;
    beam.gapU = frames[at + 6] | 0;
    beam.gapV = frames[at + 7] | 0;
    this.copyMask(false);
  }

  /** Copies the part of the mask that is in use to the words from `usedWords` on, or back. Returns their end. */
  private copyMask(save: boolean): number {
    const { mask, rowCount, u0, u1, v0, v1 } = this.beam;
    const { words } = this;
    let to = this.usedWords;
    for (let word = u0 >> 5; u0 < u1 && word << 5 < u1; word++)
      for (let row = v0, at = word * rowCount + row; row < v1; row++, at++, to++) {
        if (save) words[to] = mask[at];
        else mask[at] = words[to];
      }
    return to;
  }
}
