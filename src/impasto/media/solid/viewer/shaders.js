// GLSL is kept in a script, because a page that is opened from a file may not fetch.
/* exported SHADERS */

const SHADERS = (() => {
  const shared = `#version 300 es
    precision highp float;
    uniform mat3 basis;
    uniform vec3 centre, zoom, middle;
    uniform float radius, ground;

    vec4 projected(vec3 point) {
      return vec4((point - centre) * basis * zoom, 1.0);
    }

    // Where a point is in the map of heights, which looks straight down.
    vec3 fromAbove(vec3 point) {
      return (point - middle) / (vec3(2.8, 2.8, -6.0) * radius) + 0.5;
    }`;

  const mesh = `${shared}
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in vec3 colour;
    out vec3 place, facing, paint;`;

  const lit = `${shared}
    uniform highp sampler2DShadow heights;
    in vec3 place, facing, paint;
    out vec4 pixel;

    // The share of a patch of sky above a point that the solid leaves open.
    float openness(vec3 point, float spread, float rise, int taps) {
      // Each pixel turns the pattern of taps by its own angle, so the pattern does not show.
      float open = 0.0, spin = 6.28319 * fract(dot(gl_FragCoord.xy, vec2(0.75488, 0.56984)));
      for (int tap = 0; tap < taps; tap++) {
        float far = spread * radius * (float(tap) + 0.5) / float(taps);
        float turn = spin + 2.39996 * float(tap);
        open += texture(heights, fromAbove(point + far * vec3(cos(turn), sin(turn), rise)));
      }
      return open / float(taps);
    }`;

  return {
    heights: [
      `${mesh}
      void main() {
        gl_Position = vec4(fromAbove(position) * 2.0 - 1.0, 1.0);
      }`,
      `${shared}
      void main() {}`,
    ],
    surface: [
      `${mesh}
      void main() {
        place = position, facing = normal, paint = colour;
        gl_Position = projected(position);
      }`,
      `${lit}
      uniform highp sampler3D misses;
      uniform vec3 corner, span, matched, unmatched;
      uniform float scoredRadius;
      uniform bool showsMisses;

      void main() {
        // A user's mesh may have flipped faces, so the side that is seen is the outside.
        vec3 plane = cross(dFdx(place), dFdy(place));
        vec3 normal = normalize(dot(facing, plane) < 0.0 ? -facing : facing), seen = normal * basis;
        vec2 miss = texture(misses, (place + normal - corner) / span).rg;
        float wrong = length(place) > scoredRadius ? 1.0 : miss.r / max(miss.g, 0.004);
        vec3 colour = pow(showsMisses ? mix(matched, unmatched, wrong) : paint, vec3(2.2));

        vec3 key = normalize(vec3(-0.52, 0.62, 0.58));
        float open = openness(place + normal * 0.02 * radius, 0.16, 0.7, 20);
        float direct = max(dot(seen, key) * 0.9 + 0.1, 0.0) * mix(0.6, 1.0, open);
        vec3 light = vec3(0.80, 0.77, 0.71) * direct
          + vec3(0.22, 0.23, 0.26) * (0.65 + 0.35 * normal.z) * mix(0.55, 1.0, open)
          + vec3(0.15, 0.15, 0.17) * max(dot(seen, vec3(0.7, -0.2, 0.68)), 0.0) + 0.06;
        float gloss = pow(max(dot(seen, normalize(key + vec3(0, 0, 1))), 0.0), 48.0) * 0.1 * open;
        float rim = mix(0.5, 1.0, smoothstep(0.0, 0.45, seen.z));
        pixel = vec4(pow(colour * light * rim + gloss, vec3(1.0 / 2.2)), 1.0);
      }`,
    ],
    shadow: [
      `${shared}
      out vec3 place, facing, paint;
      void main() {
        vec2 side = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
        place = vec3(middle.xy + side * 1.4 * radius, ground), facing = paint = vec3(0);
        gl_Position = projected(place);
      }`,
      `${lit}
      void main() {
        float shade = 0.22 * (1.0 - openness(place, 0.2, 0.0, 64));
        float fade = smoothstep(0.0, 0.2, basis[2].z)
          * (1.0 - smoothstep(1.1, 1.4, distance(place.xy, middle.xy) / radius));
        // The picture has no frame, so the shadow must not end at its edge.
        vec2 edge = 1.0 - smoothstep(0.8, 1.0, abs(projected(place).xy));
        fade *= edge.x * edge.y;
        pixel = vec4(0.12, 0.09, 0.07, 1.0) * shade * fade;
      }`,
    ],
  };
})();
