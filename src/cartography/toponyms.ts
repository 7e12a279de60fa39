/** Made-up names. One seed keeps to one set of sounds, so that a map's names seem to be of one language. */
import { randomStream } from '../core/hash.ts';
import type { NamedPlace } from './cartography.ts';

/** First syllables, middle ones, and the endings of towns by the water, other towns, rivers and ranges. */
const LANGUAGES = [
  [
    'ald ash bram cald dun elm fen glen hal ken lang mar nor ot pen red sel thorn ul wen wil yar',
    'en er ing el',
    'mouth haven wick port sea',
    'ford bridge ton by stead ham worth',
    'e a ow er y',
    'an or ick ard',
  ],
  [
    'ar bel cal dor es fal gar lor mon nev or pal ros sal tor val ver cas mir sant',
    'en ar il am',
    'amar porto ena osa',
    'ada ero illa ona anca ejo',
    'o a ia ro',
    'ada eda ano ras',
  ],
  [
    'ask bjar dal eik fross grim hav isk jar kval lyng myr nes orm rav skar tind ulv var',
    'e a en ing',
    'vik havn sund nes',
    'stad by dal heim lund set',
    'a elv sa en',
    'fell tind berg horn',
  ],
  [
    'ak bar cher dag em har ish kar lem mar nur or sam tash ur yal zar kol',
    'a i u ar',
    'liman kale sar esh',
    'kent abad an ak im uz',
    'su ay at un',
    'tau dag al im',
  ],
].map((parts) => parts.map((words) => words.split(' ')));

const FORMS = { town: ['#'], river: ['River #', '# River'], range: ['# Mountains', '# Range', '# Heights'] };

/** `key` tells one place from another. It gives none that is `taken`. */
export function makeName(
  kind: NamedPlace['kind'],
  seed: number,
  key: number,
  taken: ReadonlySet<string>,
  coastal = false,
): string {
  const [starts, middles, ports, towns, rivers, ranges] = LANGUAGES[(seed >>> 0) % LANGUAGES.length];
  const random = randomStream(seed, key);
  const one = (words: readonly string[]): string => words[Math.floor(random() * words.length)];
  const endings = { town: coastal ? ports : towns, river: rivers, range: ranges }[kind];
  for (let tries = 0; ; tries++) {
    const middle = Array.from({ length: Math.floor(0.3 + random() + tries / 20) }, () => one(middles));
    const word = [one(starts), ...middle, one(endings)]
      .join('')
      .replace(/([aeiou])\1+/g, '$1')
      .replace(/(.)\1\1/g, '$1$1');
    const name = (kind === 'river' ? FORMS.river[(seed >>> 2) % 2] : one(FORMS[kind])).replace(
      '#',
      word[0].toUpperCase() + word.slice(1),
    );
    // A syllable that comes twice sounds like a stammer.
    if (!taken.has(name) && (tries > 100 || !/(..)\1/i.test(word))) return name;
  }
}
