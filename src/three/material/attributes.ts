import { type BufferGeometry, InterleavedBuffer, InterleavedBufferAttribute } from 'three';
import { VERTEX_BYTES } from '../../mesh/vertex-format.js';

/** The numbers in one vertex, which is the unit of the buffer's update ranges. */
export const VERTEX_STRIDE = VERTEX_BYTES / Int16Array.BYTES_PER_ELEMENT;

/** Makes a geometry read `PieceMesh` vertices. Returns the buffer to flag when they change. */
export function attachVoxelAttributes(geometry: BufferGeometry, vertices: ArrayBuffer): InterleavedBuffer {
  const buffer = new InterleavedBuffer(new Int16Array(vertices), VERTEX_STRIDE);
  geometry.setAttribute('position', new InterleavedBufferAttribute(buffer, 3, 0, true));
  // WebGPU aligns attributes to four bytes, so this one starts early, with z.
  geometry.setAttribute('voxelData', new InterleavedBufferAttribute(buffer, 4, 2, true));
  return buffer;
}
