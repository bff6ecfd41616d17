//! Rewinding, asking why, and links.

use super::*;

const TIRING: &str = "params.effort = 1\n\
                      outputs.y = \"fatigue\"\n\
                      \n\
                      [blocks.fatigue]\n\
                      type = \"integrator\"\n\
                      in = \"effort\"\n";

impl User {
    fn time(&self) -> f64 {
        self.editor().driver.live.lock().unwrap().time()
    }
}

#[test]
fn a_change_after_dragging_back_goes_on_from_there() {
    let mut user = User::open(Some(TIRING));
    user.run_for(1.0);
    user.click("Pause");
    let end = user.time();
    user.click("Time");
    user.wait_until(|user| user.time() < 0.7 * end);
    let back = user.time();
    let fatigue = user.editor().driver.live.lock().unwrap().wires["fatigue.out"].values[0];
    assert!(back > 0.3 * end && (fatigue - back).abs() < 1e-9);

    user.click("block fatigue");
    user.fill("Field in", "0");
    user.click("Run");
    user.run_for(0.2);
    user.click("Export");
    let last: f64 = user.export().last().unwrap()[2].parse().unwrap();
    assert!((last - back - 0.01).abs() < 1e-9, "{last} {back}");
}

#[test]
fn choosing_an_action_goes_to_its_step_and_shows_what_led_to_it() {
    let text = "[blocks]\nknock = { type = 'pulse', delay = 0.1, period = inf }\nidle.type = 'sine'
        wait = { type = 'timer', start = 'knock', duration = 0.2 }\n\
        answer = { type = 'action', name = 'answer', when = 'wait' }";
    let mut user = User::open(Some(text));
    user.run_for(0.5);
    user.click("Events");
    user.click("answer of solo at 0.30 s");
    user.wait_until(|user| user.sees("Cause knock"));
    assert!((user.time() - 0.3).abs() < 1e-9 && user.sees("Cause wait") && !user.sees("Cause idle"));
    user.click("Run");
    user.run_for(0.5);
    assert!(!user.sees("Cause knock") && user.editor().driver.live.lock().unwrap().events.len() == 1);
}

#[test]
fn the_panel_opens_a_link_and_shows_its_state() {
    let mut user = User::open(Some(TIRING));
    user.click("Links");
    user.fill("Link to", "no port");
    user.wait_until(|user| user.sees("is no address"));
    user.click("Close OSC in no port");
    user.fill("Link to", "0");
    user.wait_until(|user| user.sees("listening on"));
    let port = user.editor().driver.linking.links[0].monitor.status().state.replace("listening on ", "");
    std::net::UdpSocket::bind("127.0.0.1:0")
        .unwrap()
        .send_to(b"/reflexa/param/effort\0\0\0,i\0\0\0\0\0\x07", port)
        .unwrap();
    user.wait_until(|user| {
        let live = user.editor().driver.live.lock().unwrap();
        let effort = live.model.as_ref().unwrap().param("effort").unwrap();
        live.present.members[0].value(&effort) == [7.0] && user.sees("1 passed")
    });
}
