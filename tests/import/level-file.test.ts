import { readFileSync } from 'node:fs';
import { toJsonSchema } from '@valibot/to-json-schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bake, bakeInWorker } from 'voxleaf/bake';
import { type LevelFile, formatLevelFile, parseLevelFile } from '../../src/import/level-file.js';
import { levelSchema } from '../../src/import/level/schema.js';
import { applyLevelFile, readSource } from '../../src/import/read-source.js';
import { openLevel } from '../../src/level/index.js';
import { boxOf, boxesOverlap } from '../../src/voxels/box.js';
import { namesOf, nbtFile, refusal, spongeTags } from './files.js';

const NAME = 'my.level.json';
const house = await nbtFile(
  spongeTags([4, 1, 1], ['minecraft:stone', 'minecraft:oak_slab', 'minecraft:oak_slab[type=top]', 'mod:gizmo']),
);

async function readFile(path: string) {
  if (path !== 'house.schem' && path !== 'mes modèles/château 2.schem') throw new Error('no such file');
  return house;
}

const readText = (text: string | Uint8Array) => readSource(Buffer.from(text), NAME, readFile);
const read = (fields: object) => readText(JSON.stringify({ voxels: 'house.schem', ...fields }));
const box = { min: [0, 0, 0], max: [4, 4, 4] };

