import { heightStatistics } from '../../src/core/heightmap.ts';
import { codingOf, fitRange } from '../../src/io/formats/height-codes.ts';
import { joinPieces } from '../../src/io/formats/pieces.ts';
import { streamHeightPng } from '../../src/io/formats/png-write.ts';

/** With no range given, it spans the map's heights. */
export async function writeHeightPng(map, rangeM = fitRange(heightStatistics(map.heights))) {
  const coding = codingOf(map.heights, rangeM);
  return { ...coding, bytes: await joinPieces(streamHeightPng(map, coding)) };
}
