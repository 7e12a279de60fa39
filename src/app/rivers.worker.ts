/** Traces and winds the rivers off the page's thread. */
import { messageOf } from '../core/errors.ts';
import { drawRiverMap, type RiverMapInput } from '../landforms/rivers/river-map.ts';

self.onmessage = ({ data }: MessageEvent<RiverMapInput & { readonly lakes: boolean }>): void => {
  try {
    const map = drawRiverMap(data);
    self.postMessage({ result: data.lakes ? map : { ...map, lakes: [] } });
  } catch (error) {
    self.postMessage({ error: messageOf(error) });
  }
};
