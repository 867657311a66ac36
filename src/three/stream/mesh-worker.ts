import { transfer } from 'comlink';
import { type MeshOptions, Mesher } from '../../mesh/mesh-piece.js';
import type { PieceMesh } from '../../mesh/piece-mesh.js';
import { inFile } from '../../pack/bytes.js';
import { type Box, growBox } from '../../voxels/box.js';
import type { Material } from '../../voxels/materials.js';
import { serve } from '../../workers/serve.js';
import { BlockDecoder, type Opacity } from './block-decoder.js';

export interface MeshInput {
  box: Box;
  /** Its voxels and light. Without them, it is read from the blocks that come with it. */
  copies?: [voxels: Uint16Array, light: Uint16Array];
}

export interface MeshOutput {
  meshes: (PieceMesh | undefined)[];
  /** Of the blocks. */
  opacity: Opacity;
}

let materials: readonly Material[] = [];
let decoder: BlockDecoder;
let packName: string;
let current: { mesher: Mesher; options: string } | undefined;

const buffersOf = ({ vertices, indices, sorting }: PieceMesh): ArrayBuffer[] =>
  [vertices, indices, ...(sorting ? [sorting.places] : [])].map((array) => array.buffer);

const api = {
  open(name: string, levelMaterials: readonly Material[], inner: Box): void {
    packName = name;
    materials = levelMaterials;
    decoder = new BlockDecoder(materials, inner);
  },

  mesh(pieces: MeshInput[], blocks: Map<number, Uint8Array>, meshOptions: MeshOptions): MeshOutput {
    const options = JSON.stringify(meshOptions);
    if (current?.options !== options) current = { mesher: new Mesher(materials, meshOptions), options };
    const { mesher } = current;
    const { voxels, light, opacity } = inFile(packName, () => decoder.decode(blocks));
    const read = (box: Box): [Uint16Array, Uint16Array] => [voxels.read(box), light.read(box)];
    const meshes = pieces.map(({ box, copies = read(growBox(box, 1)) }) => mesher.mesh(box, ...copies));
    return transfer(
      { meshes, opacity },
      meshes.flatMap((mesh) => (mesh ? buffersOf(mesh) : [])),
    );
  },
};

export type MeshApi = typeof api;

serve(api);
