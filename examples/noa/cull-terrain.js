import { OcclusionCuller } from 'voxleaf/cull';

/**
 * Makes a noa engine draw only the terrain meshes that its camera can see. Call it once, before any chunk has loaded.
 * Returns a switch: set its `enabled` to false to go back to noa's own frustum culling.
 */
export function cullTerrain(noa) {
  const culling = { enabled: true };
  const culler = new OcclusionCuller();
  const size = noa.world._chunkSize;
  const boxAt = (min) => ({ min, max: min.map((value) => value + size) });

  // noa stores voxels with z fastest, and the culler takes them with x fastest.
  const opaque = new Uint8Array(size ** 3);
  function copyChunk({ pos, voxels }) {
    for (let z = 0, at = 0; z < size; z++)
      for (let y = 0; y < size; y++)
        for (let x = 0; x < size; x++) opaque[at++] = noa.registry.getBlockOpacity(voxels.get(x, y, z));
    culler.setVoxels(boxAt(pos), opaque);
  }

  // noa has no event for a changed block, but it meshes a chunk after every change. Following its mesher also means
  // that a chunk is an occluder exactly as long as it is meshed.
  const mesher = noa._terrainMesher;
  const { meshChunk, disposeChunk } = mesher;
  mesher.meshChunk = (chunk) => {
    meshChunk.call(mesher, chunk);
    copyChunk(chunk);
    for (const mesh of chunk._terrainMeshes) mesh.metadata.chunkBox = boxAt(chunk.pos);
  };
  mesher.disposeChunk = (chunk) => {
    disposeChunk.call(mesher, chunk);
    culler.unset(boxAt(chunk.pos));
  };

  // Babylon calls this after noa has moved the camera, and before it chooses the meshes to draw.
  const { scene, camera } = noa.rendering;
  let visible;
  scene.onBeforeActiveMeshesEvaluationObservable.add(() => {
    // noa keeps the scene near the origin by shifting it, so voxel (0, 0, 0) is at minus that offset.
    culler.origin = noa.worldOriginOffset.map((offset) => -offset);
    const view = { projection: camera.getProjectionMatrix().m, world: camera.getWorldMatrix().m };
    if (culling.enabled) visible = culler.cull(view, visible);
    for (const mesh of scene.meshes)
      if (mesh.metadata?.chunkBox) mesh.isVisible = !culling.enabled || visible.seesVoxels(mesh.metadata.chunkBox);
  });
  return culling;
}
