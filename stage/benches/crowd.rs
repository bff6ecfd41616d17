//! Times all that the processor does for one frame of a busy crowd, before its pixels are drawn.

use std::time::{Duration, Instant};

use reflexa_stage::{Actor, Body, Camera, Frame, GESTURES, Scene, Shot, Tick, Vec3, Viewpoint, seat_in_rows};

const FRAMES: u32 = 600;
/// At 50 frames a second.
const TICKS_A_FRAME: u32 = 2;

/// It looks about, changes posture, and smiles.
fn body(member: usize, time: f64) -> Body {
    let beat = member + time as usize;
    let mut body = Body {
        place: Vec3::new(
            1.1 * (member % 40) as f32,
            1.3 * (member / 40) as f32,
            1.2 + 0.4 * (member / 40) as f32,
        ),
        heading: -1.57,
        gaze: Vec3::new((beat % 40) as f32, -3.0, 1.6),
        gaze_extent: 0.5,
        posture: (beat % 4) as f32,
        ..Body::default()
    };
    body.face[beat % 6] = 0.7;
    body
}

fn measure(members: usize, camera: Camera) {
    let mut actors: Vec<Actor> = (0..members).map(|member| Actor::new(&format!("m_{member}"))).collect();
    let shot = Shot { camera, size: [1920, 1080], ..Shot::default() };
    let mut frame = Frame::default();
    let mut times: Vec<Duration> = Vec::new();
    for number in 0..FRAMES {
        let time = f64::from(number * TICKS_A_FRAME) / 100.0;
        let bodies: Vec<Body> = (0..members).map(|member| body(member, time)).collect();
        let start = Instant::now();
        for member in (number as usize % 100..members).step_by(100) {
            let gesture = GESTURES[member % GESTURES.len()];
            actors[member].play(gesture, time, gesture.seconds, 1.0);
        }
        for tick in 0..TICKS_A_FRAME {
            let tick = Tick::new(time + f64::from(tick) / 100.0, 0.01);
            for (actor, body) in actors.iter_mut().zip(&bodies) {
                actor.advance(body, &tick);
            }
        }
        let mut scene = Scene { time, actors: actors.clone(), ..Scene::default() };
        seat_in_rows(&mut scene.actors);
        frame.build(&scene, &shot);
        drop(scene);
        times.push(start.elapsed());
    }
    times.sort();
    println!(
        "{members} members, {:?}, {} models: median {:.2?}, 95th percentile {:.2?}",
        camera.viewpoint,
        frame.count(),
        times[times.len() / 2],
        times[times.len() * 95 / 100]
    );
}

fn main() {
    // From so far away that all are in sight.
    let all = Camera { zoom: 0.7, ..Camera::at(Viewpoint::Orbit) };
    for members in [40, 1000, 10_000] {
        measure(members, Camera::at(Viewpoint::Speaker));
        measure(members, all);
    }
}
