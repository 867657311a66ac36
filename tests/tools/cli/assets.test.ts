import { rmSync } from 'node:fs';
import { Document, NodeIO } from '@gltf-transform/core';
import { describe, expect, it } from 'vitest';
import { openLevel } from '../../../src/level/index.js';
import { HOUSE_VOX, Sandbox } from './run-cli.js';

/** Writes a one-triangle `.gltf` with a buffer and an image beside it. */
async function writeChair(box: Sandbox, path: string, height = 1) {
  const document = new Document();
  const buffer = document.createBuffer().setURI('chair%20data.bin');
  const corners = new Float32Array([0, 0, 0, 1, 0, 0, 0, height, 0]);
  const positions = document.createAccessor().setType('VEC3').setArray(corners).setBuffer(buffer);
  const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute('POSITION', positions));
  document.createScene().addChild(document.createNode().setMesh(mesh));
  document.createTexture().setURI('wood.png').setMimeType('image/png').setImage(new Uint8Array(8));
  box.write(path, '');
  await new NodeIO().write(box.path(path), document);
}

async function furnishedHouse(model: string, ...otherModels: string[]) {
  const props = [model, 'house.vox', ...otherModels].map((path) => ({ model: path, position: [6, 1, 6] }));
  const level = JSON.stringify({ voxels: 'house.vox', props, textures: { atlas: 'atlas.png' } });
  const box = new Sandbox({ 'src/a.level.json': level, 'src/house.vox': HOUSE_VOX, 'src/atlas.png': 'atlas' });
  await writeChair(box, `src/${model}`);
  return box;
}

const bakeToSite = (box: Sandbox) => box.run('bake', 'src/a.level.json', '-o', 'site/a.voxleaf');

describe('a pack baked into another folder', () => {
  it('is the same pack, with its models and textures beside it', async () => {
    const box = await furnishedHouse('models/chair.gltf');
    expect(await bakeToSite(box)).toMatchObject({ status: 0, stderr: '' });
    expect(box.list('site')).toEqual([
      'a.voxleaf',
      'atlas.png',
      'models/chair data.bin',
      'models/chair.gltf',
      'models/wood.png',
    ]);
    await box.run('bake', 'src/a.level.json');
    expect(box.read('site/a.voxleaf')).toEqual(box.read('src/a.voxleaf'));
  });

  it("takes along models from outside the level's folder, also when it is made from a pack", async () => {
    const box = await furnishedHouse('../kit/chair.gltf');
    await bakeToSite(box);
    await box.run('bake', 'src/a.level.json');
    await box.run('bake', 'src/a.voxleaf', '-o', 'copy/a.voxleaf');
    const { content } = await openLevel(box.read('site/a.voxleaf'));
    expect(content.props[0]).toMatchObject({ model: 'a.assets/kit/chair.gltf', bounds: { max: [7, 2, 6] } });
    expect(content.textures).toMatchObject({ atlas: 'a.assets/src/atlas.png' });
    expect(box.list('site/a.assets')).toEqual([
      'kit/chair data.bin',
      'kit/chair.gltf',
      'kit/wood.png',
      'src/atlas.png',
    ]);
    expect(box.list('copy')).toEqual(box.list('site'));
    expect(box.read('copy/a.voxleaf')).toEqual(box.read('site/a.voxleaf'));
  });

  it("replaces its own copies, but never someone else's file", async () => {
    const box = await furnishedHouse('chair.gltf');
    await bakeToSite(box);
    await writeChair(box, 'src/chair.gltf', 2);
    await bakeToSite(box);
    expect(box.read('site/chair.gltf')).toEqual(box.read('src/chair.gltf'));

    box.write('other/atlas.png', 'not ours');
    const result = await box.run('bake', 'src/a.level.json', '-o', 'other/a.voxleaf');
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('atlas.png: is in the way') });
    expect(box.list('other')).toEqual(['atlas.png']);
  });

  it('reports a missing model or texture, and copies no file that is not an asset', async () => {
    const box = await furnishedHouse('chair.gltf', 'lost.glb', 'notes.txt');
    box.write('src/notes.txt', 'private');
    rmSync(box.path('src/atlas.png'));
    const { status, stderr } = await bakeToSite(box);
    expect(status).toBe(0);
    expect(stderr).toMatch(/lost.glb: no such file/);
    expect(stderr).toMatch(/atlas.png: no such file/);
    expect(box.list('site')).toEqual(['a.voxleaf', 'chair data.bin', 'chair.gltf', 'wood.png']);
  });
});
