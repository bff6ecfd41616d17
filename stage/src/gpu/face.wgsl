// Draws a face on a head. Lengths are in half widths of the head, from its middle.

struct Face {
    // To the right and down, from -1 to 1.
    look: vec2f,
    // From 0 for closed to 1 for staring.
    upper_lid: f32,
    lower_lid: f32,
    inner_brow: f32,
    outer_brow: f32,
    knit: f32,
    corners: f32,
    opening: f32,
    width: f32,
    sneer: f32,
    flush: f32,
    phone_light: f32,
    beard: f32,
    glasses: f32,
    ruggedness: f32,
    skin: vec3f,
    hair: vec3f,
    iris: vec3f,
    pixel: f32,
}

const INK = vec3f(0.018, 0.01, 0.009);
const EYE = vec2f(0.41, 0.03);
const EYE_SIZE = vec2f(0.225, 0.215);

fn spot(point: vec2f, middle: vec2f, radius: f32) -> f32 {
    return 1.0 - smoothstep(0.0, radius, distance(point, middle));
}

fn complexion(face: Face, own: vec3f) -> vec3f {
    let half = vec2f(abs(own.x), own.y);
    var colour = face.skin;
    let blush = face.skin * vec3f(1.05, 0.58, 0.55);
    colour = mix(colour, blush, (0.42 + 0.5 * face.flush) * spot(half, vec2f(0.58, -0.33), 0.36));
    colour = mix(colour, blush, 0.55 * max(face.flush - 0.35, 0.0) + 0.4 * spot(half, vec2f(0.0, -0.24), 0.2));
    // Fear drains it.
    colour = mix(colour, vec3f(dot(face.skin, vec3f(0.36))), 0.3 * max(-face.flush, 0.0));
    let cheek_line = -0.37 + 0.3 * smoothstep(0.62, 1.0, half.x) - 0.12 * smoothstep(0.2, 0.5, half.x);
    let at_lips = spot(half * vec2f(0.6, 1.0), vec2f(0.0, -0.6), 0.3);
    let beard = inside(own.y - cheek_line, max(face.pixel, 0.05)) * (1.0 - at_lips);
    return mix(colour, face.hair, 0.72 * face.beard * beard);
}

fn with_eyes(face: Face, point: vec2f, under: vec3f) -> vec3f {
    // From the middle of the nearer eye, with x towards the temple.
    let at = vec2f(abs(point.x), point.y) - EYE;
    let across = at.x / EYE_SIZE.x;
    let arch = sqrt(max(1.0 - across * across, 0.0)) * EYE_SIZE.y;
    let slant = 0.05 * across * (face.outer_brow - face.inner_brow) * face.upper_lid;
    // A closed lid hangs in a curve, and an open one arches.
    let top = min(arch * mix(-0.42, 1.25, face.upper_lid) + slant, arch * 1.12);
    let bottom = min(arch * (-0.82 + 0.75 * face.lower_lid), top);
    let beyond = abs(at.x) - EYE_SIZE.x;
    let is_open = saturate((top - bottom) / face.pixel) * smoothstep(0.04, 0.16, face.upper_lid);
    let eye = inside(max(max(at.y - top, bottom - at.y), beyond), face.pixel) * is_open;

    // The pupils are a little closer together than the eyes, which keeps a look from going blank.
    let from_pupil = vec2f((at.x + 0.012) * sign(point.x), at.y) - face.look * vec2f(0.135, -0.105);
    let radius = 0.146 - 0.2 * max(face.upper_lid - 0.76, 0.0);
    let out = length(from_pupil);
    var ball = vec3f(1.0, 0.98, 0.95) * mix(0.72, 1.1, smoothstep(0.0, 0.09, top - at.y));
    let iris = face.iris * mix(1.7, 0.5, smoothstep(-radius, radius * 0.6, from_pupil.y));
    ball = mix(ball, mix(iris, INK, smoothstep(0.8, 1.0, out / radius)), inside(out - radius, face.pixel));
    ball = mix(ball, INK, inside(out - 0.55 * radius, face.pixel));
    let glint = inside(distance(from_pupil, vec2f(0.045, 0.05)) - 0.032, face.pixel);
    ball = mix(ball, vec3f(1.4), glint * saturate(0.05 / face.pixel));

    // The lid is a little darker than the skin around it.
    let socket = inside(length(at / EYE_SIZE / vec2f(1.05, 1.15)) - 1.0, 0.3);
    var colour = mix(under, under * vec3f(0.8, 0.72, 0.72), socket * step(top, at.y));
    colour = mix(colour, ball, eye);
    let weight = max(mix(0.03, 0.018, face.ruggedness) * (1.0 + 0.4 * across), 0.45 * face.pixel);
    let steepness = sqrt(1.0 + 2.0 * pow(min(abs(across), 1.0), 6.0));
    let lashes = max(abs(at.y - top) / steepness - weight, beyond - 0.012);
    return mix(colour, INK, inside(lashes, face.pixel));
}

