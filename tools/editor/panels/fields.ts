import { VoxleafError } from 'voxleaf';
import { cssColor, el } from '../../ui/dom.js';
import type { Field } from './forms.js';
import { choice, input, numberInput } from './controls.js';

/** The inputs of one field. */
export interface Widget {
  inputs: HTMLElement[];
  show(value: unknown): void;
  /** Returns undefined for an empty input, which resets the field to its default. */
  read(): unknown;
}

/** Shows a value, unless the user is typing in that input. `defaultValue` keeps it for Escape. */
function showText(element: HTMLInputElement | HTMLTextAreaElement, text: string): void {
  if (element.matches(':focus') && element.value !== element.defaultValue) return;
  element.value = element.defaultValue = text;
}

const textOf = (value: unknown): string => (value as string | number | undefined)?.toString() ?? '';

function numberIn(element: HTMLInputElement): number | undefined {
  if (element.validity.badInput) throw new VoxleafError('input', 'That is not a number.');
  return element.value === '' ? undefined : element.valueAsNumber;
}

function vectorWidget(label: string): Widget {
  const inputs = ['x', 'y', 'z'].map((axis) =>
    Object.assign(numberInput(), { ariaLabel: `${label} ${axis}`, className: `axis-${axis}` }),
  );
  return {
    inputs,
    show: (value) => inputs.forEach((element, axis) => showText(element, textOf((value as number[])[axis]))),
    read() {
      const values = inputs.map(numberIn);
      if (values.includes(undefined)) throw new VoxleafError('input', `${label} needs three numbers.`);
      return values;
    },
  };
}

function scaleWidget(): Widget {
  const element = Object.assign(input('text'), { title: 'One number, or one for each axis' });
  return {
    inputs: [element],
    show: (value) =>
      showText(
        element,
        (new Set(value as number[]).size === 1 ? (value as number[]).slice(0, 1) : (value as number[])).join(' '),
      ),
    read() {
      const values = element.value
        .split(/[\s,]+/)
        .filter(Boolean)
        .map((word) => (Number.isFinite(Number(word)) ? Number(word) : word));
      return values.length > 1 ? values : values[0];
    },
  };
}

/** A name is read as it was typed, because the parser of level files trims and normalises it. */
function nameWidget(): Widget {
  const element = input('text');
  return {
    inputs: [element],
    show: (value) => showText(element, textOf(value)),
    read: () => (/\S/.test(element.value) ? element.value : undefined),
  };
}

function jsonWidget(): Widget {
  const element = Object.assign(el('textarea'), {
    rows: 3,
    spellcheck: false,
    placeholder: '{ "anything": "of your own" }',
  });
  return {
    inputs: [element],
    show: (value) => showText(element, JSON.stringify(value).replace(/^\{\}$/, '')),
    read: () => (element.value.trim() ? JSON.parse(element.value) : undefined),
  };
}

export function createWidget({ kind, label }: Field): Widget {
  if (typeof kind === 'object') {
    const element = choice(kind);
    return { inputs: [element], show: (value) => (element.value = textOf(value)), read: () => element.value };
  }
  if (kind === 'vector') return vectorWidget(label);
  if (kind === 'scale') return scaleWidget();
  if (kind === 'name') return nameWidget();
  if (kind === 'json') return jsonWidget();
  if (kind === 'flag' || kind === 'part') {
    const element = input('checkbox');
    return { inputs: [element], show: (value) => (element.checked = !!value), read: () => element.checked };
  }
  const element = kind === 'number' ? numberInput() : input(kind);
  return {
    inputs: [element],
    show: (value) => showText(element, kind === 'color' ? cssColor(Number(value)) : textOf(value)),
    read: () => (kind === 'number' ? numberIn(element) : element.value.trim() || undefined),
  };
}
