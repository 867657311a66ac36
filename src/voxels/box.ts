export type Vec3 = [x: number, y: number, z: number];

/** An axis-aligned box in voxels. `max` is exclusive. */
export interface Box {
  min: Vec3;
  max: Vec3;
}

export const AXES = [0, 1, 2] as const;

export const vec3 = (component: (axis: number) => number): Vec3 => [component(0), component(1), component(2)];

/** The box between two corners given in either order. */
export const boxOf = (a: Readonly<Vec3>, b: Readonly<Vec3>): Box => ({
  min: vec3((axis) => Math.min(a[axis], b[axis])),
  max: vec3((axis) => Math.max(a[axis], b[axis])),
});

export const voxelBox = (x: number, y: number, z: number): Box => ({ min: [x, y, z], max: [x + 1, y + 1, z + 1] });

export const boxSize = (box: Box): Vec3 => vec3((axis) => box.max[axis] - box.min[axis]);

export const isEmptyBox = (box: Box): boolean => AXES.some((axis) => box.max[axis] <= box.min[axis]);

export const boxVolume = (box: Box): number => boxSize(box).reduce((volume, edge) => volume * Math.max(0, edge), 1);

export const growBox = (box: Box, margin: number): Box => ({
  min: vec3((axis) => box.min[axis] - margin),
  max: vec3((axis) => box.max[axis] + margin),
});

/** Stretches a box along x and z, which takes it from coarse voxels to the level's. */
export const scaleBox = ({ min, max }: Box, scale: number): Box => ({
  min: [min[0] * scale, min[1], min[2] * scale],
  max: [max[0] * scale, max[1], max[2] * scale],
});

export const unionBox = (a: Box, b: Box): Box => ({
  min: vec3((axis) => Math.min(a.min[axis], b.min[axis])),
  max: vec3((axis) => Math.max(a.max[axis], b.max[axis])),
});

/** The shared part, which `isEmptyBox` where there is none. */
export const intersectBox = (a: Box, b: Box): Box => ({
  min: vec3((axis) => Math.max(a.min[axis], b.min[axis])),
  max: vec3((axis) => Math.min(a.max[axis], b.max[axis])),
});

/** Whether the boxes share volume. Touching is not overlapping. */
export const boxesOverlap = (a: Box, b: Box): boolean =>
  AXES.every((axis) => a.min[axis] < b.max[axis] && b.min[axis] < a.max[axis]);

export const boxContains = ({ min, max }: Box, x: number, y: number, z: number): boolean =>
  x >= min[0] && x < max[0] && y >= min[1] && y < max[1] && z >= min[2] && z < max[2];

/** Whether all of `inner` lies in `outer`. */
export const boxEncloses = (outer: Box, inner: Box): boolean =>
  AXES.every((axis) => outer.min[axis] <= inner.min[axis] && inner.max[axis] <= outer.max[axis]);

/** The two parts of a box on either side of a plane. */
export const splitBox = (box: Box, axis: number, at: number): [low: Box, high: Box] => [
  { min: box.min, max: vec3((other) => (other === axis ? at : box.max[other])) },
  { min: vec3((other) => (other === axis ? at : box.min[other])), max: box.max },
];
