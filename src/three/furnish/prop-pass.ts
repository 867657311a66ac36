import { InstancedBufferAttribute, type Object3D, Vector3 } from 'three';
import { writeLightBytes } from '../../light/light-value.js';
import type { Seen } from '../world-part.js';
import { InstanceBatch } from './instance-batch.js';
import type { PropModel } from './prop-models.js';
import type { PropState, Props } from './props.js';

/** The model for a distance. While that one is loading, or if it failed, a nearer one stands in. */
function modelAt({ levels }: PropState, distance: number): PropModel | undefined {
  let chosen: PropModel | undefined;
  for (const level of levels)
    if (level.model.state === 'loaded' && (level.distance <= distance || !chosen)) chosen = level.model;
  return chosen;
}

/** One model's copies in one pass. */
class Copies {
  readonly batch: InstanceBatch;
  readonly triangles: number;
  /** The props to draw, and those in the buffers. */
  wanted: PropState[] = [];
  private written: PropState[] = [];
  private readonly lights: Int32Array;
  private readonly blends: boolean;

  constructor({ parts, copies }: PropModel, order: number, stage: Object3D) {
    const light = new InstancedBufferAttribute(new Uint8Array(4 * copies.length), 4, true);
    light.name = 'bakedLight';
    this.lights = new Int32Array(copies.length);
    this.batch = new InstanceBatch(parts, light, order, stage);
    for (const mesh of this.batch.meshes) {
      mesh.castShadow = !mesh.material.transparent;
      mesh.receiveShadow = true;
    }
    this.blends = parts.some(({ material }) => material.transparent);
    this.triangles = parts.reduce((sum, { geometry }) => sum + (geometry.index?.count ?? 0) / 3, 0);
  }

  /** Uploads `wanted`, if it differs from what is there, and empties it. */
  flush(eye: Vector3): void {
    const { wanted, written, lights, batch } = this;
    if (this.blends) wanted.sort((a, b) => b.centre.distanceToSquared(eye) - a.centre.distanceToSquared(eye));
    let changed = wanted.length !== written.length;
    for (let at = 0; at < wanted.length; at++) {
      const { matrix, light = 0 } = wanted[at];
      if (wanted[at] === written[at] && light === lights[at]) continue;
      changed = true;
      lights[at] = light;
      batch.matrices.set(matrix.elements, 16 * at);
      writeLightBytes(light, batch.extra.array, 4 * at);
    }
    if (changed) batch.show(wanted.length);
    this.written = wanted;
    this.wanted = written;
    written.length = 0;
  }
}

/** The props that one render pass draws. */
export class PropPass {
  drawn = 0;
  triangles = 0;
  private readonly copies = new Map<PropModel, Copies>();
  private readonly inSight: Int32Array;
  private count = 0;
  private readonly eye = new Vector3(NaN);
  private seenVersion = -1;
  private propsVersion = -1;
  private lodScale = 1;
  private shadow = false;

  constructor(
    private readonly props: Props,
    private readonly stage: Object3D,
  ) {
    this.inSight = new Int32Array(props.all.length);
  }

  /** LODs are chosen by the distance from `eye`. */
  render(seen: Seen, eye: Vector3, lodScale: number, shadow: boolean): void {
    this.shadow = shadow;
    const stale = seen.version !== this.seenVersion || this.props.version !== this.propsVersion;
    if (!stale && eye.equals(this.eye) && lodScale === this.lodScale) return;
    if (!shadow && this.props.version !== this.propsVersion) this.warmUp();
    if (stale) this.count = this.props.collect(seen, this.inSight);
    this.seenVersion = seen.version;
    this.propsVersion = this.props.version;
    this.lodScale = lodScale;
    this.eye.copy(eye);
    this.drawn = this.triangles = 0;
    for (let at = 0; at < this.count; at++) {
      const state = this.props.all[this.inSight[at]];
      const model = state.light !== undefined && modelAt(state, state.centre.distanceTo(eye) / lodScale);
      if (!model) {
        if (state.levels[0].model.state === 'loading') this.props.models.hurry();
        continue;
      }
      const copies = this.copiesOf(model);
      copies.wanted.push(state);
      this.drawn++;
      this.triangles += copies.triangles;
    }
    for (const copies of this.copies.values()) copies.flush(eye);
  }

  free(model: PropModel): void {
    this.copies.get(model)?.batch.dispose((mesh) => this.props.models.keeps(mesh, this.shadow));
    this.copies.delete(model);
  }

  /** Hands every loaded model to the renderer, which uploads it and compiles its shader before it comes into view. */
  private warmUp(): void {
    for (const model of this.props.models.all)
      if (model.state === 'loaded' && model.copies.length > 0) this.copiesOf(model);
  }

  private copiesOf(model: PropModel): Copies {
    let copies = this.copies.get(model);
    if (!copies) {
      copies = new Copies(model, (model.id + 1) / (this.props.models.all.length + 1), this.stage);
      this.copies.set(model, copies);
    }
    return copies;
  }
}
