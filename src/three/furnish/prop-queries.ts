import { Box3, type Intersection, Matrix4, type Object3D, Ray, type Raycaster } from 'three';
import type { Box } from '../../voxels/box.js';
import type { PropData } from './handles.js';
import type { ModelFiles } from './model-files.js';
import type { Props } from './props.js';

/** What a `Raycaster` gives for a prop. */
export interface PropHit extends Intersection {
  prop: PropData;
  /** The prop's index in `level.content.props`. Those added in code are numbered on from there. */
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
  for (const prop of props.resident) {
    if (!ray.intersectsBox(toBox3(prop.bounds))) continue;
    matrix.multiplyMatrices(object.matrixWorld, prop.matrix);
    for (const part of prop.lods[0].model.parts)
      for (const hit of bvh.raycastPart(part, matrix, raycaster))
        hits.push(Object.assign(hit, { object, instanceId: prop.id, prop: prop.data }) satisfies PropHit);
  }
}

/** Whether the surface of a prop that collides meets a box. It is undefined while one that might is still loading. */
export function propsBlock(props: Props, { bvh }: ModelFiles, box: Box): boolean | undefined {
  let isLoading = false;
  for (const prop of props.index.overlapping(box)) {
    if (!prop.data.collides) continue;
    props.require(prop);
    const { model } = prop.lods[0];
    isLoading ||= model.state === 'loading';
    if (model.parts.some((part) => bvh?.partMeetsBox(part, prop.matrix, toBox3(box)))) return true;
  }
  return isLoading ? undefined : false;
}
