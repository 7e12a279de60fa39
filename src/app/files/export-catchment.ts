import { vectorFrame, writeCatchmentsGeoJson } from '../../api/formats.ts';
import { InputError } from '../../core/errors.ts';
import type { App } from '../app.ts';
import { tell } from '../page.ts';
import { area } from '../units.ts';
import { download } from './files.ts';

/** The same file as `drain --outlet` writes, for the place that the Catchment tool has chosen. */
export function exportCatchment(app: App): Promise<void> {
  return app.job('Outlining the catchment', async (job) => {
    const { map, catchmentAt, process } = app;
    if (!map || !catchmentAt) throw new InputError('No catchment is chosen. Click a stream or a lake first.');
    const { place, snapCells } = catchmentAt;
    const catchment = await map.terrain.products.withDrainage((drainage) => drainage.catchment(place, snapCells), job);
    const frame = await vectorFrame(map.terrain.grid);
    download('catchments.geojson', writeCatchmentsGeoJson(frame, [catchment]));
    tell(`Exported catchments.geojson: ${area(catchment.areaM2, process)}.`);
    for (const warning of frame.warnings) tell(warning, 'lasting');
  });
}
