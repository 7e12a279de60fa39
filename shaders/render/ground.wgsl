// The ground as a mesh, with walls at its edge.
#include render/shade
#include render/mesh

// The map's cut side: water over soil over bedded rock.
fn wallColour(vertex: Vertex) -> vec3f {
  let z = vertex.world.z;
  let side = f32(max(frame.size.x, frame.size.y));
  let bedding = fractal(vec2f((vertex.world.x + vertex.world.y) * 3.0, z * 110.0 + vertex.world.x * 4.0) / side, 3u, 0.6, 1u);
  var colour = mix(rgb(84, 74, 66), rgb(122, 108, 92), saturate(0.5 + 0.6 * bedding));
  colour = select(colour, rgb(176, 148, 104), z > vertex.beds.y);
  colour = select(colour, rgb(38, 104, 134), z > vertex.beds.x);
  return colour * lightOn(vec3f(normalize(vertex.wall), 0.0), vec2f(0.6, 1.3));
}

@fragment
fn fragment(vertex: Vertex) -> @location(0) vec4f {
  // Under standing water, what is seen is where the line of sight meets its surface.
  let level = vertex.standing.x / max(vertex.standing.y, 1e-6);
  let depth = (level - vertex.world.z) * f32(vertex.standing.y > 1e-4);
  let world = mix(vertex.world, frame.eye.xyz, saturate(depth / max(frame.eye.z - vertex.world.z, 1e-6)) * 0.9999);
  let cell = select(vertex.cell, world.xy / frame.cellScale, depth > 0.0);
  let flooded = vec2f(saturate(0.5 + depth / max(fwidth(depth), 1e-7)), vertex.standing.z * f32(vertex.standing.y > 1e-4));
  let ground = shade(cell, dpdx(cell), dpdy(cell), world, vertex.beds.x, flooded);
  let pixel = frame.pixel * select(distance(frame.eye.xyz, world), frame.eye.w, frame.topDown > 0.0);
  let colour = ringed(toScreen(ground.rgb), cell, 3.0 * pixel);
  if (vertex.missing > 0.001 || ground.a < 0.5) {
    discard;
  }
  if (any(vertex.wall != vec2f(0.0))) {
    return toScreen(wallColour(vertex));
  }
  return colour;
}