describe('a level file', () => {
  it('needs only its voxel file, which may be of any format', async () => {
    const { design, format, file, unknownBlocks } = await read({});
    expect(design).toEqual({ leaves: [], doors: [], props: [], lights: [], entities: [], tour: [] });
    expect({ format, file, unknownBlocks }).toEqual({
      format: 'sponge',
      file: { voxels: 'house.schem' },
      unknownBlocks: ['mod:gizmo'],
    });
  });

  it('has its defaults filled in', async () => {
    const position = [1, 2, 3];
    const { design } = await read({
      version: 1,
      fog: { far: 50 },
      sky: { top: '#F80' },
      start: { yaw: 90 },
      leaves: [{ ...box, fog: { color: '#010203', near: 1, far: 2 } }],
      doors: [{ name: 'front', ...box }],
      props: [
        {
          model: 'chair.glb',
          position,
          scale: 2,
          lods: [{ distance: 40 }, { distance: 20 }, { distance: 9, model: 'b.glb' }],
        },
      ],
      lights: [{ position }, { type: 'directional' }],
      entities: [{ type: 'bat', position }],
      tour: [{ position, lookAt: position }],
    });
    expect(design).toMatchObject({
      fog: { color: 0xc8d2dc, near: 0, far: 50 },
      sky: { top: 0xff8800, brightness: 1 },
      start: { yaw: 90 },
      leaves: [{ name: 'leaf 1', ...box, fog: { color: 0x010203, near: 1, far: 2 } }],
      doors: [{ name: 'front', ...box, color: 0x7a5230 }],
      props: [{ rotation: [0, 0, 0], scale: [2, 2, 2], collides: true, alwaysDrawn: false }],
      lights: [
        { type: 'point', color: 0xffffff, intensity: 30, range: 16, shadows: false },
        { direction: [0, -1, 0], intensity: 2 },
      ],
      entities: [{ type: 'bat', position, size: [1, 1, 1], data: {} }],
      tour: [{ position, lookAt: position }],
    });
    expect(design.props[0].lods).toEqual([
      { distance: 9, model: 'b.glb' },
      { distance: 20, ratio: 1 / 4 },
      { distance: 40, ratio: 1 / 16 },
    ]);
  });

  it('has the same names whatever spaces surround them, and however their accents are composed', async () => {
    const name = ' cafe\u0301 ';
    const { design } = await read({ leaves: [{ name, ...box }], doors: [{ name, ...box }] });
    expect([design.leaves[0].name, design.doors[0].name]).toEqual(['caf\u00e9', 'caf\u00e9']);
    await expect(read({ doors: [{ name: ' ', ...box }] })).rejects.toThrow('doors[0].name: must not be empty');
  });

  it('is read as people save it: BOM, CRLF, accents, backslashes, a last comma and swapped corners', async () => {
    const text =
      '\uFEFF\r\n{\r\n"voxels": "mes modèles\\\\château 2.schem",\r\n"leaves": [{ "name": "é", "min": [4, 0, 4], "max": [0, 4, 0] },],\r\n}';
    expect((await readText(text)).file).toEqual({
      voxels: 'mes modèles/château 2.schem',
      leaves: [{ name: 'é', ...box }],
    });
  });

  it.each<[object, string]>([
    [{ leafs: [] }, 'unknown key "leafs"; did you mean "leaves"?'],
    [{ voxels: undefined, Voxel: 'a' }, 'unknown key "Voxel"; did you mean "voxels"?'],
    [{ voxels: undefined }, '"voxels" is missing'],
    [{ props: [{ model: 'a', pos: [0, 0, 0] }] }, 'props[0]: unknown key "pos"; did you mean "position"?'],
    [{ materials: { stone: { colour: '#fff' } } }, 'materials.stone: unknown key "colour"; did you mean "color"?'],
    [
      { materials: { 'mod:gizmo': { texture: { tpo: 1 } } } },
      'materials["mod:gizmo"].texture: unknown key "tpo"; did you mean "top"?',
    ],
    [{ fog: { far: 1, density: 2 } }, 'fog: unknown key "density"; the keys are color, near, far'],
    [{ version: 2, portals: [] }, 'version: is 2, and this voxleaf reads only the number 1'],
    [{ doors: {} }, 'doors: must be a list, not {}'],
    [{ sky: ['#fff'] }, 'sky: must be an object, not ["#fff"]'],
    [{ materials: [{}] }, 'materials: must be an object, not [{}]'],
    [{ fog: { far: 5, color: 'red' } }, 'fog.color: must be a colour such as "#ff8800", not "red"'],
    [{ fog: { near: 9, far: 5 } }, 'fog: "near" (9) must be less than "far" (5)'],
    [{ leaves: [{ ...box, min: [0, 0] }] }, 'leaves[0].min: must be three numbers, as in [0, 1, 0], not [0,0]'],
    [
      { leaves: [{ ...box, min: [0, 0.5, 0] }] },
      'leaves[0].min[1]: must be a whole number from -16000 to 16000, not 0.5',
    ],
    [{ leaves: [{ ...box, min: [4, 0, 0] }] }, 'leaves[0]: holds no voxel'],
    [{ leaves: [{ ...box, min: [-9000, 0, 0] }] }, 'with its leaves and doors, it spans 9004 x 4 x 4 voxels'],
    [
      {
        leaves: [
          { name: 'hall', ...box },
          { name: 'den', ...box, min: [-1, 3, 3] },
        ],
      },
      'leaves[1]: "den" overlaps "hall" (leaves[0])',
    ],
    [{ lights: [{}] }, 'lights[0]: "position" is missing'],
    [{ materials: { stone: { texture: 3 } } }, 'materials["stone"].texture: a tile\'s number needs "textures"'],
    [{ voxels: 'models\table.vox' }, 'voxels: holds a backslash'],
    [{ voxels: 'gone.vox' }, 'voxels: cannot read "gone.vox": no such file'],
  ])('names the file, the field and the cause for %j', async (fields, message) => {
    expect((await refusal(read(fields))).message).toContain(`${NAME}: ${message}`);
  });

  it.each<[string | Uint8Array, string]>([
    ['{\n  "voxels": "a"\n  "doors": [] }', 'line 3, column 3: a comma is missing'],
    ['{ "doors": [],\n"doors": [] }', 'line 2, column 1: the key "doors" is given twice'],
    ['{ "voxels": "models\\house.vox" }', 'line 1, column 13: a lone backslash'],
    ['{ // mine\n}', 'line 1, column 3: JSON has no comments'],
    ['[]', 'must be an object, not []'],
    [' \n', 'is empty'],
    [Buffer.from('\uFEFF{}', 'utf16le'), 'is not UTF-8'],
    [Buffer.from('{ "voxels": "é" }', 'latin1'), 'is not UTF-8'],
  ])('places the fault in the text %j', async (text, message) => {
    expect((await refusal(readText(text))).message).toContain(`${NAME}: ${message}`);
  });

  it('is refused exactly when two of its leaves overlap', async () => {
    const model = await read({});
    const corner = fc.tuple(fc.nat(9), fc.nat(9), fc.nat(9));
    const leaf = fc
      .tuple(corner, fc.integer({ min: 1, max: 5 }))
      .map(([[x, y, z], edge]) => boxOf([x, y, z], [x + edge, y + edge, z + edge]));
    const property = fc.property(fc.array(leaf), (leaves) => {
      const apply = () => applyLevelFile(model, { voxels: 'house.schem', leaves });
      if (leaves.some((a, index) => leaves.slice(0, index).some((b) => boxesOverlap(a, b))))
        expect(apply).toThrow(/overlaps/);
      else expect(apply().design.leaves).toMatchObject(leaves);
    });
    fc.assert(property, { seed: 4, numRuns: 200 });
  });
});

it('names a Markdown fence around a pasted level file', async () => {
  const text = '```json\n{ "voxels": "a.vox" }\n```';
  expect((await refusal(parseLevelFile(Buffer.from(text), NAME))).message).toContain('Markdown code fence');
});

it('gives doors that share a name to the bake, which keeps them all', async () => {
  const doors = [0, 2].map((x) => ({ name: 'gate', min: [x, 1, 0], max: [x + 1, 3, 1] }));
  const level = await openLevel(await bake(await read({ doors }), { threads: 1, onWarning() {} }), { edits: false });
  expect([...level.collision.closedDoors()]).toHaveLength(2);
  level.setDoor('gate', true);
  expect([...level.collision.closedDoors()]).toEqual([]);
  await level.dispose();
});

