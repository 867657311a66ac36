import * as THREE from 'three';
import type { Box, Vec3 } from '../../src/voxels/box.js';
import { type Picture, countDiffering } from '../support/picture.js';
import { type Case, configure, offGrid, visit } from './camera-cases.js';

type ShadowLight = THREE.DirectionalLight | THREE.SpotLight | THREE.PointLight;

function addLight(picture: Picture, create: () => ShadowLight, position: Vec3, target: Vec3) {
  return picture.sides.map(({ scene }) => {
    const light = create();
    light.position.set(...offGrid(position));
    light.castShadow = true;
    light.shadow.mapSize.set(128, 128);
    if ('target' in light) scene.add(light.target.translateOnAxis(new THREE.Vector3(...target), 1));
    scene.add(light);
    return light;
  });
}

function sun() {
  const light = new THREE.DirectionalLight(0xffffff, 3);
  Object.assign(light.shadow.camera, { left: -32, right: 32, top: 32, bottom: -32 });
  return light;
}

/** Returns the pixels that the voxels' shadows darken in the last view. */
async function shadedPixels(picture: Picture, views: [Vec3, Vec3][]) {
  await visit(picture, views);
  const [shaded] = picture.pixels;
  for (const { world } of picture.sides) world.castShadow = false;
  await picture.frame();
  return countDiffering(shaded, picture.pixels[0]);
}

/** Each side gets a crate. Counts how often the one under test is drawn, for cameras and for shadows. */
function addCrates(picture: Picture, position: Vec3) {
  const draws = { camera: 0, shadow: 0 };
  const crates = picture.sides.map(({ scene, world, role }) => {
    const crate = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshLambertMaterial({ emissive: 0x2060ff }));
    crate.position.set(...position);
    crate.castShadow = true;
    scene.add(crate);
    if (role !== 'reference') world.addObject(crate);
    if (role !== 'tested') return crate;
    crate.onBeforeRender = (_, __, camera) => (draws.camera += Number(camera === picture.camera));
    crate.onBeforeShadow = () => draws.shadow++;
    return crate;
  });
  return { crates, draws };
}

/** Each frame must be the reference's picture from before an edit or from after it, and never anything between. */
async function edit(picture: Picture, box: Box, material: number) {
  const [tested, reference, ...baseline] = picture.sides;
  await picture.frame();
  const before = picture.pixels[1];
  await picture.network.during(reference.world.level.fillBox(box, material));
  await picture.network.during(reference.world.ready(picture.camera));
  await picture.network.during(
    Promise.all([tested, ...baseline].map(({ world }) => world.level.fillBox(box, material))),
  );
  const shown: string[] = [];
  while (shown.at(-1) !== 'after' && shown.length < 60) {
    const tally = { ...picture.tally };
    const differing = await picture.frame();
    const isBefore = countDiffering(picture.pixels[0], before) === 0;
    if (isBefore && differing > 0) picture.tally.differingPixels = tally.differingPixels;
    shown.push(differing === 0 ? 'after' : isBefore ? 'before' : 'neither');
  }
  return {
    shown: [...new Set(shown)].filter((one) => one !== 'before'),
    changed: countDiffering(before, picture.pixels[1]),
  };
}

