import { Bone, BufferAttribute, Group, Matrix4, PlaneGeometry, Skeleton, SkinnedMesh } from 'three';
import { expect, test } from 'vitest';
import { flatten } from '../../../src/three/furnish/model-geometry.js';

test("a skinned mesh's normals turn with its bones, and not with its node", () => {
  const geometry = new PlaneGeometry()
    .setAttribute('skinIndex', new BufferAttribute(new Uint8Array(16), 4))
    .setAttribute('skinWeight', new BufferAttribute(new Float32Array(16).fill(0.25), 4));
  const [mesh, bone] = [new SkinnedMesh(geometry).rotateX(1), new Bone().rotateY(Math.PI / 2).translateX(5)];
  mesh.bind(new Skeleton([bone], [new Matrix4()]), new Matrix4());
  const { normal } = flatten(new Group().add(mesh, bone)).parts[0].geometry.attributes;
  expect(Array.from(normal.array).slice(0, 3)).toEqual([1, 0, 0].map((value) => expect.closeTo(value)));
});
