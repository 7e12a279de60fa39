// Uplift, creep and talus, as explained in src/processes/ages/uplift-creep.ts.
#include domain/cells
#include core/hash
#include domain/mask
#include drainage/routes

// Four cells. Beyond an open edge lies a void.
struct Beside {
  x: vec4i,
  y: vec4i,
  ground: vec4i,
  soil: vec4i,
}

struct Moved {
  lost: i32,
  gained: i32,
  spilt: i32,
  loosened: i32,
  resized: i32,
}

fn folded(at: vec4i, period: i32) -> vec4i {
  // Whole periods, and more than any stride.
  let margin = period * (16384 / period + 1);
  return (at + margin) % period;
}

fn mirrored(at: vec4i, cells: i32) -> vec4i {
  let turn = folded(at, 2 * cells);
  return min(turn, 2 * cells - 1 - turn);
}

// The cells so far to the east, south-east, south and south-west, or if negative to the opposite sides.
fn reach(at: vec2i, away: vec4i) -> Beside {
  var x = at.x + away * vec4i(1, 1, 0, -1);
  var y = at.y + away * vec4i(0, 1, 1, 1);
  let beyond = (vec4u(x) >= vec4u(u32(p.size.x))) | (vec4u(y) >= vec4u(u32(p.size.y)));
  if (any(beyond)) {
    x = select(mirrored(x, p.size.x), folded(x, p.size.x), p.wrap != 0u);
    y = mirrored(y, p.size.y);
  }
  let a = unpackCell(read_cells(vec2i(x.x, y.x)));
  let b = unpackCell(read_cells(vec2i(x.y, y.y)));
  let c = unpackCell(read_cells(vec2i(x.z, y.z)));
  let d = unpackCell(read_cells(vec2i(x.w, y.w)));
  let ground = select(vec4i(a.ground, b.ground, c.ground, d.ground), vec4i(VOID), beyond & vec4(p.openEdges != 0u));
  return Beside(x, y, ground, vec4i(a.soil, b.soil, c.soil, d.soil));
}

// The product takes 45 bits, so it is split.
fn part(amount: vec4i, share: vec4i) -> vec4i {
  return (amount >> vec4u(16u)) * share + (((amount & vec4i(0xffff)) * share) >> vec4u(16u));
}

// Across the four faces ahead, which are side 0, or the four behind. `next` holds the neighbours there.
fn slide(at: vec2i, own: Cell, outlet: bool, side: i32, next: Beside, bits: u32) -> Moved {
  let way = 1 - 2 * side;
  var other = next;
  var joined = other.ground != vec4i(VOID);
  if (p.stride > 1) {
    joined = reach(at, vec4i(way * p.stride)).ground != vec4i(VOID);
    var near = vec4i(joined) * p.stride;
    for (var jump = p.stride >> 1u; jump > 0 && !all(joined); jump >>= 1u) {
      near += vec4i(!joined & (reach(at, way * min(near + jump, vec4i(p.stride))).ground != vec4i(VOID))) * jump;
    }
    other = reach(at, way * near);
  }
  let giving = vec4i(own.ground) > other.ground;
  let high = max(other.ground, vec4i(own.ground));
  let low = min(other.ground, vec4i(own.ground));
  let drop = select(vec4i(0), max(high - max(low, vec4i(p.seaLevel)), vec4i(0)), joined | (giving & vec4(!outlet)));
  let x = at.x + other.x;
  let y = at.y + other.y;
  let rounding = vec4u(
    hash(vec2i(x.x, y.x), p.seed), hash(vec2i(x.y, y.y), p.seed), hash(vec2i(x.z, y.z), p.seed), hash(vec2i(x.w, y.w), p.seed),
  );
  let crept = vec4i(portion(vec4u(drop), read_faces(vec2i(side, at.y)), rounding));
  let excess = max(drop - vec4i(read_faces(vec2i(2 + side, at.y))), vec4i(0));
  let deposit = max(select(other.soil, vec4i(own.soil), giving) - p.soil, vec4i(0));
  let loose = min(part(drop, vec4i(p.spread) >> vec4u(0u, 1u, 0u, 1u)), deposit >> vec4u(3u));
  let moved = max(max(crept, excess >> vec4u(3u)), loose);
  return Moved(
    dot(moved, vec4i(giving)),
    dot(moved, vec4i(!giving)),
    dot(moved, vec4i(!joined)),
    dot(loose, select(vec4i(1), vec4i(-1), giving)),
    resizing(vec4u(moved * vec4i(joined)), giving, read_faces(vec2i(4 + side, at.y)), bits),
  );
}

fn column(x: i32, firstRow: i32, endRow: i32) {
  for (var y = firstRow; y < endRow; y++) {
    let at = vec2i(x, y);
    countInRow(y);
    var cell = unpackCell(read_cells(at));
    if (cell.ground != VOID) {
      let ahead = reach(at, vec4i(1));
      let behind = reach(at, vec4i(-1));
      let outlet = (cell.ground <= p.seaLevel) | any(min(ahead.ground, behind.ground) == vec4i(VOID));
      let bits = hash(at, ~p.seed);
      let front = slide(at, cell, outlet, 0, ahead, bits);
      let back = slide(at, cell, outlet, 1, behind, bits);
      let lost = front.lost + back.lost;
      let resized = front.resized + back.resized;
      let loosened = front.loosened + back.loosened;

      let change = front.gained + back.gained - lost + resized;
      let left = select(0, max(change + lost, 0), outlet);
      let settled = cell.ground + change - left;
      let uplift = i32(floor(p.uplift * paintAt(paint, vec2f(at), p.size).x + dither(bits).x));
      var risen = select(clamp(uplift, -MAX_GROUND - settled, MAX_GROUND - settled), 0, outlet);
      if (p.masked != 0u && pinnedAt(at)) {
        risen = cell.ground - settled;
      }
      cell.ground = settled + risen;
      cell.soil = clamp(cell.soil + select(loosened, min(loosened, 0), outlet), 0, MAX_SOIL);
      count_left(u32(left + front.spilt + back.spilt));
      adjust_resized(resized);
      count_uplifted(u32(max(risen, 0)));
      count_subsided(u32(max(-risen, 0)));
    }
    replace_cells(at, packCell(cell));
  }
}
