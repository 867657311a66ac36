import type { Object3D } from 'three';
import type { Level } from '../../level/level.js';
import type { Entity } from '../../pack/content.js';
import { vec3 } from '../../voxels/box.js';
import type { Seen } from '../world-part.js';
import { LeafIndex } from './leaf-index.js';
import { Particles } from './particles.js';

/** The level's entities. Each is awake while some camera may see its box. */
export class Entities {
  readonly awake = new Set<Entity>();
  private readonly entities: readonly Entity[];
  private readonly index: LeafIndex;
  private readonly particles: Particles;
  private readonly found: Int32Array;
  private readonly inSight = new Set<Entity>();

  constructor(
    { content, tree }: Level,
    private readonly emit: (type: 'wake' | 'sleep', entity: Entity) => void,
  ) {
    this.entities = content.entities;
    const boxes = content.entities.map(({ position, size }) => ({
      min: vec3((axis) => position[axis] - size[axis] / 2),
      max: vec3((axis) => position[axis] + size[axis] / 2),
    }));
    this.index = new LeafIndex(tree, boxes);
    this.particles = new Particles(content.entities);
    this.found = new Int32Array(boxes.length);
  }

  update(viewers: readonly { seen: Seen }[]): void {
    const { awake, inSight, found } = this;
    inSight.clear();
    for (const { seen } of viewers) {
      const count = this.index.collect(seen, found);
      for (let at = 0; at < count; at++) inSight.add(this.entities[found[at]]);
    }
    for (const entity of awake) if (!inSight.has(entity) && awake.delete(entity)) this.emit('sleep', entity);
    for (const entity of inSight) {
      if (awake.has(entity)) continue;
      awake.add(entity);
      this.emit('wake', entity);
    }
  }

  /** Draws the effects that one pass sees. */
  render(seen: Seen, stage: Object3D, seconds: number): void {
    const count = this.index.collect(seen, this.found);
    this.particles.draw(this.found.subarray(0, count).sort(), seconds, stage);
  }

  /** Whatever is awake is put to sleep, so that listeners can clean up. */
  dispose(): void {
    this.update([]);
    this.particles.dispose();
  }
}
