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
  let ground = shade(vertex.cell, dpdx(vertex.cell), dpdy(vertex.cell), vertex.world, vertex.beds.x);
  let pixel = frame.pixel * select(distance(frame.eye.xyz, vertex.world), frame.eye.w, frame.topDown > 0.0);
  let colour = ringed(toScreen(ground.rgb), vertex.cell, 3.0 * pixel);
  if (vertex.missing > 0.001 || ground.a < 0.5) {
    discard;
  }
  if (any(vertex.wall != vec2f(0.0))) {
    return toScreen(wallColour(vertex));
  }
  return colour;
}
