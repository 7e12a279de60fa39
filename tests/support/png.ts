import { heightStatistics } from '../../src/core/heightmap.ts';
import { codingOf, fitRange } from '../../src/formats/height-codes.ts';
import { joinPieces } from '../../src/formats/pieces.ts';
import { streamHeightPng } from '../../src/formats/png-write.ts';

/** With no range given, it spans the map's heights. */
export async function writeHeightPng(map, rangeM = fitRange(heightStatistics(map.heights))) {
  const coding = codingOf(map.heights, rangeM);
  return { ...coding, bytes: await joinPieces(streamHeightPng(map, coding)) };
}
