import { effect } from '@preact/signals-core';
import { VoxleafError } from 'voxleaf';
import { button, el } from '../../ui/dom.js';
import { pickFiles } from '../../ui/files.js';
import { withFields } from '../model/items.js';
import type { Workspace } from '../workspace.js';
import { attempt, choice, input, labelled, setChoices, swatch } from './controls.js';

/** Adds a material, and selects it for building and in the property panel. */
function addMaterial({ document, digger }: Workspace, typed: string): void {
  const idOf = (name: string): number =>
    document.model.materials.findIndex((other) => other.name === name || other.name === `minecraft:${name}`);
  let name = typed.trim().normalize();
  if (idOf(name) >= 0) throw new VoxleafError('input', `There is a material called "${name}" already.`);
  for (let number = 1; !name || idOf(name) >= 0; number++) name = `material ${number}`;
  const selection = { kind: 'material', name } as const;
  document.commit('Add material', withFields({ file: document.file, selection }, { new: true }));
  digger.material = idOf(name);
}

/** The controls that choose the material to build with, or add one. */
export function materialChoice(workspace: Workspace): HTMLElement[] {
  const { digger, document } = workspace;
  const [list, sample] = [choice({}), el('span')];
  const name = Object.assign(input('text'), { placeholder: 'Name', ariaLabel: 'Name to add' });
  list.addEventListener('change', () => (digger.material = Number(list.value)));
  effect(() => {
    const { materials } = document.model;
    // The shapes of one block share a name, so the id tells them apart.
    setChoices(list, Object.fromEntries(materials.map((one, id) => [`${one.name} (${id})`, `${id}`]).slice(1)));
    digger.material = Math.min(digger.material, materials.length - 1);
    list.value = `${digger.material}`;
    sample.replaceChildren(swatch(materials[digger.material].color));
  });
  const adder = button('Add material', () =>
    attempt(() => {
      addMaterial(workspace, name.value);
      name.value = '';
    }),
  );
  return [labelled('Material', sample, list), name, adder];
}

/** Asks for an image, copies it into the level's folder, and makes it the texture of the selected material. */
export function chooseTexture({ document, models }: Workspace): void {
  const { selection } = document;
  pickFiles(async (files) => {
    const [file] = files.values();
    const texture = await models.addTexture(file);
    document.commit('Set texture', withFields({ file: document.file, selection }, { texture }));
  }, false);
}
