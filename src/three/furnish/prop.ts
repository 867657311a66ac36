import { type Box3, Matrix4, Vector3 } from 'three';
import type { Box } from '../../voxels/box.js';
import type { PropData, PropHandle, PropOptions } from './handles.js';
import { MIRROR } from './model.js';
import type { PropModel } from './prop-models.js';

interface PropOwner {
  change(prop: Prop, changes: Partial<PropOptions>): void;
  move(prop: Prop, matrix: Matrix4): void;
  remove(prop: Prop): void;
  ready(props: Prop[]): Promise<void>;
}

/** The state of one prop, and its handle. Only `Props` writes its fields. */
export class Prop implements PropHandle {
  /** Leads from its model to the level. It never mirrors: a mirrored prop has mirrored models. */
  readonly matrix = new Matrix4();
  readonly centre = new Vector3();
  /** Its full model and then its LODs, each for use from its `distance` on. */
  lods: { distance: number; model: PropModel<Prop> }[] = [];
  /** The box that it is culled by. It is larger than the baked one if the model has turned out larger. */
  bounds: Box;
  /** Whether it keeps its models loaded. */
  isResident = false;
  /** The packed voxel light at its centre, once that is known. */
  light: number | undefined;
  /** No other prop has this number, and it changes with the matrix and the light. */
  stamp = 0;
  /** The time in seconds at which its clip began. Copies of a model start out of step. */
  clipStart: number;

  constructor(
    private readonly owner: PropOwner,
    /** Props are numbered in the order in which they were added, the level's own first. */
    readonly id: number,
    readonly data: PropData,
    /** The light that the bake found. It is undefined unless the prop is still as it was baked. */
    public bakedLight: number | undefined,
  ) {
    this.bounds = data.bounds;
    this.clipStart = -0.618 * id;
  }

  get isLoaded(): boolean {
    return this.light !== undefined && this.modelAt(0) !== undefined;
  }

  get modelBounds(): Box3 {
    const { model } = this.lods[0];
    return (model.original ?? model).bounds.clone();
  }

  /** The box that it takes its light from. */
  get litBox(): Box {
    return this.data.anchor ?? this.data.bounds;
  }

  /** Returns the model for a distance. While that one is loading, or if it has failed, another stands in. */
  modelAt(distance: number): PropModel<Prop> | undefined {
    let chosen: PropModel<Prop> | undefined;
    for (const lod of this.lods)
      if (lod.model.state === 'loaded' && (lod.distance <= distance || !chosen)) chosen = lod.model;
    return chosen;
  }

  /** Returns the matrix that it was placed with, mirror included. */
  placement(into: Matrix4): Matrix4 {
    into.copy(this.matrix);
    return this.lods[0].model.isMirrored ? into.multiply(MIRROR) : into;
  }

  set(changes: Partial<PropOptions>): void {
    this.owner.change(this, changes);
  }

  setMatrix(matrix: Matrix4): void {
    this.owner.move(this, matrix);
  }

  remove(): void {
    this.owner.remove(this);
  }

  async ready(): Promise<boolean> {
    await this.owner.ready([this]);
    return this.isLoaded;
  }
}
