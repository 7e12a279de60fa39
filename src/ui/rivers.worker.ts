/** Traces and winds the rivers off the page's thread. */
import { messageOf } from '../core/errors.ts';
import { drawRiverMap, type Soundings } from '../rivers/river-map.ts';

self.onmessage = ({ data }: MessageEvent<Soundings>): void => {
  try {
    const { strokes, sites, bays, rivers } = drawRiverMap(data);
    self.postMessage({ result: { strokes, sites, bays, rivers } });
  } catch (error) {
    self.postMessage({ error: messageOf(error) });
  }
};
