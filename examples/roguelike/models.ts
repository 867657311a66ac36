import {
  BoxGeometry,
  type BufferGeometry,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  OctahedronGeometry,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** Makes boxes, each given as its centre and its size, together with their mirror images in x. */
const mirroredBoxes = (...boxes: number[][]): BufferGeometry =>
  mergeGeometries(
    boxes.flatMap(([x, y, z, ...size]) => [x, -x].map((at) => new BoxGeometry(...size).translate(at, y, z))),
  );

/** A colour that is brighter than white blooms. */
function glowing(color: number): MeshBasicMaterial {
  const material = new MeshBasicMaterial({ color });
  material.color.multiplyScalar(5);
  return material;
}

const bones = mirroredBoxes(
  [0.2, 3.1, 0, 0.4, 0.6, 0.7], // skull
  [0.13, 2.7, 0.08, 0.26, 0.2, 0.5], // jaw
  [0.04, 2, -0.1, 0.08, 1.2, 0.16], // spine
  ...[1.9, 2.15, 2.4].map((y) => [y / 10, y, 0, y / 5, 0.13, 0.45]), // ribs
  [0.19, 1.4, 0, 0.38, 0.22, 0.35], // hips
  [0.58, 2.35, 0.45, 0.16, 0.16, 1.2], // arms
  [0.26, 0.65, 0, 0.18, 1.3, 0.18], // legs
  [0.26, 0.06, 0.2, 0.22, 0.12, 0.4], // feet
);

const hollows = mirroredBoxes(
  [0.19, 3.12, 0.35, 0.24, 0.24, 0.04], // eye sockets
  [0.025, 2.92, 0.35, 0.05, 0.1, 0.04], // nose
  ...[0.05, 0.16].map((x) => [x, 2.73, 0.33, 0.04, 0.14, 0.04]), // gaps between the teeth
);

/** A skeleton stands on its origin and looks along plus z. */
export const SKELETON = {
  geometry: mergeGeometries([bones, hollows, mirroredBoxes([0.19, 3.12, 0.35, 0.1, 0.1, 0.08])], true),
  materials: [...[0xe6dfc8, 0x140c0a].map((color) => new MeshLambertMaterial({ color })), glowing(0xff1000)],
};

export const GEM = new Mesh(
  new OctahedronGeometry(0.4).scale(1, 1.5, 1),
  new MeshLambertMaterial({ color: 0x10d878, emissive: 0x00ff60, emissiveIntensity: 0.06 }),
);
