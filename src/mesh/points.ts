// The mesher names places in two ways, both counting from the low corner of the apron:
// - a cell is an index into the dense voxels, and also stands for the lattice point at that voxel's low corner;
// - a point is three coordinates in sixteenths of a voxel, ten bits each, so that points add like vectors.

export const along = (axis: number, sixteenths: number): number => sixteenths << (10 * axis);

export const coordinate = (point: number, axis: number): number => (point >> (10 * axis)) & 1023;

/** The two axes in the plane of a face with this normal axis. Cells are stored with u running faster than v. */
export const uAxis = (normalAxis: number): number => (normalAxis === 0 ? 1 : 0);
export const vAxis = (normalAxis: number): number => (normalAxis === 2 ? 1 : 2);
