import fc from 'fast-check';
import { Frustum, Matrix4, OrthographicCamera, PerspectiveCamera, Vector3, WebGPUCoordinateSystem } from 'three';
import { expect, test } from 'vitest';
import { matrixOfFrustum } from '../../../src/three/adapter/frustums.js';
import { View } from '../../../src/visibility/view.js';

const between = (min: number, max: number) =>
  fc.integer({ min: 0, max: 1e6 }).map((at) => min + ((max - min) * at) / 1e6);
const triple = (limit: number) => fc.tuple(between(-limit, limit), between(-limit, limit), between(-limit, limit));

const cameras = fc.record({
  orthographic: fc.boolean(),
  depth: fc.constantFrom('webgl', 'webgpu', 'reversed'),
  position: triple(4000),
  rotation: triple(Math.PI),
  size: between(2, 150),
  near: between(0.01, 2),
  far: between(5, 20_000),
  shift: between(-50, 50),
  slant: between(-0.001, 0.001),
});

test('the matrix recovered from a frustum gives the view of the camera that it came from', () => {
  fc.assert(
    fc.property(cameras, ({ orthographic, depth, position, rotation, size, near, far, shift, slant }) => {
      const camera = orthographic
        ? new OrthographicCamera(-size, size, size / 2, -size / 2, near, far)
        : new PerspectiveCamera(size, 1.7, near, far);
      if (depth === 'webgpu') camera.coordinateSystem = WebGPUCoordinateSystem;
      Object.assign(camera, { _reversedDepth: depth === 'reversed' });
      camera.setViewOffset(100, 100, shift, 10, 60, 70);
      // An oblique near plane, as a mirror has.
      camera.projectionMatrix.elements[2] += slant / far;
      camera.position.set(...position);
      camera.rotation.set(...rotation);
      camera.updateMatrixWorld();
      const clip = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
      const frustum = new Frustum().setFromProjectionMatrix(clip, camera.coordinateSystem, camera.reversedDepth);

      const [direct, recovered] = [new View(), new View()];
      direct.setMatrix(clip.elements, depth === 'webgpu', camera.reversedDepth);
      recovered.setMatrix(matrixOfFrustum(frustum, new Matrix4()).elements, false, false);
      expect(recovered.orthographic).toBe(orthographic);
      // The eye sweep starts from every voxel within a millionth of the eye.
      expect(new Vector3(...recovered.eye).distanceTo(new Vector3(...direct.eye))).toBeLessThan(1e-7);
      recovered.corners.forEach((value, at) => expect(value).toBeCloseTo(direct.corners[at], 5));
      expect(recovered.depth / direct.depth).toBeCloseTo(1, 3);
    }),
    { seed: 1, numRuns: 500 },
  );
});
