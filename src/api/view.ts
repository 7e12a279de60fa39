/** Drawing a map: the camera, the two views, overlays and the shaded picture. */

export { exaggerationOf } from '../cartography/exaggeration.ts';
export { shadeMap } from '../cartography/shaded-map.ts';
export { Camera, type Pixel, type Projection } from '../render/camera.ts';
export { CanvasView } from '../render/canvas-view.ts';
export { GpuView } from '../render/gpu-view.ts';
export { contourM, deepWaterM, roundDown, scaleBar } from '../render/intervals.ts';
export { checkMemoryForView, fitBelow } from '../render/memory.ts';
export { type Colour, codes, type Key, ramp, ticks } from '../render/overlay.ts';
export { needsDrainage, OVERLAYS, type OverlayName, overlayOf, showsLakes } from '../render/overlays.ts';
export { canvasScreen } from '../render/screen.ts';
export { pixelOf, type View, type ViewState } from '../render/view.ts';
