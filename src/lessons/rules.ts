/** What happens in each tick of the Simple model, in order, as the card gives it. */
export const SIMPLE_RULES: readonly string[] = [
  'Each tick, rain adds the same depth of water everywhere.',
  'A cell sends water to those of its four neighbours whose water surface is lower: at most a quarter of the difference, and never more than it holds.',
  'Fast water that carries less than it could picks up ground, at most 0.01 a tick.',
  'Water that carries too much drops some.',
  '1% of the water evaporates.',
  'Open edges let water and sediment out, and the totals count it.',
];
