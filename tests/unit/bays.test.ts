import { describe, expect, test } from 'vitest';
import { findBays, shapeRivers } from '../../src/api/index.ts';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { mapOf, sameBits } from '../support/maps.ts';

const apart = (a, b) => Math.abs(((a - b + 540) % 360) - 180);
const coast = (side, isSea) => mapOf(side, side, 50, (x, y) => (isSea(x, y) ? -5 : 10));

/** A shore through the middle that faces a bearing. `isBay` is given the cells along it and inland from it. */
function facing(bearingDeg, isBay = () => false, side = 256) {
  const [east, south] = [Math.sin((bearingDeg * Math.PI) / 180), -Math.cos((bearingDeg * Math.PI) / 180)];
  return coast(side, (x, y) => {
    const [u, v] = [x, y].map((own) => (own / side - 0.5) * 256);
    const inland = -(u * east + v * south);
    return inland < 0 || isBay(u * -south + v * east, inland);
  });
}

/** A channel whose axis is turned clockwise from the shore's own. */
const inlet = (turnDeg) => (along, inland) => {
  const [sine, cosine] = [Math.sin, Math.cos].map((part) => part((turnDeg * Math.PI) / 180));
  return Math.abs(along * cosine + inland * sine) < 9 && inland * cosine - along * sine < 55;
};

const SHAPES = {
  'a half circle': [(along, inland) => Math.hypot(along, inland) < 24, 0],
  'a small cove': [(along, inland) => Math.hypot(along, inland) < 7, 0],
  'a wide, shallow bight': [(along, inland) => inland < 22 * Math.exp(-((along / 26) ** 2)), 0],
  'a wedge': [(along, inland) => inland < 50 - 2.5 * Math.abs(along), 0],
  'a lagoon with a narrow mouth': [(along, inland) => Math.hypot(along, inland - 20) < 22, 0],
  'a square inlet': [inlet(0), 0],
  'an inlet at a slant': [inlet(30), 30],
  'an inlet at the other slant': [inlet(-40), -40],
};

describe.each([0, 37, 160, 225, 270])('a shore that faces %i°', (bearing) => {
  test('has no bay when it is straight', () => {
    expect(findBays(facing(bearing))).toEqual([]);
  });

  test.each(Object.keys(SHAPES))('has one bay in %s, with its axis within 15°', (name) => {
    const [isBay, turn] = SHAPES[name];
    const bays = findBays(facing(bearing, isBay));
    expect(bays).toHaveLength(1);
    expect(apart(bays[0].axisDeg, bearing + turn)).toBeLessThanOrEqual(15);
  });
});

test('the more enclosed a bay is, the more it is sheltered', () => {
  const [bight, half, channel] = ['a wide, shallow bight', 'a half circle', 'a square inlet'].map(
    (name) => findBays(facing(180, SHAPES[name][0]))[0].shelter,
  );
  expect([bight > 0, half > bight - 0.1, channel > half, channel > 0.7, channel <= 1]).toEqual([
    true,
    true,
    true,
    true,
    true,
  ]);
});

test('a bay is the same at four times the size', () => {
  const [[small], [large]] = [256, 1024].map((side) => findBays(facing(70, inlet(25), side)));
  expect(apart(small.axisDeg, large.axisDeg)).toBeLessThan(4);
  expect(Math.hypot(...small.head.map((own, axis) => own - large.head[axis] / 4))).toBeLessThan(4);
});

test.each([
  ['a round island', (x, y) => Math.hypot(x - 64, y - 64) > 40],
  ['a strait', (x) => Math.abs(x - 64) < 6],
  ['a pond', (x, y) => Math.hypot(x - 64, y - 64) < 20],
  ['open sea', () => true],
  ['dry land', () => false],
])('%s has no bay', (_, isSea) => {
  expect(findBays(coast(128, isSea))).toEqual([]);
});

test('on a thin spit the search gives up, says so, and leaves the ground as it was', async () => {
  const hook = coast(192, (x, y) => Math.abs(Math.hypot(x - 96, y - 96) - 30) > 1.6 || y > 106);
  const parameters = { sea: true, bayRivers: 3, meandersPercent: 0, deltas: false, shores: false };
  const shaped = await shapeRivers(new CpuBackend(), hook, { parameters });
  expect(shaped.built.bayRivers).toBe(0);
  expect(shaped.refused).toEqual([{ bay: findBays(hook)[0], reason: expect.stringMatching(/too thin/) }]);
  expect(sameBits(shaped.heights, hook.heights)).toBe(true);
  const click = shapeRivers(new CpuBackend(), hook, { parameters, rivers: [[[96, 72]]] });
  await expect(click).rejects.toThrow(/That bay takes no river: the land behind it is too thin/);
});
