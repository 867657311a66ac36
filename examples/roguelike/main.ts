import { Timer } from 'three';
import { Game } from './game.js';

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const checkbox = document.querySelector('input') as HTMLInputElement;
const counts = document.querySelector('output') as HTMLOutputElement;

const game = new Game(canvas);
game.resize(innerWidth, innerHeight);
addEventListener('resize', () => game.resize(innerWidth, innerHeight));
addEventListener('keydown', ({ code, repeat }) => code === 'KeyO' && !repeat && checkbox.click());
canvas.addEventListener('pointerdown', () => game.floor?.skeletons.strike(game.floor.walker));

const timer = new Timer();
void game.renderer.setAnimationLoop((time) => {
  if (game.floor) game.floor.world.culling = checkbox.checked ? 'full' : 'frustum';
  void game.update(Math.min(0.1, timer.update(time).getDelta()));
  game.render();
  counts.value = [
    `${game.renderer.info.render.triangles.toLocaleString('en')} triangles`,
    game.floor ? `Floor ${game.floor.depth}` : 'Digging the next floor…',
    `${Math.ceil(game.health)} health, ${game.gems} gems`,
  ].join('\n');
});
await game.enter(1);
