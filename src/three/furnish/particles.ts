import { BoxGeometry, Color, InstancedBufferAttribute, MeshBasicMaterial, type Object3D } from 'three';
import type { Entity } from '../../pack/content.js';
import { seededRandom } from '../../voxels/random.js';
import { InstanceBatch, capacityOf } from './instance-batch.js';

const MAX_COUNT = 2000;

/** Each particle has this many random numbers: its place in the cycle, and where it starts on each axis. */
const SEEDS = 4;

interface Effect {
  id: number;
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

function effectOf(entity: Entity, id: number): Effect {
  const { color, count, size, lifetime, motion } = entity.data;
  return {
    id,
    entity,
    color: new Color(typeof color === 'string' ? color : '#ffaa33'),
    count: Math.min(Math.ceil(positive(count, 60)), MAX_COUNT),
    size: Math.min(positive(size, 0.15), ...entity.size),
    lifetime: positive(lifetime, 2),
    motion,
  };
}

/** Returns where a particle is along an axis of its box. The age and the result run from 0 to 1. */
function travel(motion: unknown, axis: number, age: number, seed: number): number {
  const sway = 0.5 + 0.5 * Math.sin(2 * Math.PI * (age * 0.5 + seed * 7));
  if (motion === 'drift') return 0.7 * seed + 0.3 * sway;
  if (axis === 1) return motion === 'fall' ? 1 - age * age : age * (0.5 + 0.5 * seed);
  return motion === 'fall' ? seed : 0.5 + (0.8 * seed + 0.2 * sway - 0.5) * (1 - 0.6 * age);
}

/** Writes an effect's particles from slot `first` on. Each stays inside the entity's box, which is what is culled. */
function write(effect: Effect, seconds: number, { matrices, extra }: InstanceBatch, first: number): void {
  const { id, entity, color, count, size, lifetime, motion } = effect;
  const seeds = (effect.seeds ??= Float32Array.from({ length: SEEDS * count }, seededRandom(id)));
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
  private readonly effects = new Map<Entity, Effect>();
  private total = 0;
  private capacity = 0;
  private readonly part = { geometry: new BoxGeometry(), material: new MeshBasicMaterial({ vertexColors: true }) };
  private readonly batches = new Map<Object3D, InstanceBatch>();

  /** Whether there is anything to draw, or to stop drawing. */
  get isInUse(): boolean {
    return this.capacity > 0;
  }

  /** `id` seeds the effect and orders it among the others. An entity of another type is ignored. */
  add(entity: Entity, id: number): void {
    if (entity.type !== 'particles') return;
    const effect = effectOf(entity, id);
    this.effects.set(entity, effect);
    this.total += effect.count;
    if (this.total <= this.capacity) return;
    this.capacity = capacityOf(this.total);
    this.dropBatches();
  }

  delete(entity: Entity): void {
    this.total -= this.effects.get(entity)?.count ?? 0;
    this.effects.delete(entity);
  }

  /** Draws the effects among these entities. */
  draw(entities: readonly Entity[], seconds: number, drawList: Object3D): void {
    const batch = this.batches.get(drawList) ?? this.addBatch(drawList);
    let particles = 0;
    for (const effect of entities.flatMap((entity) => this.effects.get(entity) ?? []).sort((a, b) => a.id - b.id)) {
      write(effect, seconds, batch, particles);
      particles += effect.count;
    }
    batch.show(particles);
  }

  dispose(): void {
    this.dropBatches();
    this.part.material.dispose();
  }

  private dropBatches(): void {
    for (const batch of this.batches.values()) batch.dispose();
    this.batches.clear();
  }

  private addBatch(drawList: Object3D): InstanceBatch {
    const colors = new InstancedBufferAttribute(new Float32Array(3 * this.capacity), 3);
    colors.name = 'color';
    const batch = new InstanceBatch([this.part], colors, 1, drawList);
    this.batches.set(drawList, batch);
    return batch;
  }
}
