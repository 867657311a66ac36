import type { Vec3 } from '../../voxels/box.js';
import { MAX_SCENE_NODES, badInput, checkLimit } from '../limits.js';

export type Dictionary = Map<string, string>;

export interface VoxModel {
  size: Vec3;
  /** Four bytes a voxel: x, y, z and colour. */
  voxels: DataView;
}

export type VoxNode =
  | { type: 'transform'; hidden: boolean; child: number; layer: number; frame: Dictionary }
  | { type: 'group'; hidden: boolean; children: number[] }
  | { type: 'shape'; hidden: boolean; model: number };

/** The parts of a MagicaVoxel file that shape a level, in the file's own Z-up coordinates. */
export interface VoxFile {
  models: VoxModel[];
  /** Old files have no scene graph, and say with a PACK chunk that their models are frames of an animation. */
  modelsAreFrames: boolean;
  nodes: Map<number, VoxNode>;
  hiddenLayers: Set<number>;
  /** RGBA. Entry i is colour i + 1. */
  palette?: DataView;
  materials: Map<number, Dictionary>;
}

const decoder = new TextDecoder();

class Cursor {
  private readonly view: DataView;
  private offset = 0;

  constructor(view: DataView) {
    this.view = view;
  }

  get done(): boolean {
    return this.offset === this.view.byteLength;
  }

  private advance(length: number): number {
    if (length < 0 || this.offset + length > this.view.byteLength)
      throw badInput('is cut short or damaged: a MagicaVoxel chunk ends before its data does');
    return (this.offset += length) - length;
  }

  take(length: number): DataView {
    return new DataView(this.view.buffer, this.view.byteOffset + this.advance(length), length);
  }

  int(): number {
    return this.view.getInt32(this.advance(4), true);
  }

  float(): number {
    return this.view.getFloat32(this.advance(4), true);
  }

  text(length = this.int()): string {
    return decoder.decode(this.take(length));
  }

  list<Item>(readItem: () => Item): Item[] {
    const length = this.int();
    checkLimit(length, MAX_SCENE_NODES, 'entries in a MagicaVoxel chunk');
    const items: Item[] = [];
    while (items.length < length) items.push(readItem());
    return items;
  }

  dictionary(): Dictionary {
    return new Map(this.list(() => [this.text(), this.text()]));
  }
}

const isHidden = (attributes: Dictionary): boolean => attributes.get('_hidden') === '1';

const frameNumber = (attributes: Dictionary): number => Number(attributes.get('_f') ?? 0);

function readNode(id: string, body: Cursor): VoxNode {
  const hidden = isHidden(body.dictionary());
  if (id === 'nGRP') return { type: 'group', hidden, children: body.list(() => body.int()) };
  if (id === 'nSHP') {
    const frames = body.list(() => ({ model: body.int(), number: frameNumber(body.dictionary()) }));
    const first = frames.sort((a, b) => a.number - b.number).at(0);
    return first ? { type: 'shape', hidden, model: first.model } : { type: 'group', hidden, children: [] };
  }
  const [child, , layer] = [body.int(), body.int(), body.int()];
  const frames = body.list(() => body.dictionary()).sort((a, b) => frameNumber(a) - frameNumber(b));
  return { type: 'transform', hidden, child, layer, frame: frames.at(0) ?? new Map() };
}

/** The material chunk of files before 0.99, as the dictionary that replaced it. */
function readOldMaterial(body: Cursor): Dictionary {
  const type = ['_diffuse', '_metal', '_glass', '_emit'][body.int()] ?? '_diffuse';
  return new Map(Object.entries({ _type: type, _weight: String(body.float()) }));
}

export function parseVoxFile(bytes: Uint8Array): VoxFile {
  const header = new Cursor(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
  header.take(8);
  if (header.text(4) !== 'MAIN') throw badInput('is damaged: it has no MAIN chunk');
  const [mainLength, childrenLength] = [header.int(), header.int()];
  header.take(mainLength);
  const chunks = new Cursor(header.take(childrenLength));

  const file: VoxFile = {
    models: [],
    modelsAreFrames: false,
    nodes: new Map(),
    hiddenLayers: new Set(),
    materials: new Map(),
  };
  let size: Vec3 | undefined;
  for (let count = 1; !chunks.done; count++) {
    checkLimit(count, MAX_SCENE_NODES, 'MagicaVoxel chunks');
    const [id, length, nestedLength] = [chunks.text(4), chunks.int(), chunks.int()];
    const body = new Cursor(chunks.take(length));
    chunks.take(nestedLength);
    switch (id) {
      case 'SIZE':
        size = [body.int(), body.int(), body.int()];
        break;
      case 'XYZI':
        if (!size || size.some((edge) => edge < 0)) throw badInput('is damaged: a model has no size');
        file.models.push({ size, voxels: body.take(4 * body.int()) });
        break;
      case 'TDCZ':
        throw badInput("is Teardown's compressed variant of .vox, which is not read: use an uncompressed copy");
      case 'PACK':
        file.modelsAreFrames = true;
        break;
      case 'RGBA':
        file.palette = body.take(4 * 255);
        break;
      case 'nTRN':
      case 'nGRP':
      case 'nSHP':
        file.nodes.set(body.int(), readNode(id, body));
        break;
      case 'LAYR': {
        const layer = body.int();
        if (isHidden(body.dictionary())) file.hiddenLayers.add(layer);
        break;
      }
      case 'MATL':
        file.materials.set(body.int(), body.dictionary());
        break;
      case 'MATT':
        file.materials.set(body.int(), readOldMaterial(body));
        break;
    }
  }
  return file;
}