describe('material overrides', () => {
  it('that match no material are a warning, and the rest apply', async () => {
    const source = await read({ materials: { oak_slabs: { color: '#fff' }, stone: { color: '#123456' } } });
    const warning = `${NAME}: materials: the voxel file has no material "oak_slabs", so its override is unused; did you mean "oak_slab"?`;
    expect(source.warnings).toEqual([expect.stringContaining('unknown blocks are drawn'), warning]);
    expect(source.materials[1].color).toBe(0x123456);
    for (const run of [bake, bakeInWorker]) {
      const heard: string[] = [];
      await run(source, { threads: 1, onWarning: (message) => heard.push(message) });
      expect(heard).toEqual(source.warnings);
    }
  });

  it('reach every shape of a block, and unknown blocks', async () => {
    const { materials } = await read({
      materials: {
        oak_slab: { color: '#ff0000', opacity: 0.5 },
        'mod:gizmo': { emissive: 9, solid: false, shape: [[16, 8, 16, 0, 0, 0]] },
      },
    });
    expect(materials.slice(1)).toMatchObject([
      { name: 'minecraft:stone', kind: 'opaque' },
      { color: 0xff0000, kind: 'translucent', opacity: 0.5, shape: [[0, 0, 0, 16, 8, 16]] },
      { color: 0xff0000, kind: 'translucent', opacity: 0.5, shape: [[0, 8, 0, 16, 16, 16]] },
      { emissive: 9, solid: false, shape: [[0, 0, 0, 16, 8, 16]] },
    ]);
  });

  it('give each side its tile, from an atlas or from images', async () => {
    const atlas = await read({
      textures: { atlas: 'a.png' },
      materials: { stone: { texture: { all: 1, sides: 2, north: 3, top: 4 } } },
    });
    expect([atlas.design.textures, atlas.materials[1].tiles]).toEqual([
      { atlas: 'a.png', tileSize: 16 },
      [2, 2, 1, 4, 3, 2],
    ]);
    const images = await read({
      textures: { tiles: ['z.png'] },
      materials: { stone: { texture: { top: 'art\\b.png', bottom: 0 } } },
    });
    expect([images.design.textures, images.materials[1].tiles]).toEqual([
      { tiles: ['z.png', 'art/b.png'] },
      [-1, -1, 0, 1, -1, -1],
    ]);
  });

  it('can remove a material, and leave the model as it was', async () => {
    const model = await read({});
    const before = { names: namesOf(model), materials: structuredClone(model.materials) };
    const result = applyLevelFile(model, { voxels: 'house.schem', materials: { oak_slab: { kind: 'air' } } });
    expect(namesOf(result)).toEqual({ '0,0,0': 'minecraft:stone', '3,0,0': 'mod:gizmo' });
    expect({ names: namesOf(model), materials: model.materials }).toEqual(before);
  });
});

describe('formatLevelFile', () => {
  it('writes one line an item, in one order however the file was built, and reads back the same', async () => {
    const file: LevelFile = {
      entities: [{ data: { b: [{}], a: null }, position: [0.5, 1, 2], type: 'say "hi"' }],
      doors: [],
      leaves: [
        { max: [2, 2, 2], min: [0, 0, 0], name: 'b', fog: undefined },
        { name: 'a', min: [2, 0, 0], max: [3, 1, 1] },
      ],
      materials: { stone: { solid: false }, glass: { color: '#fff' } },
      voxels: 'a.vox',
    };
    const text = formatLevelFile(file);
    expect(text).toBe(`{
  "voxels": "a.vox",
  "materials": {
    "glass": { "color": "#fff" },
    "stone": { "solid": false }
  },
  "leaves": [
    { "name": "b", "min": [0, 0, 0], "max": [2, 2, 2] },
    { "name": "a", "min": [2, 0, 0], "max": [3, 1, 1] }
  ],
  "doors": [],
  "entities": [
    { "type": "say \\"hi\\"", "position": [0.5, 1, 2], "data": { "a": null, "b": [{}] } }
  ]
}
`);
    expect(await parseLevelFile(Buffer.from(text), NAME)).toEqual(file);
  });
});

it('has a current JSON Schema (npm run schema)', () => {
  const published: unknown = JSON.parse(readFileSync(new URL('../../level.schema.json', import.meta.url), 'utf8'));
  expect(published).toEqual({ title: 'voxleaf level file', ...toJsonSchema(levelSchema, { typeMode: 'input' }) });
});

it("accepts the manual's examples", async () => {
  const examples = [
    ...readFileSync(new URL('../../docs/level-file.md', import.meta.url), 'utf8').matchAll(/```json\n(.*?)```/gs),
  ];
  expect(examples.length).toBeGreaterThan(1);
  for (const [, text] of examples) expect(await parseLevelFile(Buffer.from(text), NAME)).toEqual(JSON.parse(text));
});
