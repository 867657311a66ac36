import { Accessor, BufferUtils, type GLTF, MathUtils } from '@gltf-transform/core';
import type { ReadFile } from '../../import/read-source.js';

const GLB_HEADER_BYTES = 20;
const GLB_CHUNK_HEADER_BYTES = 8;

const GETTERS = {
  5120: 'getInt8',
  5121: 'getUint8',
  5122: 'getInt16',
  5123: 'getUint16',
  5125: 'getUint32',
  5126: 'getFloat32',
} as const;

interface MeshoptView extends GLTF.IBufferView {
  byteStride: number;
  count: number;
  mode: string;
  filter?: string;
}

/** Maps a normalized integer to the range -1 to 1, and leaves any other value as it is. */
export const decodeValue = (value: number, { normalized, componentType }: GLTF.IAccessor): number =>
  normalized ? MathUtils.decodeNormalizedInt(value, componentType) : value;

/** A `.gltf` or `.glb` file whose buffers are read only on demand, so that it needs no Draco or texture decoder. */
export class GltfFile {
  readonly json: GLTF.IGLTF;
  private readonly binaryChunk: Uint8Array;
  private readonly buffers: Promise<Uint8Array>[] = [];

  /** `readFile` takes a path from the model's own folder. */
  constructor(
    bytes: Uint8Array,
    private readonly readFile: ReadFile,
  ) {
    const isGlb = BufferUtils.decodeText(bytes.subarray(0, 4)) === 'glTF';
    const end = isGlb ? GLB_HEADER_BYTES + viewOf(bytes).getUint32(12, true) : bytes.length;
    this.json = JSON.parse(BufferUtils.decodeText(bytes.subarray(isGlb ? GLB_HEADER_BYTES : 0, end)));
    this.binaryChunk = bytes.subarray(end + GLB_CHUNK_HEADER_BYTES);
  }

  /** Returns the elements of an accessor, each as a list of numbers. */
  async readAccessor(index: number): Promise<number[][]> {
    const accessor = this.json.accessors![index];
    const { bufferView, byteOffset = 0, componentType, count, type } = accessor;
    const view = this.json.bufferViews![bufferView!];
    const data = viewOf(await this.readView(view));
    const [length, size] = [Accessor.getElementSize(type), Accessor.getComponentSize(componentType)];
    const stride = view.byteStride ?? length * size;
    const valueAt = (offset: number): number =>
      decodeValue(data[GETTERS[componentType as keyof typeof GETTERS]](byteOffset + offset, true), accessor);
    return Array.from({ length: count }, (_, element) =>
      Array.from({ length }, (_, component) => valueAt(element * stride + component * size)),
    );
  }

  private async readView(view: GLTF.IBufferView): Promise<Uint8Array> {
    const { EXT_meshopt_compression: older, KHR_meshopt_compression: newer } = view.extensions ?? {};
    const compressed = (newer ?? older) as MeshoptView | undefined;
    const { buffer, byteOffset = 0, byteLength } = compressed ?? view;
    const bytes = (await (this.buffers[buffer] ??= this.readBuffer(buffer))).subarray(
      byteOffset,
      byteOffset + byteLength,
    );
    if (!compressed) return bytes;
    const { count, byteStride, mode, filter } = compressed;
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    return MeshoptDecoder.decodeGltfBufferAsync(count, byteStride, bytes, mode, filter);
  }

  private async readBuffer(index: number): Promise<Uint8Array> {
    const { uri } = this.json.buffers![index];
    if (uri === undefined) return this.binaryChunk;
    return uri.startsWith('data:') ? BufferUtils.createBufferFromDataURI(uri) : this.readFile(decodeURIComponent(uri));
  }
}

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
