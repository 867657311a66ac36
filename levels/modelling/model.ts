import { Box3 } from 'three';
import type { Vec3 } from 'voxleaf';
import { Modeller } from './modeller.js';
import type { Surface } from './surface.js';

export interface ModelOptions {
  /** Whether it stops a walker. */
  collides?: boolean;
  /** Where it gives off baked light. */
  lamps?: Vec3[];
  /** From this many metres on, a simpler version is drawn: a coarse build, or with `ratio`, a generated one. */
  lod?: { distance: number; ratio?: number };
  /** Models that differ only in this vary in their random parts. */
  seed?: number;
}

/** A named recipe for a glTF file, built when first needed. */
export class Model {
  readonly name: string;
  readonly options: ModelOptions;
  private readonly recipe: (m: Modeller) => void;
  private built?: { surfaces: Map<number, Surface>; bounds: Box3 };

  constructor(name: string, recipe: (m: Modeller) => void, options: ModelOptions = {}) {
    this.name = name;
    this.recipe = recipe;
    this.options = options;
  }

  get surfaces(): Map<number, Surface> {
    return this.buildOnce().surfaces;
  }

  get bounds(): Box3 {
    return this.buildOnce().bounds;
  }

  build(coarse: boolean): Map<number, Surface> {
    const modeller = new Modeller(this.options.seed ?? 1, coarse);
    this.recipe(modeller);
    return modeller.surfaces;
  }

  private buildOnce(): { surfaces: Map<number, Surface>; bounds: Box3 } {
    if (this.built) return this.built;
    const surfaces = this.build(false);
    const bounds = new Box3();
    for (const { positions } of surfaces.values()) bounds.union(new Box3().setFromArray(positions));
    return (this.built = { surfaces, bounds });
  }
}

/** One model for each named value, such as a chair in each fabric. */
export function variants<Key extends string, Value>(
  name: string,
  values: Record<Key, Value>,
  recipe: (m: Modeller, value: Value) => void,
  options?: ModelOptions,
): Record<Key, Model> {
  const models = Object.entries<Value>(values).map(([key, value], seed) => [
    key,
    new Model(`${name}-${key}`, (m) => recipe(m, value), { ...options, seed }),
  ]);
  return Object.fromEntries(models) as Record<Key, Model>;
}

/** Models that differ in their random parts. */
export const series = (name: string, count: number, recipe: (m: Modeller) => void, options?: ModelOptions): Model[] =>
  Array.from({ length: count }, (_, seed) => new Model(`${name}-${seed + 1}`, recipe, { ...options, seed }));
