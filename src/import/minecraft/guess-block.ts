import { bar, layer, post } from './block-shapes.js';
import type { BlockState, Properties } from './block-state.js';
import type { BlockInfo } from './vanilla.js';

// Model-labelled. A wrong occluder hides what should be visible, while a missing one only costs speed, so any sign
// that a block is thin or see-through counts.

const ending = (words: string): RegExp => new RegExp(`(\\b|_)(${words.replace(/\s+/g, '|')})(s|es)?$`);

const BODIES: [pattern: RegExp, body: (properties: Properties) => BlockInfo['body']][] = [
  [/glass|window|leaves/, () => 'clear'],
  [
    ending('grate grating grille lattice mesh net cage frame panel plate scaffold scaffolding spawner tank beacon'),
    () => 'clear',
  ],
  [
    ending(`shrub bush flower blossom petal fern sprout seedling crop plant reed cattail vine ivy weed lily root stalk
      coral fan tall_grass short_grass dry_grass seagrass kelp lichen propagule web cobweb lever fire portal`),
    () => 'none',
  ],
  [ending('track rug mat pad cushion lilypad'), () => layer(2)],
  [ending('shaft pipe cable wire tube duct conduit pole post rod rope chain spike cogwheel'), (state) => bar(4, state)],
  [
    ending(`shelf shelves table desk chair bench stool seat sofa couch bed chest basket pot vase jar bottle candle cake
      head skull statue anvil cauldron hopper bell campfire brazier chandelier cluster bud stand rack railing gate door
      shutter curtain blind ladder sign egg cactus lectern composter sensor`),
    () => [post(12, 0, 12)],
  ],
];

/** In the game, hardly any opaque full cube has one of these properties. */
const THIN_PROPERTIES = 'waterlogged half hanging attached attachment face rotation shape thickness layers part';

/** Guesses at a block from a mod or a later version, by its name and then by its properties. */
export function guessBlock({ name, properties }: BlockState): BlockInfo {
  const light = /(torch|lantern)$/.test(name) ? 14 : 0;
  const named = BODIES.find(([pattern]) => pattern.test(name.slice(name.indexOf(':') + 1)))?.[1];
  if (named) return { light, body: named(properties) };
  if (properties.age) return { light, body: 'none' };
  return { light, body: THIN_PROPERTIES.split(' ').some((key) => key in properties) ? [post(12, 0, 12)] : 'cube' };
}
