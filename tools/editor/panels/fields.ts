import { VoxleafError } from 'voxleaf';
import { cssColor, el } from '../../ui/dom.js';
import type { LevelDocument } from '../model/document.js';
import { choice, input, numberInput, setChoices } from './controls.js';
import type { Field } from './forms.js';

/** The inputs of one field. */
export interface Widget {
  inputs: HTMLElement[];
  show(value: unknown): void;
  /** Returns undefined for an empty input, which resets the field to its default. */
  read(): unknown;
}

const textOf = (value: unknown): string => (value as string | number | undefined)?.toString() ?? '';

/** Makes a widget of an input that holds text. Its `defaultValue` is the text to which Escape goes back. */
function textWidget(
  element: HTMLInputElement | HTMLTextAreaElement,
  parse: (text: string) => unknown,
  format = textOf,
): Widget {
  return {
    inputs: [element],
    show(value) {
      const isTyping = element.matches(':focus') && element.value !== element.defaultValue;
      if (!isTyping) element.value = element.defaultValue = format(value);
    },
    read() {
      if (element.validity.badInput) throw new VoxleafError('input', 'That is not a number.');
      return element.value.trim() ? parse(element.value) : undefined;
    },
  };
}

function vectorWidget(label: string): Widget {
  const axes = ['x', 'y', 'z'].map((axis) =>
    textWidget(Object.assign(numberInput(), { ariaLabel: `${label} ${axis}`, className: `axis-${axis}` }), Number),
  );
  return {
    inputs: axes.flatMap(({ inputs }) => inputs),
    show: (value) => axes.forEach((widget, axis) => widget.show((value as number[])[axis])),
    read() {
      const values = axes.map((widget) => widget.read());
      if (values.includes(undefined)) throw new VoxleafError('input', `${label} needs three numbers.`);
      return values;
    },
  };
}

/** A word that is not a number is passed on as it is, for the level file's parser to refuse. */
function parseScale(text: string): unknown {
  const values = (text.match(/[^\s,]+/g) ?? []).map((word) => (Number.isFinite(Number(word)) ? Number(word) : word));
  return values.length > 1 ? values : values[0];
}

const formatScale = (value: unknown): string => (value as number[]).join(' ').replace(/^(\S+) \1 \1$/, '$1');

export function createWidget({ kind, label }: Field, document: LevelDocument): Widget {
  if (kind === 'material') {
    const element = choice({});
    const show = (value: unknown): void => {
      const names = [...document.model.materials.map(({ name }) => name), textOf(value)];
      setChoices(element, Object.fromEntries(names.map((name) => [name === 'air' ? 'nothing' : name, name])));
      element.value = textOf(value);
    };
    return { inputs: [element], show, read: () => element.value };
  }
  if (typeof kind === 'object') {
    const element = choice(kind);
    return { inputs: [element], show: (value) => (element.value = textOf(value)), read: () => element.value };
  }
  if (kind === 'flag' || kind === 'part') {
    const element = input('checkbox');
    return { inputs: [element], show: (value) => (element.checked = !!value), read: () => element.checked };
  }
  if (kind === 'json') {
    const area = Object.assign(el('textarea'), { rows: 3, spellcheck: false, placeholder: '{ "health": 3 }' });
    return textWidget(area, JSON.parse, (value) => JSON.stringify(value).replace(/^\{\}$/, ''));
  }
  if (kind === 'scale')
    return textWidget(
      Object.assign(input('text'), { title: 'One number, or one for each axis' }),
      parseScale,
      formatScale,
    );
  if (kind === 'vector') return vectorWidget(label);
  if (kind === 'number') return textWidget(numberInput(), Number);
  if (kind === 'color') return textWidget(input('color'), String, (value) => cssColor(Number(value)));
  return textWidget(input('text'), (text) => text.trim());
}
