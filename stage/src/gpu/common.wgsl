// Places instances, and lights surfaces. Colours come in as sRGB, and light is linear.

struct Globals {
    projection: mat4x4f,
    shadow_projection: mat4x4f,
    eye: vec4f,
    // Towards the light. Its w is the metres to a texel of the shadow map.
    direction: vec4f,
    direct: vec4f,
    sky: vec4f,
    bounce: vec4f,
    // Its w is how much it veils with each metre.
    haze: vec4f,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

struct Corner {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) paint_and_light: vec2f,
    @location(3) x: vec3f,
    @location(4) y: vec3f,
    @location(5) z: vec3f,
    @location(6) origin: vec3f,
    @location(7) first: vec4f,
    @location(8) second: vec4f,
    @location(9) third: vec4f,
    @location(10) a: vec4f,
    @location(11) b: vec4f,
    @location(12) c: vec4f,
    @location(13) d: vec4f,
}

fn linear(colour: vec4f) -> vec4f {
    return vec4f(pow(colour.rgb, vec3f(2.2)), colour.a);
}

fn placed(corner: Corner) -> vec3f {
    return mat3x3f(corner.x, corner.y, corner.z) * corner.position + corner.origin;
}

// By the cofactors, which suit a model that is stretched.
fn turned_normal(corner: Corner) -> vec3f {
    let cofactors = mat3x3f(cross(corner.y, corner.z), cross(corner.z, corner.x), cross(corner.x, corner.y));
    return normalize(cofactors * corner.normal);
}

@vertex
fn shadow_vertex(corner: Corner) -> @builtin(position) vec4f {
    return globals.shadow_projection * vec4f(placed(corner), 1.0);
}

// How much of the direct light gets to a point.
fn unshadowed(point: vec3f, normal: vec3f) -> f32 {
    let seen = (globals.shadow_projection * vec4f(point + normal * globals.direction.w * 3.0, 1.0)).xyz;
    let middle = seen.xy * vec2f(0.5, -0.5) + 0.5;
    let texel = 1.0 / f32(textureDimensions(shadow_map).x);
    var lit = 0.0;
    for (var tap = 0; tap < 6; tap++) {
        let angle = f32(tap) * 2.4;
        let offset = vec2f(cos(angle), sin(angle)) * sqrt(f32(tap) + 0.5) * texel;
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, middle + offset, seen.z - 0.0002);
    }
    // Shadows fade out at the edge of their map.
    return mix(lit / 6.0, 1.0, smoothstep(0.9, 1.0, max(abs(seen.x), abs(seen.y))));
}

// `openness` is from 0 in a crevice to 1. A `softness` of 1 takes no shadows.
fn lit(colour: vec3f, point: vec3f, unnormalised: vec3f, openness: f32, softness: f32) -> vec3f {
    let normal = normalize(unnormalised);
    let to_eye = globals.eye.xyz - point;
    // The light wraps a little way round, which is kind to round shapes.
    let facing = saturate((dot(normal, globals.direction.xyz) + 0.15) / 1.15);
    let direct = globals.direct.rgb * facing * mix(unshadowed(point, normal), 1.0, softness);
    let ambient = mix(globals.bounce.rgb, globals.sky.rgb, 0.5 + 0.5 * normal.y);
    let grazing = 1.0 - saturate(dot(normal, normalize(to_eye)));
    let rim = 0.22 * grazing * grazing * grazing * globals.sky.rgb;
    let shaded = colour * (ambient + direct + rim) * openness;
    // What is too bright for the screen is eased in, and not cut off.
    let eased = min(shaded, 0.75 + 0.25 * tanh(max(shaded - 0.75, vec3f(0.0)) * 4.0));
    let depth = length(to_eye) * globals.haze.w;
    return mix(linear(globals.haze).rgb, eased, exp(-depth * depth));
}

struct Plain {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
    @location(3) light_and_glow: vec2f,
}

@vertex
fn plain_vertex(corner: Corner) -> Plain {
    let point = placed(corner);
    let paint = corner.paint_and_light.x;
    let colour = mix(mix(corner.first, corner.second, saturate(paint)), corner.third, saturate(paint - 1.0));
    let light_and_glow = vec2f(corner.paint_and_light.y, corner.a.x);
    return Plain(globals.projection * vec4f(point, 1.0), point, turned_normal(corner), linear(colour), light_and_glow);
}

@fragment
fn plain_fragment(in: Plain) -> @location(0) vec4f {
    let shaded = lit(in.colour.rgb, in.point, in.normal, in.light_and_glow.x, 0.0);
    return vec4f(mix(shaded, in.colour.rgb, in.light_and_glow.y), in.colour.a);
}

// A surface with a pattern that is drawn on it, by where each point is on its model.
struct Patterned {
    @builtin(position) position: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) own_and_light: vec4f,
    @location(3) @interpolate(flat, either) first: vec4f,
    @location(4) @interpolate(flat, either) second: vec4f,
    @location(5) @interpolate(flat, either) third: vec4f,
    @location(6) @interpolate(flat, either) a: vec4f,
    @location(7) @interpolate(flat, either) b: vec4f,
    @location(8) @interpolate(flat, either) c: vec4f,
    @location(9) @interpolate(flat, either) d: vec4f,
}

@vertex
fn patterned_vertex(corner: Corner) -> Patterned {
    let point = placed(corner);
    return Patterned(
        globals.projection * vec4f(point, 1.0), point, turned_normal(corner),
        vec4f(corner.position, corner.paint_and_light.y),
        linear(corner.first), linear(corner.second), linear(corner.third),
        corner.a, corner.b, corner.c, corner.d,
    );
}

// How much of a pixel is inside a shape, from its distance outside that.
fn inside(distance: f32, pixel: f32) -> f32 {
    return saturate(0.5 - distance / pixel);
}

fn from_line(point: vec2f, start: vec2f, end: vec2f) -> f32 {
    let way = end - start;
    return distance(point, start + way * saturate(dot(point - start, way) / dot(way, way)));
}
