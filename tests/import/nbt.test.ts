import { Float32, Int8, Int16 } from 'nbtify';
import { expect, it } from 'vitest';
import { EmptyArrays } from '../../src/import/minecraft/empty-arrays.js';
import { NbtParser } from '../../src/import/minecraft/nbt.js';
import { seededRandom } from '../../src/voxels/random.js';
import { int, nbtFile } from './files.js';

const inner = { text: 'château', lists: [[int(1), int(2)], []], empty: {} };
const blocks = Int8Array.from({ length: 300 }, (_, index) => index % 7);

const file = await nbtFile(
  {
    numbers: {
      byte: new Int8(-1),
      short: new Int16(-300),
      int: int(70_000),
      long: 5n,
      float: new Float32(0.5),
      double: 0.1,
    },
    none: new Int8Array(0),
    blocks,
    Entities: [{}, { ...inner, blocks, bytes: [new Int8(1), new Int8(2)] }, {}],
    items: [inner, { ints: Int32Array.of(1, 256) }],
    last: BigInt64Array.of(2n),
  },
  null,
);

const parsedInner = { text: 'château', lists: [[1, 2], []], empty: {} };
const expected = {
  numbers: { byte: -1, short: -300, int: 70_000, long: 5, float: 0.5, double: 0.1 },
  none: new Uint8Array(0),
  blocks: Uint8Array.from(blocks),
  items: [parsedInner, { ints: Uint8Array.of(0, 0, 0, 1, 0, 0, 1, 0) }],
  last: Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 2),
};

it('gives the same tags and arrays wherever the data is cut into pieces', async () => {
  const random = seededRandom(1);
  for (let longest = 1; longest < 2 * file.length; longest += 5) {
    const pieces = [];
    for (let at = 0; at < file.length;) pieces.push(file.slice(at, (at += 1 + Math.floor(random() * longest))));
    const arrays = new EmptyArrays();
    const parser = new NbtParser(
      () => Infinity,
      (offset, length) => arrays.add(offset, length),
    );
    for (const piece of pieces) parser.push(piece);
    const root = parser.finish();
    expect(root.blocks).toEqual(new Uint8Array(blocks.length));
    await arrays.fill(pieces);
    expect(root, `pieces of up to ${longest} bytes`).toEqual(expected);
  }
});
