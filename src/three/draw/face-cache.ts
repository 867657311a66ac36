import type { FaceEncoder } from '../../mesh/face-texels.js';
import type { PieceMesh } from '../../mesh/piece-mesh.js';
import { type FaceAtlas, NO_TEXELS } from '../material/face-atlas.js';

/** The range of the atlas that one batch owns. Texels are appended to it, along with the vertices of their quads. */
export class FaceCache {
  used = 0;
  private range = NO_TEXELS;
  private flagged = 0;

  constructor(
    private readonly atlas: FaceAtlas,
    private readonly encoder: FaceEncoder,
  ) {}

  get capacity(): number {
    return this.range.count;
  }

  /** Forgets all texels. It takes the lowest range that is free, so that the atlas can shrink. */
  reset(capacity: number): void {
    this.used = this.flagged = 0;
    this.range = this.atlas.exchange(this.range, capacity);
  }

  /** Appends the texels of the quad at an offset in a mesh's `quads`, and returns the index in the atlas of the first. */
  add({ quads, faces }: PieceMesh, at: number): number {
    const first = this.range.first + this.used;
    this.used += this.encoder.write(quads, at, faces, this.atlas.texels, first);
    return first;
  }

  /** Marks the new texels for upload. */
  flag(): void {
    if (this.used > this.flagged) this.atlas.flag(this.range.first + this.flagged, this.range.first + this.used);
    this.flagged = this.used;
  }
}