export const sceneCases = {
  'sun shadows'(picture, { k, h, s }) {
    addLight(picture, sun, [5, 30, 45], [25, 0, 12]);
    return shadedPixels(picture, [
      [k, h],
      [s, [10, 1, 18]],
      [
        [18, 3, 4],
        [17, 1, 12],
      ],
    ]);
  },

  'spot shadows'(picture, { k, h }) {
    addLight(picture, () => new THREE.SpotLight(0xffffff, 400, 40, 0.8), [4, 3, 5], h);
    // With its back to the kitchen, the camera does not see the wall that shapes the beam.
    return shadedPixels(picture, [
      [k, h],
      [
        [15, 3, 7],
        [23, 1, 8],
      ],
    ]);
  },

  'point shadows'(picture, { k, h }) {
    addLight(picture, () => new THREE.PointLight(0xffffff, 200, 40), [9, 3, 6.5], k);
    return shadedPixels(picture, [
      [k, h],
      [
        [15, 3, 7],
        [23, 1, 8],
      ],
    ]);
  },

  async 'a torch that is carried'(picture, { k, h }) {
    const torches = addLight(picture, () => new THREE.SpotLight(0xffffff, 60, 30, 0.6), k, h);
    const poses = Array.from({ length: 12 }, (_, at) => ({
      position: [10 + at / 2, 2.5, 7] as Vec3,
      lookAt: [22, 1, 6 + at] as Vec3,
    }));
    await picture.walk(poses, (frame) => {
      for (const torch of torches as THREE.SpotLight[]) {
        torch.position.set(...poses[frame].position).y -= 0.5;
        torch.target.position.set(...poses[frame].lookAt);
      }
    });
  },

  async 'a sun that comes out over an unloaded roof'(picture, { v }) {
    await visit(picture, [[v, [47, 1, 9]]]);
    const roof = picture.world.level.leafAt(v[0], 6.5, v[2]);
    const roofWasResident = picture.world.isResident(roof);
    addLight(picture, sun, [30, 40, 20], [25, 0, 12]);
    for (let frame = 0; frame < 8; frame++) await picture.frame();
    return { roofWasResident, roofIsResident: picture.world.isResident(roof) };
  },

  async 'instances and batches that move among the rooms'(picture, { k, h }) {
    addLight(picture, () => new THREE.PointLight(0xffffff, 200, 40), [9, 3, 6.5], k);
    const drawn = new Set<number>();
    const crowds = picture.sides.map(({ scene, world, role }) => {
      const instanced = new THREE.InstancedMesh(
        new THREE.BoxGeometry(0.7, 0.7, 0.7),
        new THREE.MeshLambertMaterial(),
        30,
      );
      const batched = new THREE.BatchedMesh(30, 24, 36, new THREE.MeshLambertMaterial({ emissive: 0x402000 }));
      const shape = batched.addGeometry(new THREE.BoxGeometry(0.5, 0.5, 0.5));
      for (let at = 0; at < 30; at++) {
        instanced.setColorAt(at, new THREE.Color().setHSL(at / 30, 1, 0.5));
        batched.addInstance(shape);
      }
      for (const mesh of [instanced, batched]) {
        mesh.castShadow = true;
        mesh.frustumCulled = role !== 'reference';
        scene.add(mesh);
        if (role !== 'reference') world.addObject(mesh);
      }
      if (role === 'tested')
        instanced.onBeforeRender = function (this: THREE.InstancedMesh, _, __, camera) {
          if (camera === picture.camera) drawn.add(this.count);
        };
      return [instanced, batched];
    });
    const poses = Array.from({ length: 8 }, (_, at) => ({ position: [k[0] + at / 3, k[1], k[2]] as Vec3, lookAt: h }));
    await picture.walk(poses, (frame) => {
      for (const meshes of crowds)
        for (const [row, mesh] of meshes.entries()) {
          for (let at = 0; at < 30; at++)
            mesh.setMatrixAt(
              at,
              new THREE.Matrix4().setPosition(3.1 + 1.5 * at, 1.6 + row, 3.1 + ((at * 3 + frame) % 8)),
            );
          if ('instanceMatrix' in mesh) mesh.instanceMatrix.needsUpdate = true;
        }
    });
    return { fewest: Math.min(...drawn), most: Math.max(...drawn), children: crowds[0][0].children.length };
  },

  async 'objects that are lit as the voxels around them'(picture, { k }) {
    const lamp: Vec3 = [7, 1.6, 9.3];
    const crates = picture.sides.map(({ scene, world }) => {
      const [geometry, material] = [new THREE.BoxGeometry(), new THREE.MeshLambertMaterial({ color: 0xff0000 })];
      const [single, instanced] = [new THREE.Mesh(geometry, material), new THREE.InstancedMesh(geometry, material, 2)];
      single.frustumCulled = false;
      instanced.setMatrixAt(0, new THREE.Matrix4().setPosition(900, 0, 0));
      for (const mesh of [single, instanced]) {
        mesh.position.set(...lamp);
        scene.add(mesh);
        world.addObject(mesh, { lit: true });
      }
      return [single, instanced];
    });
    const brightness: number[] = [];
    for (const place of [lamp, [11, 3, 3] as Vec3])
      for (const shown of [0, 1]) {
        for (const meshes of crates)
          for (const [at, mesh] of meshes.entries()) {
            mesh.position.set(...place);
            mesh.updateMatrixWorld();
            mesh.visible = at === shown;
          }
        await visit(picture, [[[k[0] - 3, 2.5, place[2] + 0.1], place]]);
        const [pixels] = picture.pixels;
        brightness.push(pixels[(pixels.length + Math.sqrt((pixels.length * 16) / 9)) >> 1] & 0xffffff);
      }
    return brightness;
  },

  async 'an object that moves in and out of sight'(picture, { k, h }) {
    const { crates, draws } = addCrates(picture, [20, 1.5, 2.5]);
    const drawn: number[] = [];
    const poses = Array.from({ length: 12 }, () => ({ position: k, lookAt: h }));
    await picture.walk(poses, (frame) => {
      if (frame > 0) drawn.push(draws.camera);
      draws.camera = 0;
      for (const crate of crates) crate.position.z = -1 + 1.6 * frame;
    });
    return { drawn: [drawn[0], drawn[5], drawn[10]], visible: crates[0].visible };
  },

  async 'a hidden object that casts a shadow into view'(picture) {
    const { draws } = addCrates(picture, [10, 2.5, 7.1]);
    const unlit = addCrates(picture, [43, 1.5, 19]);
    addLight(picture, () => new THREE.SpotLight(0xffffff, 400, 60, 0.8), [3, 2.7, 7], [23, 2, 7]);
    await visit(picture, [
      [
        [15, 3, 10],
        [23, 2, 7],
      ],
    ]);
    return { hidden: draws, sealedIn: unlit.draws };
  },

  async 'a door that opens and closes, with a lamp behind it'(picture, { h, c }) {
    addLight(picture, () => new THREE.PointLight(0xffffff, 80, 30), [28, 3, 7.2], c);
    const poses = Array.from({ length: 6 }, (_, at) => ({ position: [17 + at, 2.5, 7.3] as Vec3, lookAt: c }));
    const cellarDrawn: boolean[] = [];
    picture.place({ position: h, lookAt: c });
    await picture.ready();
    for (const [frame, pose] of poses.entries()) {
      for (const { world } of picture.sides) world.setDoor('cellar', frame === 2 || frame === 3);
      picture.place(pose);
      await picture.frame();
      cellarDrawn.push(picture.world.drawnLeaves.includes(picture.world.level.leafAt(...c)));
    }
    return cellarDrawn;
  },

  async 'a door that swings, and a gate that slides'(picture, { h, c }) {
    addLight(picture, () => new THREE.PointLight(0xffffff, 80, 30), [28, 3, 7.2], c);
    for (const { world } of picture.sides) {
      world.level.door('cellar').set({ motion: 'swing', duration: 60 });
      world.addDoor({ name: 'gate', min: [21, 1, 6], max: [22, 4, 9], motion: 'slide', edge: '+y', occludes: false });
    }
    const cellarDrawn: boolean[] = [];
    picture.place({ position: h, lookAt: c });
    await picture.ready();
    for (let frame = 0; frame < 14; frame++) {
      for (const { world } of picture.sides)
        for (const name of ['cellar', 'gate']) world.setDoor(name, frame > 0 && frame < 7);
      picture.place({ position: [17 + frame / 5, 2.6, 4.3 + frame / 3], lookAt: [24, 2.5, 7] });
      await picture.frame();
      cellarDrawn.push(picture.world.drawnLeaves.includes(picture.world.level.leafAt(...c)));
    }
    return cellarDrawn;
  },

  async 'digging through a wall, and building it again'(picture, { w }) {
    await visit(picture, [[[43.1, 2.5, 8.1], w]]);
    const wasResident = picture.world.isResident(picture.world.level.leafAt(...w));
    const hole: Box = { min: [42, 1, 12], max: [45, 4, 14] };
    return { wasResident, dug: await edit(picture, hole, 0), built: await edit(picture, hole, 1) };
  },

  async 'a lost context'(picture, { k, h, s }) {
    await visit(picture, [[k, h]]);
    const [before] = picture.pixels;
    await picture.loseContext(async () => {
      picture.place({ position: s, lookAt: h });
      await picture.ready();
    });
    await visit(picture, [
      [s, [10, 2, 19]],
      [k, h],
    ]);
    return countDiffering(before, picture.pixels[0]);
  },

  async 'leaves that load and unload over and over'(picture, { k, h, v, w, s }) {
    const { renderer, sides } = picture;
    configure(picture, { unloadDelay: 0, checkInterval: 1 });
    let unloads = 0;
    picture.world.on('leafunload', () => unloads++);
    const gl = renderer.getContext();
    const buffers = new Set<WebGLBuffer>();
    const [create, remove] = [gl.createBuffer.bind(gl), gl.deleteBuffer.bind(gl)];
    gl.createBuffer = () => [...buffers.add(create())].at(-1)!;
    gl.deleteBuffer = (buffer) => buffers.delete(buffer!) && remove(buffer);
    const counts: number[] = [];
    for (let round = 0; round < 6; round++) {
      await visit(picture, [
        [k, h],
        [v, w],
        [w, v],
        [s, h],
      ]);
      counts.push(buffers.size);
    }
    for (const { world } of sides) await world.dispose();
    return { unloads, growth: counts.at(-1)! - counts[0], left: buffers.size };
  },
} satisfies Record<string, Case>;
