import { transfer } from 'comlink';
import { type MeshOptions, Mesher } from '../../mesh/mesh-piece.js';
import type { PieceMesh } from '../../mesh/piece-mesh.js';
import type { Box } from '../../voxels/box.js';
import type { Material } from '../../voxels/materials.js';
import { serve } from '../../workers/serve.js';

export interface MeshInput {
  box: Box;
  voxels: Uint16Array;
  light: Uint16Array;
}

let materials: readonly Material[] = [];
let current: { mesher: Mesher; options: string } | undefined;

const buffersOf = ({ vertices, indices, sorting }: PieceMesh): ArrayBuffer[] =>
  [vertices, indices, ...(sorting ? [sorting.places] : [])].map((array) => array.buffer);

const api = {
  open(levelMaterials: readonly Material[]): void {
    materials = levelMaterials;
  },

  mesh(pieces: MeshInput[], meshOptions: MeshOptions): (PieceMesh | undefined)[] {
    const options = JSON.stringify(meshOptions);
    if (current?.options !== options) current = { mesher: new Mesher(materials, meshOptions), options };
    const { mesher } = current;
    const meshes = pieces.map(({ box, voxels, light }) => mesher.mesh(box, voxels, light));
    return transfer(
      meshes,
      meshes.flatMap((mesh) => (mesh ? buffersOf(mesh) : [])),
    );
  },
};

export type MeshApi = typeof api;

serve(api);
