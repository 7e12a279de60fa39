/** Figures that describe how terrain looks. */

export function blur(values, width, height, sigma) {
  const radius = Math.ceil(3 * sigma);
  const weights = Array.from({ length: 2 * radius + 1 }, (_, i) => Math.exp(-((i - radius) ** 2) / (2 * sigma ** 2)));
  const total = weights.reduce((a, b) => a + b);
  const along = (source, stride, length) =>
    source.map((_, index) => {
      const at = Math.floor(index / stride) % length;
      let sum = 0;
      for (let i = -radius; i <= radius; i++) {
        sum += weights[i + radius] * source[index + (Math.min(Math.max(at + i, 0), length - 1) - at) * stride];
      }
      return sum / total;
    });
  return along(along(Float64Array.from(values), 1, width), width, height);
}

/** The mean of cos(order × θ) over the steepest `share` of the cells, θ being the gradient's direction after a blur. */
export function axisBias(values, width, height, { share = 0.2, order = 4, keep = () => true } = {}) {
  const smooth = blur(values, width, height, 1);
  const gradients = [];
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x++) {
      const i = y * width + x;
      const [east, south] = [smooth[i + 1] - smooth[i - 1], smooth[i + width] - smooth[i - width]];
      if (keep(i)) gradients.push([Math.hypot(east, south), Math.cos(order * Math.atan2(south, east))]);
    }
  }
  const steepest = gradients.sort((a, b) => b[0] - a[0]).slice(0, share * gradients.length);
  return steepest.reduce((sum, [, cos]) => sum + cos, 0) / steepest.length;
}

/** Cells that stand above, or sink below, all eight neighbours by more than `margin`. */
export function spikesAndWells(values, width, height, margin) {
  const offsets = [-1, 1, -width - 1, -width, -width + 1, width - 1, width, width + 1];
  let count = 0;
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x++) {
      const i = y * width + x;
      const rises = offsets.map((offset) => values[i] - values[i + offset]);
      if (Math.min(...rises) > margin || Math.max(...rises) < -margin) count++;
    }
  }
  return count;
}

export function percentile(values, share) {
  return Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];
}

/** cos 4θ and cos 8θ of the height less its four-cell blur, over the cells that `keep` passes. */
export function terrainBias(heights, width, height, keep) {
  const smooth = blur(heights, width, height, 4);
  const detail = heights.map((value, i) => value - smooth[i]);
  return [4, 8].map((order) => axisBias(detail, width, height, { share: 1, order, keep }));
}

/** Minus the slope of log mean slope against log catchment, in log-spaced bins from 30 to 30,000 cells. */
export function concavity(heights, { direction, accumulation }, width, keep = () => true) {
  const bins = Array.from({ length: 12 }, () => ({ sum: 0, count: 0 }));
  for (let i = 0; i < heights.length; i++) {
    const bin = bins[Math.floor(4 * Math.log10(accumulation[i] / 30))];
    if (!bin || !direction[i] || !keep(i)) continue;
    const angle = (Math.log2(direction[i]) * Math.PI) / 4;
    const [dx, dy] = [Math.round(Math.cos(angle)), Math.round(Math.sin(angle))];
    if (!keep(i + dx + dy * width)) continue;
    bin.sum += Math.max(heights[i] - heights[i + dx + dy * width], 0) / Math.hypot(dx, dy);
    bin.count++;
  }
  const points = bins.flatMap(({ sum, count }, i) => (sum > 0 ? [[i / 4, Math.log10(sum / count)]] : []));
  const [meanX, meanY] = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  const moment = (axis, mean) => points.reduce((sum, point) => sum + (point[0] - meanX) * (point[axis] - mean), 0);
  return -moment(1, meanY) / moment(0, meanX);
}

export function correlation(a, b) {
  const [x, y] = [a, b].map((values) => {
    const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
    return Float64Array.from(values, (value) => value - mean);
  });
  const dot = (p, q) => p.reduce((sum, value, i) => sum + value * q[i], 0);
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}
