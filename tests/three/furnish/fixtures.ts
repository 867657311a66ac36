import { Document, WebIO } from '@gltf-transform/core';
import { BoxGeometry, type BufferGeometry, SphereGeometry } from 'three';
import type { Entity, LevelDesign, Light, Prop } from '../../../src/pack/content.js';
import type { Vec3 } from '../../../src/voxels/box.js';
import { bakeModel, modelFromPlan } from '../../support/levels.js';

export interface Shape {
  geometry: BufferGeometry;
  color?: [number, number, number, number];
  translation?: Vec3;
  scale?: Vec3;
}

/** One node a shape. Shapes of one colour share a material. */
export function glbOf(...shapes: Shape[]) {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  for (const { geometry, color = [0.8, 0.2, 0.1, 1], translation = [0, 0, 0], scale = [1, 1, 1] } of shapes) {
    const vectors = (name: string) =>
      document.createAccessor('', buffer).setType('VEC3').setArray(Float32Array.from(geometry.attributes[name].array));
    const material =
      document
        .getRoot()
        .listMaterials()
        .find((other) => other.getName() === color.join()) ??
      document
        .createMaterial(color.join())
        .setBaseColorFactor(color)
        .setMetallicFactor(0)
        .setAlphaMode(color[3] < 1 ? 'BLEND' : 'OPAQUE');
    const primitive = document
      .createPrimitive()
      .setAttribute('POSITION', vectors('position'))
      .setAttribute('NORMAL', vectors('normal'))
      .setIndices(document.createAccessor('', buffer).setArray(Uint32Array.from(geometry.index!.array)))
      .setMaterial(material);
    const mesh = document.createMesh().addPrimitive(primitive);
    scene.addChild(
      document
        .createNode()
        .setMesh(mesh)
        .setTranslation([...translation])
        .setScale([...scale]),
    );
  }
  return new WebIO().writeBinary(document);
}

export const BALL_TRIANGLES = 32 * 2 * 15;

export const MODELS: Record<string, Uint8Array> = {
  /** A unit cube that stands on its origin. */
  'crate.glb': await glbOf({ geometry: new BoxGeometry(), translation: [0, 0.5, 0] }),
  'ball.glb': await glbOf({
    geometry: new SphereGeometry(0.5, 32, 16),
    translation: [0, 0.5, 0],
    color: [0.1, 0.4, 0.9, 1],
  }),
  /** Three nodes and two materials; the back is at +x and mirrored. */
  'chair.glb': await glbOf(
    { geometry: new BoxGeometry(0.8, 0.4, 0.8), translation: [0, 0.2, 0] },
    { geometry: new BoxGeometry(0.1, 1, 0.8), translation: [0.45, 0.5, 0], scale: [-1, 1, 1] },
    { geometry: new BoxGeometry(0.7, 0.1, 0.7), translation: [0, 0.45, 0], color: [0.1, 0.7, 0.2, 1] },
  ),
  'vase.glb': await glbOf({
    geometry: new SphereGeometry(0.5, 8, 4),
    translation: [0, 0.5, 0],
    color: [0.2, 0.9, 0.9, 0.5],
  }),
};

export const prop = (model: string, position: Vec3, rest: Partial<Prop> = {}): Prop => ({
  model,
  position,
  rotation: [0, 0, 0],
  scale: [1, 1, 1],
  alwaysDrawn: false,
  collides: true,
  lods: [],
  ...rest,
});

export const lamp = (name: string, position: Vec3, rest: Partial<Light> = {}): Light => ({
  name,
  type: 'point',
  position,
  direction: [0, -1, 0],
  color: 0xffddaa,
  intensity: 20,
  range: 16,
  angle: 45,
  shadows: false,
  ...rest,
});

export const entity = (name: string, position: Vec3, rest: Partial<Entity> = {}): Entity => ({
  name,
  type: 'particles',
  position,
  size: [1, 2, 1],
  data: {},
  ...rest,
});

/** A corridor from a to b that turns to c, with a sealed room s beside it and another, t, far off. */
export const HOUSE = modelFromPlan(
  `
  ##############################
  #a    b#######################
  ###### ###################   #
  #    # ################### t #
  #  s # ###################   #
  #    #c#######################
  ##############################`,
  { scale: 3 },
);

export const onFloor = ([x, , z]: Vec3): Vec3 => [x, 1, z];

export const readFrom = (files: Record<string, Uint8Array>) => async (path: string) => {
  if (!files[path]) throw new Error('no such file');
  return files[path];
};

export const bakeHouse = (design: Partial<LevelDesign>, files = MODELS) =>
  bakeModel(HOUSE, design, { readFile: readFrom(files) });

/** A unit cube that stands on its origin. Its one bone rises by 1 in the first second of its clip, and stays there. */
export async function risingCube() {
  const io = new WebIO();
  const document = await io.readBinary(await glbOf({ geometry: new BoxGeometry().translate(0, 0.5, 0) }));
  const root = document.getRoot();
  const accessor = (type: 'SCALAR' | 'VEC3' | 'VEC4', array: Float32Array<ArrayBuffer> | Uint8Array<ArrayBuffer>) =>
    document.createAccessor('', root.listBuffers()[0]).setType(type).setArray(array);
  const weights = Float32Array.from({ length: 96 }, (_, at) => Number(at % 4 === 0));
  const [primitive] = root.listMeshes()[0].listPrimitives();
  primitive.setAttribute('JOINTS_0', accessor('VEC4', new Uint8Array(96)));
  primitive.setAttribute('WEIGHTS_0', accessor('VEC4', weights));
  const bone = document.createNode('bone');
  root.listScenes()[0].addChild(bone);
  root.listNodes()[0].setSkin(document.createSkin().addJoint(bone));
  const sampler = document
    .createAnimationSampler()
    .setInput(accessor('SCALAR', Float32Array.of(0, 1, 1000)))
    .setOutput(accessor('VEC3', Float32Array.of(0, 0, 0, 0, 1, 0, 0, 1, 0)));
  const channel = document
    .createAnimationChannel()
    .setTargetNode(bone)
    .setTargetPath('translation')
    .setSampler(sampler);
  document.createAnimation('rise').addSampler(sampler).addChannel(channel);
  return io.writeBinary(document);
}
