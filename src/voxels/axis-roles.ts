// A sweep runs along +w, one slab of voxels at a time. Rows of bits run along u, and are stacked along v.
export const U = 0;
export const V = 1;
export const W = 2;

/** The world's axes that play u, v and w, for each choice of w. */
export const AXES_OF_ROLES = [
  [2, 1, 0],
  [0, 2, 1],
  [0, 1, 2],
];
