// One round of streams, creep and rockfall, as explained in src/generation/refine/wear.ts.
#include core/stream-power
#include refine/ring

fn inflowOf(at: vec2i, slopes: Ring) -> f32 {
  let line = linesAround(at);
  let sides = vec4f(read_shares(vec2i(line.x, at.y)).x, read_shares(vec2i(at.x, line.y)).x, read_shares(vec2i(line.z, at.y)).x, read_shares(vec2i(at.x, line.w)).x);
  let corners = vec4f(read_shares(line.xy).x, read_shares(line.zy).x, read_shares(line.zw).x, read_shares(line.xw).x);
  return dot(exp2(sides), fourthPower(min(slopes.sides, vec4f(0.0)))) + dot(exp2(corners), fourthPower(min(slopes.corners, vec4f(0.0))));
}

fn baseDropsAround(at: vec2i, own: f32) -> Ring {
  let line = linesAround(at);
  let sides = vec4f(read_base(vec2i(line.x, at.y)).x, read_base(vec2i(at.x, line.y)).x, read_base(vec2i(line.z, at.y)).x, read_base(vec2i(at.x, line.w)).x);
  let corners = vec4f(read_base(line.xy).x, read_base(line.zy).x, read_base(line.zw).x, read_base(line.xw).x);
  return Ring(own - max(sides, vec4f(p.seaLevelM)), own - max(corners, vec4f(p.seaLevelM)));
}

fn cell(at: vec2i) {
  var heightM = read_surface(at).x;
  var ownFlow = read_rivers(at).x;
  if (heightM > p.seaLevelM) {
    let row = read_rows(vec2i(0, at.y));
    let cellM = 1.0 / row.y;
    let drops = dropsAround(at, heightM);
    let slopes = slopesOf(drops, row);
    let slope = max(largestOf(slopes), 0.0);
    let inherited = ownFlow - log2(row.w);
    let river = smoothstep(RIVER - 1.5, RIVER + 1.0, inherited);
    let gathered = log2(row.w + inflowOf(at, slopes));
    ownFlow = mix(gathered, clamp(gathered, ownFlow, ownFlow + 0.1), smoothstep(HILLSLOPE, HILLSLOPE + 1.0, inherited));

    let doublings = read_softness(at).x;
    let soft = exp2(doublings);
    let bare = smoothstep(p.bareSlope - 0.2, p.bareSlope + 0.25, slope);
    let steep = slope / HEAD_SLOPE;
    let headM2 = exp2(p.head) * (1.0 - BARE_RUNOFF * bare) / (soft * soft * max(steep * steep * sqrt(steep), 1.0 / GENTLE_HEAD));
    let power = PACE * soft * max(exp2(ownFlow) - headM2, 0.0) / row.w;
    let hillslope = 1.0 / (1.0 + power);
    let dropM = cellM * min(slope, STEEPEST);
    let chequerM = (2.0 * dot(drops.sides, vec4f(1.0)) - dot(drops.corners, vec4f(1.0))) / 16.0;
    let cutM = (p.cutting * incisionShare(power) * dropM + p.retreat * hillslope * smoothstep(0.3, 0.6, slope) * dropM) * (1.0 - HOLDING * river);

    let bulgeM = meanOf(drops);
    let creep = p.creep * (1.0 - bare);
    let scree = p.scree * smoothstep(0.2, 0.4, slope) * (1.0 - smoothstep(0.55, 0.8, slope));
    let lackM = bulgeM - meanOf(baseDropsAround(at, heightM));
    let movedM = hillslope * (1.0 - river) * (p.restore * lackM - bulgeM * select(creep, max(creep, scree), bulgeM < 0.0));
    let rillM = lackM - (read_base(at).x - heightM);
    let smoothedM = select(1.0 - river, 1.0, chequerM > 0.0) * UNBEAD * chequerM + (1.0 - river) * WIDENING * rillM;
    let fallenM = ROCKFALL * cellM * max(slope - p.cliffSlope * exp2(-SOFT_CLIFFS * doublings), 0.0);
    let lowestDropM = largestOf(drops);
    let drainedM = min(mix(0.05, 0.003, river) * (lowestDropM - bulgeM) - lowestDropM, 0.2 * cellM);
    heightM += max(max(movedM - cutM - fallenM - smoothedM, drainedM), 0.5 * (p.seaLevelM - heightM));
  }
  replace_surface(at, vec4f(heightM));
  textureStore(flow, at, vec4f(ownFlow));
}
