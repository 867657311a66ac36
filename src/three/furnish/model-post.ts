// Posting a model between threads keeps each object's own fields and drops its class. These functions put it back.
import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  type Material,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshPhysicalMaterial,
  MeshStandardMaterial,
  Texture,
} from 'three';
import type { Model } from './model.js';

export type PostedGeometry = Pick<BufferGeometry, 'attributes' | 'index'>;

export interface PostedModel {
  parts: { geometry: PostedGeometry; material: Material }[];
  bounds: Box3;
}

/** A plain `GLTFLoader` and `flatten` make no other materials. */
const MATERIALS = { MeshBasicMaterial, MeshLambertMaterial, MeshStandardMaterial, MeshPhysicalMaterial };

/** Leaves out what a renderer or a query has attached. */
export const postedGeometry = ({ attributes, index }: BufferGeometry): PostedGeometry => ({
  attributes: Object.fromEntries(Object.entries(attributes).map(([name, from]) => [name, postedAttribute(from)])),
  index: index && postedAttribute(index),
});

const postedAttribute = ({ array, itemSize }: Pick<BufferAttribute, 'array' | 'itemSize'>): BufferAttribute =>
  ({ array, itemSize }) as BufferAttribute;

export function reviveGeometry({ attributes, index }: PostedGeometry): BufferGeometry {
  const geometry = new BufferGeometry().setIndex(index && new BufferAttribute(index.array, 1));
  for (const [name, { array, itemSize }] of Object.entries(attributes))
    geometry.setAttribute(name, new BufferAttribute(array, itemSize));
  return geometry;
}

/** Parts that shared a material, a texture or an image still do. */
export function reviveModel({ parts, bounds }: PostedModel): Model {
  const revived = new Map<object, object>();
  const once = <Value extends object>(posted: Value, revive: () => Value): Value => {
    if (!revived.has(posted)) revived.set(posted, revive());
    return revived.get(posted) as Value;
  };
  const textureOf = (posted: Texture): Texture =>
    once(posted, () => {
      const source = once(posted.source, () => new Texture(posted.source.data).source);
      return new Texture().copy(Object.assign(posted, { source, anisotropy: Texture.DEFAULT_ANISOTROPY }));
    });
  return {
    parts: parts.map(({ geometry, material }) => ({
      geometry: reviveGeometry(geometry),
      material: once(material, () => reviveMaterial(material, textureOf)),
    })),
    bounds: new Box3().copy(bounds),
  };
}

function reviveMaterial(posted: Material, textureOf: (posted: Texture) => Texture): Material {
  const material = new MATERIALS[posted.type as keyof typeof MATERIALS]();
  for (const [name, value] of Object.entries(posted)) {
    const own = Reflect.get(material, name);
    if (own?.copy) own.copy(value);
    else if (name !== 'uuid') Reflect.set(material, name, value?.isTexture ? textureOf(value) : value);
  }
  return material;
}
