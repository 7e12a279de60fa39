const integers = (...values) => Buffer.from(Int32Array.from(values).buffer);
const attribute = (name, type, value) => [Buffer.from(`${name}\0${type}\0`), integers(value.length), value];

/** One float channel: uncompressed `values`, or one `zipped` row. */
export function exr({ width, height, values = [], channel = 'Y', zipped }) {
  const header = Buffer.concat([
    Buffer.from('v/1\x01\x02\0\0\0'),
    ...attribute(
      'channels',
      'chlist',
      Buffer.concat([Buffer.from(`${channel}\0`), integers(2, 0, 1, 1), Buffer.of(0)]),
    ),
    ...attribute('compression', 'compression', Buffer.of(zipped ? 2 : 0)),
    ...attribute('dataWindow', 'box2i', integers(0, 0, width - 1, height - 1)),
    Buffer.of(0),
  ]);
  const rowAt = (y) => Buffer.from(Float32Array.from(values.slice(y * width, (y + 1) * width)).buffer);
  const rows = zipped ? [zipped] : Array.from({ length: values.length / width }, (_, y) => rowAt(y));
  const table = rows.map((row, y) => integers(header.length + 8 * rows.length + y * (8 + row.length), 0));
  return Buffer.concat([header, ...table, ...rows.flatMap((row, y) => [integers(y, row.length), row])]);
}
