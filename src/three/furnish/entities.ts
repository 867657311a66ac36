import type { Object3D } from 'three';
import type { LeafTree } from '../../leaves/leaf-tree.js';
import type { Entity } from '../../pack/content.js';
import type { VisibleLeaves } from '../../stream/visible-leaves.js';
import { vec3 } from '../../voxels/box.js';
import type { PassView } from '../content-layer.js';
import { type EntityHandle, plainFields } from './handles.js';
import { Particles } from './particles.js';
import { SpatialIndex } from './spatial-index.js';

/** All the entities. Each is awake while some camera may see its box. */
export class Entities {
  readonly all = new Map<Entity, EntityHandle>();
  readonly awake = new Set<Entity>();
  private readonly index: SpatialIndex<Entity>;
  private readonly particles = new Particles();
  private readonly found: Entity[] = [];
  private readonly inView = new Set<Entity>();
  private nextId = 0;

  constructor(
    tree: LeafTree,
    private readonly emit: (type: 'wake' | 'sleep', entity: Entity) => void,
  ) {
    this.index = new SpatialIndex(tree);
  }

  add(data: Entity): EntityHandle {
    const id = this.nextId++;
    const handle: EntityHandle = {
      data,
      set: (options) => {
        const changes = plainFields<Entity>(options);
        if (this.all.has(data)) this.place(Object.assign(data, changes), id);
      },
      remove: () => this.remove(data),
    };
    this.all.set(data, handle);
    this.place(data, id);
    return handle;
  }

  update(views: readonly PassView[]): void {
    const { awake, inView, index } = this;
    if (index.size === 0) return;
    inView.clear();
    for (const view of views) for (const entity of index.collect(view.unoccluded, this.found)) inView.add(entity);
    for (const entity of awake) if (!inView.has(entity)) this.sleep(entity);
    for (const entity of inView) {
      if (awake.has(entity)) continue;
      awake.add(entity);
      this.emit('wake', entity);
    }
  }

  /** Draws the effects that one pass sees. */
  render(visible: VisibleLeaves, drawList: Object3D, seconds: number): void {
    if (this.particles.isInUse) this.particles.draw(this.index.collect(visible, this.found), seconds, drawList);
  }

  /** Whatever is awake is put to sleep, so that listeners can clean up. */
  dispose(): void {
    this.update([]);
    this.all.clear();
    this.particles.dispose();
  }

  private place(entity: Entity, id: number): void {
    const { position, size } = entity;
    this.index.set(entity, {
      min: vec3((axis) => position[axis] - size[axis] / 2),
      max: vec3((axis) => position[axis] + size[axis] / 2),
    });
    this.particles.delete(entity);
    this.particles.add(entity, id);
  }

  private remove(entity: Entity): void {
    this.all.delete(entity);
    this.index.delete(entity);
    this.particles.delete(entity);
    // A listener may remove an entity that this update has yet to wake.
    this.inView.delete(entity);
    this.sleep(entity);
  }

  private sleep(entity: Entity): void {
    if (this.awake.delete(entity)) this.emit('sleep', entity);
  }
}
