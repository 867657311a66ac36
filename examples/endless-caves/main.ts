import { PerspectiveCamera, REVISION, WebGLRenderer } from 'three';
import { CaveWorld, VIEW_DISTANCE } from './cave-world.js';
import { flyControls } from './controls.js';
import { mainTunnel } from './terrain.js';

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const checkbox = document.querySelector('input') as HTMLInputElement;
const counts = document.querySelector('output') as HTMLOutputElement;

const renderer = new WebGLRenderer({ canvas, antialias: true });
const world = new CaveWorld();
const camera = new PerspectiveCamera(70, 1, 0.1, VIEW_DISTANCE);
camera.position.set(...mainTunnel(0));
camera.lookAt(...mainTunnel(20));
const fly = flyControls(camera, canvas, (point) => world.chunks.isSolid(point));

function resize(): void {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
resize();
addEventListener('resize', resize);
addEventListener('keydown', ({ code, repeat }) => code === 'KeyO' && !repeat && checkbox.click());
canvas.addEventListener('mousedown', () => document.pointerLockElement === canvas && world.dig(camera));

let lastTime = 0;
renderer.setAnimationLoop((time) => {
  fly((time - lastTime) / 1000);
  lastTime = time;
  world.stream(camera);

  world.occlusion = checkbox.checked;
  const began = performance.now();
  world.update(camera);
  const cullMs = performance.now() - began;
  renderer.render(world.scene, camera);

  const { calls, triangles } = renderer.info.render;
  counts.value = [
    `${triangles.toLocaleString('en')} triangles`,
    `${calls} of ${world.chunks.meshes.children.length} meshes drawn`,
    `${cullMs.toFixed(1)} ms to cull`,
    `${world.chunks.loaded.size} chunks, ${Math.round(world.culler.memoryBytes / 1024)} KiB in the culler`,
    `three r${REVISION}`,
  ].join('\n');
});
