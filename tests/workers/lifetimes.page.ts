import { WebGLRenderer } from 'three';
import { type Input, scenarios, stillAlive } from './lifetimes.js';

const renderer = new WebGLRenderer();
let watched = {};

export async function run(name: keyof typeof scenarios, input: Input) {
  watched = await scenarios[name]({ ...input, render: (scene, camera) => renderer.render(scene, camera) });
}

export const alive = () => stillAlive(watched);
