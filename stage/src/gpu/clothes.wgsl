// Draws a top on a torso, in metres from the hips. The colours are the top, what is under it, and the skin.

const T_SHIRT = 0;
const JUMPER = 1;
const STRIPES = 2;
const JACKET = 3;
const SHIRT = 4;

@fragment
fn clothes_fragment(in: Patterned) -> @location(0) vec4f {
    let own = in.own_and_light.xyz;
    let pixel = max(length(fwidth(own)) * 0.6, 1e-5);
    let kind = i32(round(in.a.x * 10.0));
    let front = smoothstep(0.0, 0.02, own.z);
    let x = abs(own.x);
    let cloth = in.first.rgb;
    let under = in.second.rgb;
    let seam = cloth * 0.62;
    var colour = cloth;
    var neckline = length(vec3f(own.x, (own.y - 0.44) * 0.9, own.z * 0.7 - 0.012)) - 0.068;

    if kind == JUMPER {
        colour = mix(colour, seam, 0.6 * inside(own.y - 0.035, pixel));
        colour = mix(colour, under, inside(neckline - 0.004, pixel));
        colour = mix(colour, seam, inside(abs(neckline - 0.012) - 0.008, pixel));
        neckline += 0.012;
    } else if kind == STRIPES {
        let stripe = abs(fract(own.y / 0.07) - 0.5) * 0.07 - 0.013;
        colour = mix(colour, under, inside(max(stripe, own.y - 0.36), pixel));
    } else if kind == JACKET {
        let opening = x - max(0.022, 0.022 + 0.19 * (own.y - 0.16));
        let lapel = opening - clamp(0.2 * (own.y - 0.17), 0.004, 0.036);
        colour = mix(colour, seam, front * inside(lapel, pixel));
        colour = mix(colour, under, front * inside(opening, pixel));
        neckline += 0.008;
    } else if kind == SHIRT {
        let button = length(vec2f(x, (fract(own.y / 0.075) - 0.5) * 0.075)) - 0.006;
        colour = mix(colour, seam, 0.5 * front * inside(x - 0.012, pixel));
        colour = mix(colour, under, front * inside(button, pixel));
        neckline = mix(neckline + 0.012, 0.7 * (1.3 * x - (own.y - 0.365)), front);
        let collar = from_line(vec2f(x, own.y), vec2f(0.062, 0.43), vec2f(0.038, 0.372)) - 0.021;
        colour = mix(colour, mix(cloth, vec3f(0.9), 0.55), front * inside(collar, pixel));
    } else {
        colour = mix(colour, seam, inside(neckline - 0.01, pixel));
    }
    colour = mix(colour, in.third.rgb * 0.9, inside(neckline, pixel));
    return vec4f(lit(colour, in.point, in.normal, in.own_and_light.w, 0.0), 1.0);
}
