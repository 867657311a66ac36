import { type DataArrayTexture, LinearFilter, NearestFilter } from 'three';

/** `nearest` keeps texels sharp up close. Both use mipmaps in the distance. */
export type TextureFilter = 'nearest' | 'linear';

export function setTextureFilter(texture: DataArrayTexture, filter: TextureFilter): void {
  texture.magFilter = filter === 'nearest' ? NearestFilter : LinearFilter;
  texture.anisotropy = filter === 'nearest' ? 1 : 8;
  texture.needsUpdate = true;
}
