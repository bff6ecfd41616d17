//! Times a paced run of 1,000 members at 100 Hz with OSC in and out. An argument gives other seconds than
//! 300.

use std::error::Error;
use std::net::UdpSocket;
use std::time::{Duration, Instant};

use reflexa_links::{Link, LinkKind, Links, Settings};
use reflexa_runtime::realtime::{Paced, Report};
use reflexa_runtime::replay::Log;
use reflexa_runtime::{Batch, Setup, Simulation};
use rosc::{OscMessage, OscPacket};

const DIAGRAM: &str = "inputs.ping = { default = 0, between = 'pulse' }
blocks.scene.use = 'lib:reflexive/audience'
blocks.pong = { type = 'action', name = 'pong', when = 'ping' }";
const PONG: &[u8] = b"/reflexa/member/m_1/action/pong";

/// The time from each of many messages until its action is back.
fn round_trips(socket: &UdpSocket, to: &str, until: Instant) -> std::io::Result<Vec<Duration>> {
    let ping = OscPacket::Message(OscMessage {
        addr: "/reflexa/member/m_1/input/ping".to_owned(),
        args: vec![1.into()],
    });
    let ping = rosc::encoder::encode(&ping).unwrap_or_default();
    let mut bytes = [0; 1500];
    let mut times = Vec::new();
    socket.set_read_timeout(Some(Duration::from_secs(1)))?;
    while Instant::now() < until {
        let sent = Instant::now();
        socket.send_to(&ping, to)?;
        loop {
            let length = socket.recv(&mut bytes)?;
            // It comes in a bundle, among the step's other messages.
            if bytes[..length].windows(PONG.len()).any(|part| part == PONG) {
                break;
            }
        }
        times.push(sent.elapsed());
        // No multiple of the step, so that messages arrive at all moments of one.
        std::thread::sleep(Duration::from_micros(20_000 + 370 * (times.len() as u64 % 27)));
    }
    Ok(times)
}

fn main() -> Result<(), Box<dyn Error>> {
    let seconds = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(300.0);
    let setup = Setup::from_text(DIAGRAM)
        .members(1000)
        .duration(seconds)
        .param("door_at", "inf")
        .param("phone_at", "inf")
        .param("chatter_at", "inf");
    let model = setup.load()?;
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    let mut links = Links::default();
    let mut log = Log::fleeting(setup);
    let monitor = Link::monitor(LinkKind::OscIn, "");
    let settings = Settings { is_paced: true, ..Settings::default() };
    for (kind, target) in
        [(LinkKind::OscOut, socket.local_addr()?.to_string()), (LinkKind::OscIn, "0".to_owned())]
    {
        links.add(Link::open(kind, &target, &settings, &model, &monitor)?, &mut log, 0);
    }
    let port = monitor.status().state.replace("listening on ", "");
    let step =
        move |simulation: &mut Simulation, batch: &mut Batch| links.advance(simulation, &mut log, 1, batch);
    let paced = Paced::start_with(Simulation::new(&model)?, Batch::of_rows(&model, 0.0), step)?;
    let start = Instant::now();
    let client = std::thread::spawn(move || {
        round_trips(&socket, &port, start + Duration::from_secs_f64(seconds - 1.0))
    });
    let mut drift = 0.0;
    while let Report::Step(batch) = paced.listen(Duration::from_secs(5)) {
        drift = start.elapsed().as_secs_f64() - batch.times().last().unwrap_or(0.0);
        paced.recycle(batch);
    }
    let (_, timing) = paced.finish()?;
    let mut trips = client.join().map_err(|_| "the client failed")??;
    trips.sort();
    println!("{timing}; half within {:.2?}", timing.lateness_within(0.5));
    println!("the last step was reported {:.2} ms after its time", drift * 1e3);
    let at = |share: f64| trips[((trips.len() - 1) as f64 * share) as usize];
    println!(
        "from a message to its action, {} times: median {:.1?}, 99% {:.1?}, worst {:.1?}",
        trips.len(),
        at(0.5),
        at(0.99),
        at(1.0)
    );
    Ok(())
}
