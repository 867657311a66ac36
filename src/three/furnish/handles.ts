import { type Box3, Color, type ColorRepresentation, type Matrix4, type Object3D, type Vector3 } from 'three';
import type { Entity, Light, PlacedProp } from '../../pack/content.js';
import { type Box, type Vec3, vec3 } from '../../voxels/box.js';
import { VoxleafError } from '../../voxels/errors.js';

type Vector = Readonly<Vec3> | Vector3;

/** The path or URL of a glTF file, or an object that was made in code. */
export type ModelSource = string | Object3D;

/** A prop of the level file, or one that was added in code. */
export interface PropData extends Omit<PlacedProp, 'model' | 'lods'> {
  model: ModelSource;
  lods: { distance: number; model?: ModelSource; ratio?: number }[];
  /** The name of the clip to play, or false for none. Defaults to the model's first. */
  animation?: string | false;
  /** @internal A box in the level that it takes its light from, and that counts as part of it for culling. */
  anchor?: Box;
}

export interface PropOptions extends Partial<Omit<PropData, 'position' | 'rotation' | 'scale' | 'bounds'>> {
  model: ModelSource;
  position?: Vector;
  rotation?: Vector;
  scale?: Vector | number;
}

export interface LightOptions extends Partial<Omit<Light, 'position' | 'direction' | 'color'>> {
  position?: Vector;
  direction?: Vector;
  color?: ColorRepresentation;
}

export interface EntityOptions extends Partial<Omit<Entity, 'position' | 'size'>> {
  type: string;
  position: Vector;
  size?: Vector | number;
}

interface Handle<Data, Options> {
  /** Its description, with the defaults filled in. */
  readonly data: Readonly<Data>;
  /** Changes the fields that are given. It does nothing after `remove`. */
  set(changes: Partial<Options>): void;
  remove(): void;
}

export interface PropHandle extends Handle<PropData, PropOptions> {
  /** Whether its model and its light are there, so that it is drawn when in view. */
  readonly isLoaded: boolean;
  /** The box around its model, in the model's own coordinates. It is empty until the model has first loaded. */
  readonly modelBounds: Box3;
  /** Places the model in the level's coordinates. It is cheap enough to call in every frame. */
  setMatrix(matrix: Matrix4): void;
  /** Loads the prop now, wherever it is. Resolves with false if its model has failed or it has been removed. */
  ready(): Promise<boolean>;
}

export type LightHandle = Handle<Light, LightOptions>;
export type EntityHandle = Handle<Entity, EntityOptions>;

function check(isRight: boolean, field: string, expected: string, value: unknown): void {
  if (!isRight) throw new VoxleafError('input', `${field} must be ${expected}, not ${JSON.stringify(value)}`);
}

/** Returns a copy of the fields that are given, with vectors as arrays and colours as numbers. Bad ones throw. */
export function plainFields<Data>(options: object): Partial<Data> {
  const fields = Object.entries(options).filter(([, value]) => value !== undefined);
  return Object.fromEntries(fields.map(([field, value]) => [field, plainField(field, value)])) as Partial<Data>;
}

function plainField(field: string, value: unknown): unknown {
  switch (field) {
    case 'position':
    case 'rotation':
    case 'direction':
    case 'scale':
    case 'size': {
      const isUniform = typeof value === 'number' && (field === 'scale' || field === 'size');
      const vector = isUniform ? vec3(() => value) : Array.from((value ?? []) as Iterable<number>);
      check(vector.length === 3 && vector.every(Number.isFinite), field, 'three finite numbers', value);
      check(field !== 'size' || Math.min(...vector) >= 0, field, 'at least 0', value);
      return vector;
    }
    case 'intensity':
    case 'range':
    case 'angle':
      check(Number.isFinite(value) && (value as number) >= 0, field, 'a finite number of at least 0', value);
      return value;
    case 'model':
      check(typeof value === 'string' || !!(value as Object3D)?.isObject3D, field, 'a path or an Object3D', value);
      return value;
    case 'color':
      return new Color(value as ColorRepresentation).getHex();
    default:
      return value;
  }
}

// These three fill in the same defaults as a level file.

export const propData = (options: PropOptions): PropData => ({
  model: plainField('model', options.model) as ModelSource,
  position: [0, 0, 0],
  rotation: [0, 0, 0],
  scale: [1, 1, 1],
  alwaysDrawn: false,
  collides: true,
  lods: [],
  bounds: { min: [0, 0, 0], max: [0, 0, 0] },
  ...plainFields<PropData>(options),
});

export const lightData = (options: LightOptions): Light => ({
  type: 'point',
  position: [0, 0, 0],
  direction: [0, -1, 0],
  color: 0xffffff,
  intensity: options.type === 'directional' ? 2 : 30,
  range: 16,
  angle: 45,
  shadows: false,
  ...plainFields<Light>(options),
});

export const entityData = (options: EntityOptions): Entity => ({
  type: options.type,
  position: [0, 0, 0],
  size: [1, 1, 1],
  data: {},
  ...plainFields<Entity>(options),
});
