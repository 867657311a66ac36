import * as THREE from 'three';
import { Reflector } from 'three/addons/objects/Reflector.js';
import type { WorldSettings } from '../../src/three/index.js';
import type { Vec3 } from '../../src/voxels/box.js';
import type { Picture, Side } from '../support/picture.js';

export type Places = Record<string, Vec3>;
export type Case = (picture: Picture, places: Places) => Promise<unknown>;

/** Arrives at each pose, and draws it. */
export async function visit(picture: Picture, poses: [Vec3, Vec3][], camera: THREE.Camera = picture.camera) {
  for (const [position, lookAt] of poses) {
    picture.place({ position, lookAt }, camera);
    await picture.ready(camera);
    await picture.frame(camera);
  }
}

/** Changes the settings of the worlds that stream. */
export function configure({ sides }: Picture, settings: Partial<WorldSettings>) {
  for (const { world, role } of sides) if (role !== 'reference') Object.assign(world.settings, settings);
}

/** The software rasteriser smears the triangles of doors and objects that have a corner at w = 0, in the reference too. */
export const offGrid = (point: Vec3) => point.map((value) => value + 0.13) as Vec3;

const lookingRound = (eye: Vec3, count: number) =>
  Array.from({ length: count }, (_, at): [Vec3, Vec3] => {
    const angle = (2 * Math.PI * at) / count;
    return [eye, [eye[0] + Math.cos(angle), eye[1] - 0.2, eye[2] + Math.sin(angle)]];
  });

/** The left eye is beside the kitchen's doorway, and only the right one sees through it. */
function twoEyes(picture: Picture) {
  const eyes = [0, 1].map((side) => {
    const eye = new THREE.PerspectiveCamera(60, 80 / 90, 0.05, 1000);
    eye.viewport = new THREE.Vector4(80 * side, 0, 80, 90);
    picture.place({ position: [11, 2.5, 4 + 3 * side], lookAt: [20, 2, 4 + 3 * side] }, eye);
    return eye;
  });
  const head = new THREE.ArrayCamera(eyes);
  head.copy(eyes[0]).cameras = eyes;
  head.viewport = undefined;
  return head;
}

async function splitScreen(picture: Picture, { k, h, v, s }: Places, updatesBoth: boolean) {
  const { renderer } = picture;
  const cameras = [0, 1].map(() => new THREE.PerspectiveCamera(70, 80 / 90, 0.05, 1000));
  const draw = ({ scene, world }: Side) => {
    renderer.setScissorTest(true);
    cameras.forEach((camera, half) => {
      if (updatesBoth || half === 0) world.update(camera);
      renderer.setViewport(80 * half, 0, 80, 90);
      renderer.setScissor(80 * half, 0, 80, 90);
      renderer.render(scene, camera);
    });
  };
  picture.place({ position: k, lookAt: h }, cameras[0]);
  picture.place({ position: s, lookAt: v }, cameras[1]);
  for (const camera of cameras) await picture.ready(camera);
  // Long enough for checks to unload what either camera did not keep.
  configure(picture, { unloadDelay: 0, checkInterval: 50 });
  for (let frame = 0; frame < 10; frame++) {
    for (const camera of cameras) camera.rotateY(0.6).translateZ(-0.1).updateMatrixWorld();
    await picture.frame(cameras[0], draw);
  }
}

async function mirrorOf(picture: Picture) {
  const plane = new THREE.PlaneGeometry(5, 3);
  // When it multisamples, the software rasteriser lets hidden slivers of the reference show through a door.
  if (!('isWebGPURenderer' in picture.renderer))
    return new Reflector(plane, { textureWidth: 160, textureHeight: 90, multisample: 0 });
  const [{ MeshBasicNodeMaterial }, { reflector }] = await Promise.all([import('three/webgpu'), import('three/tsl')]);
  const colorNode = reflector();
  return new THREE.Mesh(plane, new MeshBasicNodeMaterial({ colorNode })).add(colorNode.target);
}

