import { InstancedBufferAttribute, type Object3D, Vector3 } from 'three';
import { writeLightBytes } from '../../light/light-value.js';
import type { VisibleLeaves } from '../../stream/visible-leaves.js';
import { InstanceBatch } from './instance-batch.js';
import type { Actor } from './model.js';
import type { PropModel } from './prop-models.js';
import type { Prop } from './prop.js';
import type { Props } from './props.js';

/** The copies of one model in one pass. Those that stand still are instanced, and each that plays has an actor. */
class Copies {
  readonly triangles: number;
  private batch: InstanceBatch | undefined;
  private readonly still: Prop[] = [];
  /** The stamp of the prop in each slot of the batch. */
  private readonly stamps: number[] = [];
  private readonly actors: Actor[] = [];
  private playing = 0;
  private readonly isBlended: boolean;

  constructor(
    private readonly model: PropModel<Prop>,
    private readonly drawList: Object3D,
  ) {
    this.isBlended = model.parts.some(({ material }) => material.transparent);
    this.triangles = model.parts.reduce((sum, { geometry }) => sum + (geometry.index?.count ?? 0) / 3, 0);
  }

  /** Returns whether the prop plays an animation. */
  add(prop: Prop, seconds: number): boolean {
    const { animation } = this.model;
    const name = prop.data.animation;
    const clip = !animation || name === false ? -1 : name === undefined ? 0 : animation.clipNames.indexOf(name);
    if (!animation || clip < 0) return !this.still.push(prop);
    const actor = (this.actors[this.playing++] ??= animation.createActor(this.drawList));
    prop.placement(actor.root.matrix);
    actor.pose(clip, seconds - prop.clipStart, prop.light ?? 0);
    if (!actor.root.parent) this.drawList.add(actor.root);
    return true;
  }

  /** Shows the props that were added since the last call. Only what has changed is written. */
  flush(eye: Vector3): void {
    const { still, stamps, actors } = this;
    for (let at = this.playing; at < actors.length; at++) actors[at].root.removeFromParent();
    this.playing = 0;
    if (!this.batch && this.model.animation && still.length === 0) return;
    const batch = (this.batch ??= this.createBatch());
    if (this.isBlended) still.sort((a, b) => b.centre.distanceToSquared(eye) - a.centre.distanceToSquared(eye));
    let hasChanged = still.length !== stamps.length;
    for (let at = 0; at < still.length; at++) {
      const { matrix, light = 0, stamp } = still[at];
      if (stamp === stamps[at]) continue;
      hasChanged = true;
      stamps[at] = stamp;
      batch.matrices.set(matrix.elements, 16 * at);
      writeLightBytes(light, batch.extra.array, 4 * at);
    }
    if (hasChanged) batch.show(still.length);
    stamps.length = still.length;
    still.length = 0;
  }

  dispose(keeps: Parameters<InstanceBatch['dispose']>[0]): void {
    this.batch?.dispose(keeps);
    for (const actor of this.actors) actor.dispose();
  }

  private createBatch(): InstanceBatch {
    const { id, parts, capacity } = this.model;
    const light = new InstancedBufferAttribute(new Uint8Array(4 * capacity), 4, true);
    light.name = 'bakedLight';
    const batch = new InstanceBatch(parts, light, 1 - 1 / (id + 2), this.drawList);
    for (const mesh of batch.meshes) {
      mesh.castShadow = !mesh.material.transparent;
      mesh.receiveShadow = true;
    }
    return batch;
  }
}

/** The props that one render pass draws. */
export class PropPass {
  drawn = 0;
  triangles = 0;
  private readonly copies = new Map<PropModel<Prop>, Copies>();
  private readonly inView: Prop[] = [];
  private readonly eye = new Vector3(NaN);
  private visibleVersion = -1;
  private propsVersion = -1;
  private modelsVersion = -1;
  private lodScale = 1;
  private isAnimated = false;

  constructor(
    private readonly props: Props,
    private readonly drawList: Object3D,
    private readonly isShadow: boolean,
  ) {}

  /** LODs are chosen by the distance from `eye`. */
  render(visible: VisibleLeaves, eye: Vector3, lodScale: number, seconds: number): void {
    const { props, inView } = this;
    const hasNewModels = props.models.version !== this.modelsVersion;
    const isStale = visible.version !== this.visibleVersion || props.version !== this.propsVersion;
    if (!isStale && !hasNewModels && !this.isAnimated && eye.equals(this.eye) && lodScale === this.lodScale) return;
    if (hasNewModels && !this.isShadow) this.warmUp();
    if (isStale) props.collect(visible, inView);
    this.visibleVersion = visible.version;
    this.propsVersion = props.version;
    this.modelsVersion = props.models.version;
    this.lodScale = lodScale;
    this.eye.copy(eye);
    this.drawn = this.triangles = 0;
    this.isAnimated = false;
    for (const prop of inView) {
      const model = prop.light !== undefined && prop.modelAt(prop.centre.distanceTo(eye) / lodScale);
      if (!model) continue;
      const copies = this.copiesOf(model);
      if (copies.add(prop, seconds)) this.isAnimated = true;
      this.drawn++;
      this.triangles += copies.triangles;
    }
    for (const copies of this.copies.values()) copies.flush(eye);
  }

  free(model: PropModel<Prop>): void {
    this.copies.get(model)?.dispose((mesh) => this.props.models.keeps(mesh, this.isShadow));
    this.copies.delete(model);
  }

  /** Hands every loaded model to the renderer, which uploads it and compiles its shader before it comes into view. */
  private warmUp(): void {
    for (const model of this.props.models.inUse)
      if (model.state === 'loaded' && model.copies.size > 0) this.copiesOf(model);
  }

  private copiesOf(model: PropModel<Prop>): Copies {
    let copies = this.copies.get(model);
    if (!copies) this.copies.set(model, (copies = new Copies(model, this.drawList)));
    return copies;
  }
}
