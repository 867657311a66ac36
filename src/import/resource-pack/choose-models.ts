import type { Properties } from '../minecraft/block-state.js';
import type { Placement } from './faces.js';

export interface PlacedModel extends Placement {
  model: string;
}

/** The game picks one of a list at random. The first is taken here. */
type Choice = PlacedModel | PlacedModel[];

interface Condition {
  OR?: Condition[];
  AND?: Condition[];
  [property: string]: unknown;
}

/** A file of a pack's `blockstates` folder. */
export interface BlockStateFile {
  variants?: Record<string, Choice>;
  multipart?: { when?: Condition; apply: Choice }[];
}

/** Old files leave properties out. Such a property is taken to have whichever of these values it can have. */
const USUAL_VALUES = new Set([
  'false',
  'none',
  '0',
  '1',
  'y',
  'north',
  'bottom',
  'lower',
  'left',
  'straight',
  'single',
]);

/** Before 1.16 the side of a wall was only true or false. */
const LATER_VALUES: Partial<Record<string, string>> = { true: 'low', false: 'none' };

/** Returns the models that show a block in a state. */
export function chooseModels({ variants = {}, multipart = [] }: BlockStateFile, properties: Properties): PlacedModel[] {
  const fitting = Object.entries(variants)
    .map(([key, choice]) => ({ choice, pairs: key.includes('=') ? key.split(',').map((pair) => pair.split('=')) : [] }))
    .filter(({ pairs }) => pairs.every(([name, value]) => !(name in properties) || hasValue(properties, name, value)))
    .map(({ choice, pairs }) => ({
      choice,
      fit: pairs.filter(([name, value]) => hasValue(properties, name, value)).length,
    }));
  const best = fitting.toSorted((a, b) => b.fit - a.fit).slice(0, 1);
  const parts = multipart.filter(({ when = {} }) => holds(when, properties));
  return [...best.map(({ choice }) => choice), ...parts.map(({ apply }) => apply)].map((choice) => [choice].flat()[0]);
}

function hasValue(properties: Properties, name: string, wanted: string): boolean {
  const value = properties[name];
  if (value !== undefined) return value === wanted || LATER_VALUES[value] === wanted;
  return USUAL_VALUES.has(wanted);
}

function holds({ OR, AND, ...wanted }: Condition, properties: Properties): boolean {
  if (OR) return OR.some((condition) => holds(condition, properties));
  if (AND) return AND.every((condition) => holds(condition, properties));
  return Object.entries(wanted).every(([name, values]) => {
    const text = String(values);
    const options = text.replace(/^!/, '').split('|');
    return options.some((value) => hasValue(properties, name, value)) !== text.startsWith('!');
  });
}
