import { DataArrayTexture, RGIntegerFormat, UnsignedIntType } from 'three';
import { FACE_WORDS } from '../../mesh/piece-mesh.js';
import { RangeAllocator } from './range-allocator.js';

/** A row of the atlas holds 2⁹ faces. A texel is two words, so a face takes one texel and half of the next. */
export const ROW_BITS = 9;
const ROW_TEXELS = (FACE_WORDS << ROW_BITS) / 2;

/** The layers that WebGL 2 and WebGPU promise to an array texture. */
const MAX_PAGES = 256;
const MIN_PAGE_BITS = 3;

/** The atlas is resized to this multiple of what it must hold. It shrinks once half of it is free at the end. */
const HEADROOM = 1.25;

/**
 * The colour, light and ambient occlusion of every resident face, in one array texture that fragments look up by
 * index. Its layers are pages, which are uploaded one by one. It keeps its copy, so a lost context recovers.
 */
export class FaceAtlas {
  readonly texture = new DataArrayTexture();
  /** A page has `2 ** pageBits` rows. */
  pageBits = MIN_PAGE_BITS;
  private words = new Uint32Array(0);
  private readonly ranges = new RangeAllocator();
  private uploadsAllPages = true;

  constructor() {
    this.texture.format = RGIntegerFormat;
    this.texture.type = UnsignedIntType;
    this.texture.onUpdate = () => (this.uploadsAllPages = false);
    this.resize();
  }

  get bytes(): number {
    return this.words.byteLength;
  }

  /** Returns the index of the first face. */
  add(faces: Uint32Array): number {
    const first = this.ranges.allocate(faces.length / FACE_WORDS);
    if (FACE_WORDS * this.ranges.end > this.words.length) this.resize();
    this.write(first, faces);
    return first;
  }

  write(first: number, faces: Uint32Array): void {
    const shift = ROW_BITS + this.pageBits;
    const lastPage = (first + faces.length / FACE_WORDS - 1) >> shift;
    this.words.set(faces, FACE_WORDS * first);
    for (let page = first >> shift; page <= lastPage && !this.uploadsAllPages; page++)
      this.texture.addLayerUpdate(page);
    this.texture.needsUpdate = true;
  }

  remove(first: number, count: number): void {
    this.ranges.free(first, count);
    if (2 * FACE_WORDS * this.ranges.end < this.words.length && this.texture.image.depth > 2) this.resize();
  }

  /** Moves faces to the lowest range that has room, and returns the new index of the first. */
  move(first: number, count: number): number {
    const faces = this.words.slice(FACE_WORDS * first, FACE_WORDS * (first + count));
    this.remove(first, count);
    return this.add(faces);
  }

  /** Returns the word of a face that holds its colour. */
  colorWord(face: number): number {
    return this.words[FACE_WORDS * face + 2];
  }

  /** Makes the next upload a whole one. A renderer that has no copy yet would otherwise take only the changed pages. */
  uploadAllPages(): void {
    this.uploadsAllPages = true;
    this.texture.clearLayerUpdates();
  }

  private resize(): void {
    const { texture, ranges } = this;
    const rows = Math.ceil((HEADROOM * ranges.end + 1) / 2 ** ROW_BITS);
    this.pageBits = Math.max(MIN_PAGE_BITS, Math.ceil(Math.log2(rows / MAX_PAGES)));
    const height = 2 ** this.pageBits;
    const depth = Math.ceil(rows / height);
    const data = new Uint32Array(2 * ROW_TEXELS * height * depth);
    data.set(this.words.subarray(0, data.length));
    this.words = data;
    // A texture's size is fixed on the GPU. Once it is disposed of, renderers make it anew.
    texture.dispose();
    texture.image = { data, width: ROW_TEXELS, height, depth };
    texture.needsUpdate = true;
    this.uploadAllPages();
  }
}

let shared: FaceAtlas | undefined;

/** Returns the atlas of the meshes that `attachVoxelAttributes` sets up. Each world has an atlas of its own. */
export const sharedAtlas = (): FaceAtlas => (shared ??= new FaceAtlas());
