import * as THREE from 'three';
import { joinPieces } from '../../../src/bake/draft/chunk-mesh.js';
import { bakeLight } from '../../../src/light/bake-light.js';
import type { PieceMesh } from '../../../src/mesh/piece-mesh.js';
import { attachVoxelAttributes } from '../../../src/three/draw/attach-attributes.js';
import { type VoxelMaterialOptions, VoxelMaterials } from '../../../src/three/material/voxel-materials.js';
import type { Vec3 } from '../../../src/voxels/box.js';
import type { Material } from '../../../src/voxels/materials.js';
import { MATERIALS, meshScene, sceneOf } from '../../mesh/scenes.js';
import { loadShading } from '../../support/load-shading.js';

export type Backend = 'webgl' | 'webgpu' | 'webgpu-on-webgl';

export const SIZE = 128;

/** Seen from above: 16 voxels across, centred on (8, 8), with north at the top. */
export interface Shot {
  materials: Material[];
  fills: [min: Vec3, max: Vec3, material: number][];
  /** The height from which the camera looks down. */
  from?: number;
  /** How many voxels the picture spans. */
  span?: number;
  options?: Omit<VoxelMaterialOptions, 'material'>;
  /** Set after a first frame. */
  live?: Partial<Pick<VoxelMaterials, 'skyBrightness' | 'lightFloor' | 'colouredLight' | 'textureFilter'>>;
  base?: 'standard' | 'basic' | 'extended' | 'extended-later' | 'mapped';
  light?: 'directional' | 'spot' | 'point';
  /** Adds a bright point light here, with shadows. */
  bulb?: Vec3;
  fog?: number;
  /** Adds a white model over x, z = 1 to 3, with this baked light. */
  prop?: number[];
  loseContext?: boolean;
  /** Tells the materials of a multisampled target. */
  multisampled?: boolean;
}

let backend: Backend;
let renderer: THREE.WebGLRenderer;

export async function start(chosen: Backend) {
  backend = chosen;
  if (backend === 'webgl') renderer = new THREE.WebGLRenderer();
  else {
    const { WebGPURenderer } = await import('three/webgpu');
    const created = await new WebGPURenderer({ forceWebGL: backend === 'webgpu-on-webgl' }).init();
    if ('isWebGPUBackend' in created.backend !== (backend === 'webgpu')) throw new Error('the wrong backend started');
    renderer = created as unknown as THREE.WebGLRenderer;
  }
  renderer.setSize(SIZE, SIZE);
  renderer.shadowMap.enabled = true;
}

/** Draws meshes as a draft hands them out. */
function meshesOf(pieces: PieceMesh[], materials: VoxelMaterials): THREE.Mesh[] {
  const { vertices, indices, translucentFrom } = joinPieces(pieces, materials.encoder)!;
  return (['opaque', 'translucent'] as const).flatMap((kind) => {
    const part = kind === 'opaque' ? indices.slice(0, translucentFrom) : indices.slice(translucentFrom);
    const mesh = new THREE.Mesh(new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(part, 1)));
    attachVoxelAttributes(mesh.geometry, vertices);
    materials.applyTo(mesh, kind);
    mesh.castShadow = kind === 'opaque';
    mesh.receiveShadow = true;
    return part.length > 0 ? [mesh] : [];
  });
}

const removeBlue: THREE.Material['onBeforeCompile'] = (shader) => {
  shader.uniforms = THREE.UniformsUtils.merge([shader.uniforms, { blue: { value: 0 } }]);
  shader.fragmentShader =
    'uniform float blue;\n' + shader.fragmentShader.replace('#include <color_fragment>', 'diffuseColor.b = blue;');
};

async function baseOf({ base }: Shot): Promise<THREE.Material | undefined> {
  if (base === 'standard') return new THREE.MeshStandardMaterial({ color: 0xffff00 });
  if (base === 'basic') return new THREE.MeshBasicMaterial({ color: 0xffff00 });
  if (base === 'mapped') {
    const map = new THREE.DataTexture(Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255), 2, 1);
    return new THREE.MeshPhongMaterial({ map: Object.assign(map, { wrapS: THREE.RepeatWrapping, needsUpdate: true }) });
  }
  if (base === undefined || (base === 'extended-later' && backend === 'webgl')) return undefined;
  if (backend === 'webgl') return Object.assign(new THREE.MeshStandardMaterial(), { onBeforeCompile: removeBlue });
  const { MeshStandardNodeMaterial, TSL } = await import('three/webgpu');
  return new MeshStandardNodeMaterial({ colorNode: TSL.vec3(1, 1, 0) });
}

