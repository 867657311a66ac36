import { BoxGeometry, Color, InstancedBufferAttribute, MeshBasicMaterial, type Object3D } from 'three';
import type { Entity } from '../../pack/content.js';
import { seededRandom } from '../../voxels/random.js';
import { InstanceBatch } from './instance-batch.js';

const MAX_COUNT = 2000;

/** Per particle: its place in the cycle, and where it starts on each axis. */
const SEEDS = 4;

interface Effect {
  entity: Entity;
  color: Color;
  count: number;
  size: number;
  lifetime: number;
  motion: unknown;
  seeds?: Float32Array;
}

const positive = (value: unknown, fallback: number): number =>
  typeof value === 'number' && value > 0 ? value : fallback;

function effectOf(entity: Entity): Effect {
  const { color, count, size, lifetime, motion } = entity.data;
  return {
    entity,
    color: new Color(typeof color === 'string' ? color : '#ffaa33'),
    count: Math.min(Math.ceil(positive(count, 60)), MAX_COUNT),
    size: Math.min(positive(size, 0.15), ...entity.size),
    lifetime: positive(lifetime, 2),
    motion,
  };
}

/** Where a particle of this age, 0 to 1, is along an axis of its box, also 0 to 1. */
function travel(motion: unknown, axis: number, age: number, seed: number): number {
  const sway = 0.5 + 0.5 * Math.sin(2 * Math.PI * (age * 0.5 + seed * 7));
  if (motion === 'drift') return 0.7 * seed + 0.3 * sway;
  if (axis === 1) return motion === 'fall' ? 1 - age * age : age * (0.5 + 0.5 * seed);
  return motion === 'fall' ? seed : 0.5 + (0.8 * seed + 0.2 * sway - 0.5) * (1 - 0.6 * age);
}

/** Writes an effect's particles from slot `first` on. Each stays inside the entity's box, which is what is culled. */
function write(
  effect: Effect,
  seeds: Float32Array,
  seconds: number,
  { matrices, extra }: InstanceBatch,
  first: number,
): void {
  const { entity, color, count, size, lifetime, motion } = effect;
  for (let particle = 0; particle < count; particle++) {
    const cycle = seconds / lifetime + seeds[SEEDS * particle];
    const age = cycle - Math.floor(cycle);
    const at = 16 * (first + particle);
    for (let axis = 0; axis < 3; axis++) {
      const along = travel(motion, axis, age, seeds[SEEDS * particle + 1 + axis]);
      matrices[at + 5 * axis] = size * Math.min(1, 8 * age, 2 * (1 - age));
      matrices[at + 12 + axis] = entity.position[axis] + (along - 0.5) * (entity.size[axis] - size);
    }
    matrices[at + 15] = 1;
    color.toArray(extra.array, 3 * (first + particle));
  }
}

/**
 * Draws entities of type `particles` as small glowing cubes, all in one call. A particle's place depends on the time
 * alone, so an effect costs nothing while it sleeps and is in full swing the moment that it wakes.
 */
export class Particles {
  private readonly effects: (Effect | undefined)[];
  private readonly total: number;
  private readonly part = { geometry: new BoxGeometry(), material: new MeshBasicMaterial({ vertexColors: true }) };
  private readonly batches = new Map<Object3D, InstanceBatch>();

  constructor(entities: readonly Entity[]) {
    this.effects = entities.map((entity) => (entity.type === 'particles' ? effectOf(entity) : undefined));
    this.total = this.effects.reduce((sum, effect) => sum + (effect?.count ?? 0), 0);
  }

  /** Draws the effects among these entities on a stage. */
  draw(entities: Int32Array, seconds: number, stage: Object3D): void {
    if (this.total === 0) return;
    const batch = this.batches.get(stage) ?? this.addBatch(stage);
    let particles = 0;
    for (let at = 0; at < entities.length; at++) {
      const effect = this.effects[entities[at]];
      if (!effect) continue;
      effect.seeds ??= Float32Array.from({ length: SEEDS * effect.count }, seededRandom(entities[at]));
      write(effect, effect.seeds, seconds, batch, particles);
      particles += effect.count;
    }
    batch.show(particles);
  }

  dispose(): void {
    for (const batch of this.batches.values()) batch.dispose();
    this.part.material.dispose();
  }

  private addBatch(stage: Object3D): InstanceBatch {
    const colors = new InstancedBufferAttribute(new Float32Array(3 * this.total), 3);
    colors.name = 'color';
    const batch = new InstanceBatch([this.part], colors, 1, stage);
    this.batches.set(stage, batch);
    return batch;
  }
}
