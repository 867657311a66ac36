import AABB from 'aabb-3d';

// noa depends on forks of aabb-3d and box-intersect that are only on GitHub. So that an install needs only npm,
// package.json overrides them with the originals, and adds `buffer` for them. This is the one method of
// the forks that noa calls.
AABB.prototype.setPosition = function (position) {
  for (let axis = 0; axis < 3; axis++) {
    this.base[axis] = position[axis];
    this.max[axis] = position[axis] + this.vec[axis];
  }
};