export const cameraCases = {
  async 'third person'(picture, { k, h }) {
    const heroes = picture.sides.map(({ scene, world }) => {
      const hero = new THREE.Mesh(new THREE.CapsuleGeometry(0.4, 1), new THREE.MeshNormalMaterial());
      scene.add(hero);
      world.addObject(hero);
      return hero;
    });
    configure(picture, { speed: 9 });
    picture.place({ position: k, lookAt: h });
    await picture.ready();
    // The hero goes through the doorway, and the camera swings round on a boom that stops short of walls.
    const poses = Array.from({ length: 20 }, (_, frame) => {
      const hero = new THREE.Vector3(...k).lerp(new THREE.Vector3(...h), frame / 19);
      const boom = new THREE.Vector3(-Math.cos(frame / 5), 0.3, Math.sin(frame / 5)).normalize();
      const [hit] = new THREE.Raycaster(hero, boom, 0, 6).intersectObject(picture.world);
      return {
        position: boom
          .multiplyScalar(0.8 * (hit?.distance ?? 6))
          .add(hero)
          .toArray(),
        lookAt: hero.toArray(),
      };
    });
    await picture.walk(poses, (frame) => heroes.forEach((hero) => hero.position.set(...poses[frame].lookAt)));
  },

  async orthographic(picture, { k, h }) {
    const camera = new THREE.OrthographicCamera(-32, 32, 18, -18, 0, 200);
    const centre: Vec3 = [25, 0, 12];
    // From outside, from straight above, and with the near plane under the roof.
    await visit(
      picture,
      [
        [[-15, 40, 52], centre],
        [[70, 12, -30], centre],
        [[25, 40, 12.001], centre],
        [[25, 4.5, 12.001], centre],
      ],
      camera,
    );
    await visit(
      picture,
      [
        [k, h],
        [h, [17, 2, 20]],
      ],
      new THREE.OrthographicCamera(-2.4, 2.4, 1.35, -1.35, 0, 100),
    );
  },

  async 'two eyes'(picture) {
    const head = twoEyes(picture);
    await picture.ready(head);
    await picture.frame(head);
  },

  async 'two eyes that update is not given, as in WebXR'(picture) {
    const head = twoEyes(picture);
    const [left] = head.cameras;
    await picture.ready(left);
    await picture.frame(head, ({ scene, world }) => {
      world.update(left);
      picture.renderer.render(scene, head);
    });
  },

  'split screen': (picture, places) => splitScreen(picture, places, true),

  'a second camera that is only rendered': (picture, places) => splitScreen(picture, places, false),

  async 'a mirror'(picture, { k }) {
    for (const { scene } of picture.sides) {
      const mirror = await mirrorOf(picture);
      mirror.position.set(2.02, 3, 7);
      scene.add(mirror.rotateY(Math.PI / 2));
    }
    await visit(picture, [
      [k, [2, 2.5, 7]],
      [
        [5.1, 3, 4],
        [2, 2.5, 7],
      ],
      [
        [4.1, 2.6, 7.2],
        [2, 2.5, 7],
      ],
    ]);
  },

  async 'a cube camera'(picture, { h }) {
    const Target =
      'isWebGPURenderer' in picture.renderer
        ? (await import('three/webgpu')).CubeRenderTarget
        : THREE.WebGLCubeRenderTarget;
    const probes = picture.sides.map(({ scene }) => {
      const probe = new THREE.CubeCamera(0.1, 100, new Target(48) as THREE.WebGLCubeRenderTarget);
      const ball = new THREE.Mesh(
        new THREE.SphereGeometry(1.2, 6, 4),
        new THREE.MeshBasicMaterial({ envMap: probe.renderTarget.texture }),
      );
      ball.position.set(...h);
      scene.add(ball.add(probe));
      return probe;
    });
    picture.place({ position: [h[0], h[1], h[2] + 2.2], lookAt: h });
    await picture.ready();
    await picture.frame(picture.camera, (side) => {
      const { scene, world } = side;
      const probe = probes[picture.sides.indexOf(side)];
      world.update(picture.camera);
      probe.parent!.visible = false;
      scene.updateMatrixWorld();
      probe.update(picture.renderer, scene);
      probe.parent!.visible = true;
      picture.renderer.render(scene, picture.camera);
    });
  },

  'reversed depth': (picture, { h }) => visit(picture, lookingRound(h, 5)),

  async 'an eye on a voxel border, a leaf border or a corner'(picture) {
    const eyes: Vec3[] = [
      [13, 3, 7],
      [13, 2, 6.5],
      [21, 3, 13],
      [25, 2, 19],
      [7, 2, 7],
      [10, 6, 18],
    ];
    await visit(
      picture,
      eyes.flatMap((eye) => lookingRound(eye, 4)),
    );
  },

  async 'a near plane that cuts a wall'(picture, { v, c }) {
    picture.camera.near = 1.2;
    picture.camera.updateProjectionMatrix();
    await visit(picture, [
      [[35.5, 2.5, 7], v],
      [
        [38.4, 2.5, 9],
        [30, 2, 3],
      ],
      [
        [31.1, 4.8, 7],
        [33, 5, 7],
      ],
      [[37.1, 2.5, 7], c],
    ]);
  },

  'a camera outside the level': (picture, { h }) =>
    visit(picture, [
      [[-10, 20, 40], h],
      [[12, 9, 23], h],
      [[60, -8, -9], h],
      [
        [14, 30, 17],
        [14, 0, 16],
      ],
    ]),

  async 'a world that is moved, turned, scaled and mirrored'(picture, { h }) {
    for (const scale of [
      [0.25, 0.25, 0.25],
      [-2, 1, 3],
    ] as Vec3[]) {
      for (const { scene, world } of picture.sides) {
        const holder = new THREE.Group().add(world);
        holder.position.set(100, -20, 7);
        holder.rotation.set(0.4, 2, -0.2);
        world.scale.set(...scale);
        scene.add(holder).updateMatrixWorld();
      }
      const inScene = (point: Vec3) => picture.world.localToWorld(new THREE.Vector3(...point)).toArray();
      await visit(
        picture,
        lookingRound(h, 4).map(([eye, target]) => [inScene(eye), inScene(target)]),
      );
    }
  },
} satisfies Record<string, Case>;
