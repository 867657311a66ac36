import { Box3, type Intersection, Matrix4, type Object3D, Ray, type Raycaster } from 'three';
import type { PlacedProp } from '../../pack/content.js';
import type { Box } from '../../voxels/box.js';
import type { ModelFiles } from './model-files.js';
import type { Props } from './props.js';

/** What a `Raycaster` gives for a prop. */
export interface PropHit extends Intersection {
  prop: PlacedProp;
  /** The prop's index in `level.content.props`. */
  instanceId: number;
}

const box3 = new Box3();
const matrix = new Matrix4();
const ray = new Ray();

function toBox3({ min, max }: Box): Box3 {
  box3.min.fromArray(min);
  box3.max.fromArray(max);
  return box3;
}

/** Casts against the full model of every resident prop, drawn or not. `object` stands where the level does. */
export function raycastProps(
  props: Props,
  { bvh }: ModelFiles,
  object: Object3D,
  raycaster: Raycaster,
  hits: Intersection[],
): void {
  if (!bvh) return;
  ray.copy(raycaster.ray).applyMatrix4(matrix.copy(object.matrixWorld).invert());
  props.all.forEach((state, instanceId) => {
    if (!state.resident || !ray.intersectsBox(toBox3(state.bounds))) return;
    matrix.multiplyMatrices(object.matrixWorld, state.matrix);
    for (const part of state.levels[0].model.parts)
      for (const hit of bvh.raycastPart(part, matrix, raycaster))
        hits.push(Object.assign(hit, { object, instanceId, prop: state.data }) satisfies PropHit);
  });
}

/** Whether a colliding prop's surface meets a box; undefined while one that might is still loading. */
export function propsBlock(props: Props, { bvh }: ModelFiles, box: Box): boolean | undefined {
  let waits = false;
  for (const prop of props.index.overlapping(box)) {
    const state = props.all[prop];
    if (!state.data.collides) continue;
    props.load(prop);
    const { model } = state.levels[0];
    waits ||= model.state === 'loading';
    if (model.parts.some((part) => bvh?.partMeetsBox(part, state.matrix, toBox3(box)))) return true;
  }
  if (waits) props.models.hurry();
  return waits ? undefined : false;
}
