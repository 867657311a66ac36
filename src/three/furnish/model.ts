import { type Box3, type BufferGeometry, type Material, Matrix4, type Object3D, Texture } from 'three';

export const MIRROR = new Matrix4().makeScale(-1, 1, 1);

/** All of a model's triangles that share a material, in its rest pose and its own coordinates. */
export interface ModelPart {
  geometry: BufferGeometry;
  material: Material;
}

/** One copy of an animated model. */
export interface Actor {
  readonly root: Object3D;
  /** Sets the pose at a time in a clip, which loops, and the packed voxel light. */
  pose(clip: number, seconds: number, light: number): void;
  dispose(): void;
}

export interface ModelAnimation {
  readonly clipNames: readonly string[];
  /** The geometries that all actors share. */
  readonly geometries: readonly BufferGeometry[];
  createActor(drawList: Object3D): Actor;
}

export interface Model {
  parts: ModelPart[];
  /** The box around it in every pose. */
  bounds: Box3;
  animation?: ModelAnimation;
}

export const texturesOf = (parts: readonly ModelPart[]): Texture[] =>
  parts.flatMap(({ material }) => Object.values(material).filter((value) => value instanceof Texture));

export const arraysOf = ({ attributes, index }: Pick<BufferGeometry, 'attributes' | 'index'>): ArrayBufferView[] =>
  [...Object.values(attributes), ...(index ? [index] : [])].map(({ array }) => array);

/** A compressed texture lists its data. Any other takes four bytes a texel, and a third more for mipmaps. */
function textureBytes({ mipmaps, width, height, generateMipmaps }: Texture): number {
  const listed = (mipmaps as { data?: Uint8Array }[]).reduce((sum, { data }) => sum + (data?.byteLength ?? 0), 0);
  return listed || Math.ceil(4 * width * height * (generateMipmaps ? 4 / 3 : 1));
}

/** Returns the GPU memory that geometries and textures take. What they share counts once. */
export function bytesOf(geometries: readonly BufferGeometry[], textures: readonly Texture[]): number {
  let bytes = 0;
  for (const array of new Set(geometries.flatMap(arraysOf))) bytes += array.byteLength;
  for (const texture of new Map(textures.map((each) => [each.source, each])).values()) bytes += textureBytes(texture);
  return bytes;
}
