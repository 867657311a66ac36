import type { Material } from '../voxels/materials.js';
import { type ListedQuad, MODEL_SIDE } from './block-models.js';
import { faceColor } from './looks.js';
import * as Format from './piece-mesh.js';

const { cornerCount, heightOf, materialAt, widthOf } = Format;
const { EVEN, LIGHT, OCCLUDERS } = Format.Corner;
const { STYLE, FACES } = Format.Quad;

// A shader reads all that it needs of a face in one texel, which has a word for each corner, along u first. Each word is
// that corner as in piece-mesh.ts, and corner n also carries bits 2n and 2n + 1 of each channel of the face's colour:
//
//   occluders:2 sky:6 | colour's blue:2 green:6 | colour's green:2 red:6 | colour's red:2 blue:6
export const TEXEL_WORDS = 4;

const COLOR_BITS = 0xc0c0c0;

/** The number of faces, and so of texels, in the quad at an offset in `quads`. */
export const texelCount = (quads: Int32Array, at: number): number => Math.imul(widthOf(quads, at), heightOf(quads, at));

/** Turns the faces of quads into texels. These take over twice the memory, so only the quads that are drawn get them. */
export class FaceEncoder {
  /** This is indexed by material. */
  private readonly colors: Int32Array;

  constructor(
    materials: readonly Material[],
    readonly modelQuads: readonly ListedQuad[] = [],
  ) {
    this.colors = Int32Array.from(materials, ({ color }) => faceColor(color));
  }

  /** Writes the texels of the quad at an offset in `quads`, from the texel `first` on. Returns how many they are. */
  write(quads: Int32Array, at: number, faces: Int32Array, texels: Uint32Array, first: number): number {
    const { colors } = this;
    const style = quads[at + STYLE];
    const width = widthOf(quads, at);
    const height = heightOf(quads, at);
    const modelColor = (style & 7) === MODEL_SIDE ? this.modelQuads[style >> 3].faceColor : -1;
    let corner = quads[at + FACES];
    const materials = corner + cornerCount(width, height);
    // Where light is even, this takes it from the face's first corner.
    const own = faces[corner] & EVEN ? OCCLUDERS : OCCLUDERS | LIGHT;
    const shared = LIGHT & ~own;
    for (let j = 0, face = 0, to = TEXEL_WORDS * first; j < height; j++, corner++)
      for (let i = 0; i < width; i++, corner++, face++, to += TEXEL_WORDS) {
        const color = modelColor < 0 ? colors[materialAt(faces, materials, face)] : modelColor;
        const even = faces[corner] & shared;
        texels[to] = (faces[corner] & own) | even | ((color << 6) & COLOR_BITS);
        texels[to + 1] = (faces[corner + 1] & own) | even | ((color << 4) & COLOR_BITS);
        texels[to + 2] = (faces[corner + width + 1] & own) | even | ((color << 2) & COLOR_BITS);
        texels[to + 3] = (faces[corner + width + 2] & own) | even | (color & COLOR_BITS);
      }
    return Math.imul(width, height);
  }
}
