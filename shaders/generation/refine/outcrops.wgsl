// Crags, joints and ledges, as explained in src/generation/refine/outcrops.ts.
#include core/noise
#include refine/iced
#include refine/ring
#include refine/parent
#include refine/place
#include domain/lookup

// Furrows along two sets of joints, from −0.3 to 0.3.
fn jointsAt(cells: vec3f) -> f32 {
  let wander = 0.7 * solidFractal(cells, 0.07, 1u, 1.0, p.levelSeed + 7u);
  let first = solidNoise(vec3f(dot(cells.xz, vec2f(0.24, 0.18)) + wander, 0.1 * cells.y + 0.3, dot(cells.xz, vec2f(0.054, -0.072))), p.levelSeed + 3u);
  let second = solidNoise(vec3f(dot(cells.xz, vec2f(0.078, -0.291)) - wander, 0.1 * cells.y + 0.3, dot(cells.xz, vec2f(0.097, 0.026))), p.levelSeed + 4u);
  return 2.0 * min(min(abs(first), abs(second)), 0.3) - 0.3;
}

fn cell(at: vec2i) {
  var heightM = read_surface(at).x;
  if (heightM > p.seaLevelM) {
    let row = read_rows(vec2i(0, at.y));
    let cellM = 1.0 / row.y;
    let drops = dropsAround(at, heightM);
    let slope = steepnessOf(slopesOf(drops, row));
    let world = inWorld(at);
    let on = world.onParent - world.parentCorner;
    let hollow = linear(forms, p.parentSize, on).y;
    let rock = linear(geology, p.parentSize, on);
    let place = placeOf(at);

    let iced = icedAt(heightM, rock);
    let bare = smoothstep(-0.2, 0.25, slope - p.bareSlope - 2.5 * hollow + 0.2 * (rock.y + rock.z) + 0.15 * iced);
    let scoured = SCOUR * iced * smoothstep(0.03, 0.2, slope) * smoothstep(-0.45, 0.3, rock.z - 4.0 * hollow);
    let thin = 1.0 - 0.8 * smoothstep(0.0, 0.03, hollow);
    let rocky = max(bare, thin * max(scoured, SOIL * exp2(2.0 * rock.z) * smoothstep(0.0, 0.15, slope)));
    let crags = solidFractal(place, CRAG_FREQUENCY * p.cellsPerUnit, 2u, 0.55, p.levelSeed + 5u) + jointsAt(place * p.cellsPerUnit);

    let bedM = heightM + p.dip * (p.unitM * dot(place.xz, vec2f(0.5, 0.87)) + FOLD_HEIGHT_M * rock.w) + 25.0 * rock.z;
    let bedded = smoothstep(-0.2, 0.3, noise(vec2f(bedM / FORMATION_M, 0.3), p.seed + 90u));
    let ledges = bedded * (0.15 + 0.85 * bare) * min(slope, 0.8) * noise(vec2f(bedM / (BED_CELLS * cellM), 0.37), p.levelSeed + 6u);
    let crest = max(meanOf(drops) * row.y, 0.0) * max(bare, 0.3);

    let areaM2 = exp2(read_flow(at).x);
    let washed = 1.0 + max(areaM2 / row.w - 3.0, 0.0) / mix(BURYING_CELLS, WASHING_CELLS, bare) * min(areaM2 / exp2(p.head), 1.0);
    let reliefM = cellM * (p.crags * rocky * (0.75 + 0.25 * min(slope, 1.0)) * crags + p.ledges * ledges + p.crests * crest + p.grit * (0.25 * thin + rocky) * min(4.0 * slope, 1.0) * (dither(hash(world.cell, p.levelSeed)).x - 0.5)) / washed + SHARPENING * p.crests * (meanOf(drops) + 1.2 * min(meanOf(drops), 0.0));
    heightM += max(max(reliefM, -0.9 * max(largestOf(drops), 0.0) - 0.1 * iced * cellM), 0.5 * (p.seaLevelM - heightM));
  }
  replace_surface(at, vec4f(heightM));
}
