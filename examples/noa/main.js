import { cullTerrain } from './cull-terrain.js';
import { createGame } from './game.js';

const noa = createGame();
const culling = cullTerrain(noa);

// The rest is the switch and the counts on screen.
const checkbox = document.querySelector('input');
addEventListener('keydown', ({ code, repeat }) => code === 'KeyO' && !repeat && checkbox.click());
noa.on('beforeRender', () => (culling.enabled = checkbox.checked));
noa.on('afterRender', () => {
  const { scene } = noa.rendering;
  document.querySelector('output').value = [
    `${(scene.getActiveIndices() / 3).toLocaleString('en', { maximumFractionDigits: 0 })} triangles`,
    `${scene.getActiveMeshes().length} of ${scene.meshes.length} meshes drawn`,
  ].join('\n');
});