fn with_brows(face: Face, point: vec2f, under: vec3f) -> vec3f {
    let at = vec2f(abs(point.x), point.y);
    let inner = vec2f(0.2 - 0.07 * face.knit, 0.385 + 0.15 * face.inner_brow);
    let outer = vec2f(0.64, 0.36 + 0.13 * face.outer_brow);
    let middle = mix(inner, outer, 0.55) + vec2f(0.0, 0.05 - 0.06 * face.knit);
    let weight = max(mix(0.034, 0.052, face.ruggedness) * (1.15 - 0.7 * (at.x - 0.2)), 0.4 * face.pixel);
    let brow = min(from_line(at, inner, middle), from_line(at, middle, outer)) - weight;
    // A furrow between them, and the wrinkles of a raised nose.
    let furrow = inside(from_line(at, vec2f(0.05, 0.24), vec2f(0.065, 0.4)) - 0.011, face.pixel) * saturate(face.knit);
    let bridge = min(from_line(at, vec2f(0.0, 0.05), vec2f(0.1, 0.0)), from_line(at, vec2f(0.13, -0.13), vec2f(0.36, -0.4)));
    let wrinkles = max(furrow, inside(bridge - 0.013, face.pixel) * face.sneer);
    return mix(under * (1.0 - 0.45 * wrinkles), min(face.hair * 0.6, face.skin * 0.3), inside(brow, face.pixel));
}

fn with_mouth(face: Face, point: vec2f, under: vec3f) -> vec3f {
    let half_width = 0.27 + 0.16 * face.width;
    let across = clamp(point.x / half_width, -1.0, 1.0);
    let arch = sqrt(1.0 - across * across);
    // A face at rest smiles a very little.
    let corners = face.corners + 0.16 * (1.0 - saturate(2.5 * abs(face.corners) + 2.0 * face.opening));
    let line = -0.57 + corners * 0.15 * (across * across - 0.4);
    // A smile opens downwards, and stays shut while it is slight.
    let opening = face.opening * mix(1.0, smoothstep(0.12, 0.3, face.opening), saturate(3.0 * face.corners));
    let sneer = face.sneer * (0.06 + 0.05 * across) * arch;
    let top = line + arch * opening * 0.13 + sneer;
    let bottom = line - arch * opening * (0.27 + 0.2 * max(face.corners, 0.0));
    let outside = length(max(vec2f(abs(point.x) - half_width, max(point.y - top, bottom - point.y)), vec2f(0.0)));

    let tongue = spot(point, vec2f(0.0, bottom - 0.03), 0.2) * saturate(3.0 * opening);
    var within = mix(vec3f(0.07, 0.008, 0.012), vec3f(0.55, 0.1, 0.11), tongue);
    within = mix(within, vec3f(0.95, 0.93, 0.88), inside(top - 0.07 * arch - point.y, face.pixel));
    let lips = face.skin * vec3f(0.85, 0.42, 0.42);
    let fullness = mix(0.06, 0.04, face.ruggedness) * (0.35 + 0.65 * arch) * (1.0 - 0.5 * saturate(face.knit));
    var colour = mix(under, lips, 0.75 * inside(outside - fullness, max(face.pixel, 0.02)));
    colour = mix(colour, lips * 0.16, inside(outside - max(0.014, 0.35 * face.pixel), face.pixel));
    let gap = min(min(top - point.y, point.y - bottom), half_width - abs(point.x));
    return mix(colour, within, saturate(gap / face.pixel));
}

fn with_glasses(face: Face, point: vec2f, under: vec3f) -> vec3f {
    let at = vec2f(abs(point.x), point.y);
    let rim = abs(length(max(abs(at - EYE - vec2f(0.0, -0.01)) - vec2f(0.1, 0.05), vec2f(0.0))) - 0.21);
    let bars = min(from_line(at, vec2f(0.0, 0.1), vec2f(0.1, 0.08)), from_line(at, vec2f(0.72, 0.09), vec2f(1.0, 0.08)));
    let frame = inside(min(rim, bars) - 0.017, face.pixel) * saturate(0.045 / face.pixel);
    return mix(under, vec3f(0.06, 0.03, 0.025), face.glasses * frame);
}

@fragment
fn face_fragment(in: Patterned) -> @location(0) vec4f {
    let own = in.own_and_light.xyz / 0.125;
    let pixel = max(0.8 * max(length(dpdx(own.xy)), length(dpdy(own.xy))), 1e-4);
    let face = Face(
        in.a.xy, in.a.z, in.a.w, in.b.x, in.b.y, in.b.z, in.b.w, in.c.x, in.c.y, in.c.z, in.c.w,
        in.d.x, in.d.y, in.d.z, in.d.w, in.first.rgb, in.second.rgb, in.third.rgb, pixel,
    );
    var colour = complexion(face, own);
    colour = with_eyes(face, own.xy, colour);
    colour = with_brows(face, own.xy, colour);
    colour = with_mouth(face, own.xy, colour);
    colour = with_glasses(face, own.xy, colour);
    let front = smoothstep(0.0, 0.2, own.z);
    colour = mix(face.skin, colour, front);
    // Hard shadows would hide an expression.
    let shaded = lit(colour, in.point, in.normal, in.own_and_light.w, 0.55);
    let screen = colour * vec3f(0.35, 0.6, 0.9) + vec3f(0.01, 0.02, 0.04);
    return vec4f(shaded + face.phone_light * screen * saturate(own.z) * saturate(0.65 - 0.5 * own.y), 1.0);
}
