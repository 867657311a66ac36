import { DataArrayTexture, RGBAIntegerFormat, UnsignedIntType } from 'three';
import { TEXEL_WORDS } from '../../mesh/face-texels.js';
import { RangeAllocator } from './range-allocator.js';

/** A row of the atlas holds 2⁹ texels. */
export const ROW_BITS = 9;

/** Each changed page is one upload, so there are few. At the 2,048 rows that WebGL 2 promises, they hold 67 million texels. */
const MAX_PAGES = 64;

/** The atlas is resized to this multiple of what it must hold. It shrinks once half of it is free at the end. */
const HEADROOM = 1.25;

/** A smaller atlas is not worth compacting. */
const MIN_SPARSE_TEXELS = 2 ** 16;

export interface TexelRange {
  readonly first: number;
  readonly count: number;
}

export const NO_TEXELS: TexelRange = { first: 0, count: 0 };

/**
 * The colour, light and ambient occlusion of the faces that are drawn, in one array texture with a texel for each. Its
 * layers are pages, which are uploaded one by one. It keeps its copy, so a lost context recovers.
 */
export class FaceAtlas {
  /** These two are replaced whenever the atlas is resized. */
  texture!: DataArrayTexture;
  texels = new Uint32Array(0);
  /** A page has `2 ** pageBits` rows. */
  pageBits = 0;
  private readonly ranges = new RangeAllocator();
  private uploadsAllPages = true;

  constructor() {
    this.resize();
  }

  get bytes(): number {
    return this.texels.byteLength;
  }

  /** Whether it is mostly gaps, below a range that keeps it from shrinking. */
  get isSparse(): boolean {
    return this.ranges.end > MIN_SPARSE_TEXELS && this.ranges.used < this.ranges.end / 4;
  }

  /** Gives back a range of texels, which may be empty, and returns the lowest free one that is `count` long. */
  exchange(old: TexelRange, count: number): TexelRange {
    const { ranges } = this;
    if (old.count > 0) ranges.free(old.first, old.count);
    const first = count > 0 ? ranges.allocate(count) : 0;
    const words = TEXEL_WORDS * ranges.end;
    if (words > this.texels.length || (2 * words < this.texels.length && this.texture.image.depth > 2)) this.resize();
    return { first, count };
  }

  /** Marks a range of texels for upload. */
  flag(from: number, to: number): void {
    const shift = ROW_BITS + this.pageBits;
    for (let page = from >> shift; page <= (to - 1) >> shift && !this.uploadsAllPages; page++)
      this.texture.addLayerUpdate(page);
    this.texture.needsUpdate = true;
  }

  /** Makes the next upload a whole one. A renderer that has no copy yet would otherwise take only the changed pages. */
  uploadAllPages(): void {
    this.uploadsAllPages = true;
    this.texture.clearLayerUpdates();
  }

  private resize(): void {
    const old = this.texture as DataArrayTexture | undefined;
    const rows = Math.ceil((HEADROOM * this.ranges.end + 1) / 2 ** ROW_BITS);
    this.pageBits = Math.max(0, Math.ceil(Math.log2(rows / MAX_PAGES)));
    const height = 2 ** this.pageBits;
    const depth = Math.ceil(rows / height);
    const texels = new Uint32Array((TEXEL_WORDS << ROW_BITS) * height * depth);
    texels.set(this.texels.subarray(0, texels.length));
    this.texels = texels;
    this.texture = Object.assign(new DataArrayTexture(texels, 2 ** ROW_BITS, height, depth), {
      format: RGBAIntegerFormat,
      type: UnsignedIntType,
      onUpdate: () => (this.uploadsAllPages = false),
      needsUpdate: true,
    });
    this.uploadAllPages();
    // A mirror's pass runs inside the main one, whose WebGPU commands still need the old texture.
    if (old) queueMicrotask(() => old.dispose());
  }
}

let shared: FaceAtlas | undefined;

/** Returns the atlas of the meshes that `attachVoxelAttributes` sets up. Each world has an atlas of its own. */
export const sharedAtlas = (): FaceAtlas => (shared ??= new FaceAtlas());