/** Shines from the west at 45 degrees, with three's default bias of zero. */
function lightOf(type: Shot['light']): THREE.Object3D[] {
  if (!type) return [];
  const light =
    type === 'directional'
      ? new THREE.DirectionalLight(0xffffff, 2)
      : new (type === 'spot' ? THREE.SpotLight : THREE.PointLight)(0xffffff, 3000);
  light.castShadow = true;
  light.position.set(-20, 29, 8);
  if ('target' in light) light.target.position.set(8, 1, 8);
  if (light instanceof THREE.SpotLight) light.angle = 0.4;
  if (light instanceof THREE.DirectionalLight)
    Object.assign(light.shadow.camera, { left: -12, right: 12, top: 12, bottom: -12 });
  return [light, new THREE.AmbientLight(0xffffff, 0.5), ...('target' in light ? [light.target] : [])];
}

function bulbAt(position: Vec3): THREE.Light {
  const bulb = new THREE.PointLight(0xffffff, 300, 30);
  bulb.position.set(...position);
  bulb.castShadow = true;
  bulb.shadow.camera.near = 0.1;
  return bulb;
}

function propOf(light: number[], materials: VoxelMaterials): THREE.Mesh {
  const geometry = new THREE.BoxGeometry(2, 0.5, 2);
  geometry.setAttribute('bakedLight', new THREE.InstancedBufferAttribute(Uint8Array.from(light), 4, true));
  const prop = new THREE.InstancedMesh(geometry, new THREE.MeshStandardMaterial(), 1);
  prop.setMatrixAt(0, new THREE.Matrix4().makeTranslation(2, 1.25, 2));
  materials.addBakedLight(prop.material);
  return prop;
}

export async function shoot(shot: Shot): Promise<{ pixels: Uint8Array; errors: string[] }> {
  const voxels = sceneOf(...shot.fills);
  voxels.light = bakeLight(voxels.voxels, shot.materials);
  const errors: string[] = [];
  const onError = ({ message }: Error) => errors.push(message);
  const options = { toneVariation: 0, ...shot.options, onError, material: await baseOf(shot) };
  const materials = await VoxelMaterials.create(shot.materials, options);
  await loadShading(materials, renderer);
  if (shot.base === 'extended-later') materials.opaque.onBeforeCompile = removeBlue;

  const scene = new THREE.Scene().add(
    ...meshesOf(meshScene(voxels, {}, shot.materials), materials),
    ...lightOf(shot.light),
  );
  scene.background = new THREE.Color(0);
  if (shot.fog !== undefined) scene.fog = new THREE.Fog(shot.fog, 0, 1);
  if (shot.bulb) scene.add(bulbAt(shot.bulb));
  if (shot.prop) scene.add(propOf(shot.prop, materials));
  const half = (shot.span ?? 16) / 2;
  const camera = new THREE.OrthographicCamera(-half, half, half, -half, 0, 100);
  camera.position.set(8, shot.from ?? 20, 8);
  camera.rotation.x = -Math.PI / 2;

  if (shot.multisampled) {
    renderer.setRenderTarget(new THREE.WebGLRenderTarget(1, 1, { samples: 4 }));
    materials.useRenderer(renderer);
    renderer.setRenderTarget(null);
  }
  renderer.render(scene, camera);
  Object.assign(materials, shot.live);
  if (shot.loseContext) await loseContext();
  await new Promise(requestAnimationFrame);
  renderer.render(scene, camera);
  const pixels = readPixels();
  materials.dispose();
  return { pixels, errors };
}

function readPixels() {
  const context = new OffscreenCanvas(SIZE, SIZE).getContext('2d')!;
  context.drawImage(renderer.domElement, 0, 0);
  return new Uint8Array(context.getImageData(0, 0, SIZE, SIZE).data);
}

/** The colour of a grey voxel whose materials were made before 'three/webgpu' was imported. */
export async function startLate() {
  const materials = await VoxelMaterials.create(MATERIALS, { toneVariation: 0 });
  await start('webgpu');
  const scene = new THREE.Scene().add(...meshesOf(meshScene(sceneOf([[-4, -4, -4], [4, 4, -2], 1])), materials));
  materials.useRenderer(renderer);
  while (!materials.opaque.visible) await new Promise(requestAnimationFrame);
  renderer.render(scene, new THREE.PerspectiveCamera());
  return [...readPixels().subarray(0, 3)];
}

async function loseContext() {
  const next = (type: string) =>
    new Promise((done) => renderer.domElement.addEventListener(type, () => setTimeout(done)));
  renderer.forceContextLoss();
  await next('webglcontextlost');
  renderer.forceContextRestore();
  await next('webglcontextrestored');
}

export const fetchedModules = () => performance.getEntriesByType('resource').map(({ name }) => name);
