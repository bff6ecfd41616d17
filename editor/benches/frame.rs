//! Times a frame with 500 blocks and 1,000 members, and the way from an edit to the running model.

use std::error::Error;
use std::fmt::Write;
use std::time::{Duration, Instant};

use egui::{Context, Event, Key, Modifiers, RawInput, Rect, pos2};
use reflexa_editor::Editor;

/// Lays out and tessellates a frame: all but rasterising.
fn frame(context: &Context, editor: &mut Editor, events: Vec<Event>) -> Duration {
    let input = RawInput {
        screen_rect: Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1920.0, 1080.0))),
        events,
        ..RawInput::default()
    };
    let start = Instant::now();
    let mut output = context.run_ui(input, |ui| editor.show(ui));
    output.textures_delta.clear();
    std::hint::black_box(context.tessellate(output.shapes, 1.0));
    start.elapsed()
}

fn run_until(context: &Context, editor: &mut Editor, is_done: impl Fn(&Editor) -> bool) {
    while !is_done(editor) {
        frame(context, editor, Vec::new());
        std::thread::sleep(Duration::from_millis(4));
    }
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    println!(
        "{what}: median {:.1?}, 95th percentile {:.1?}",
        times[times.len() / 2],
        times[times.len() * 95 / 100]
    );
}

fn large_diagram() -> Result<String, std::fmt::Error> {
    let mut text =
        "params.seat = [0, 0, 0]\nmembers.m = { count = 1000, params.seat.grid.columns = 40 }\n".to_owned();
    text += "outputs = { a = \"b1\", b = \"b2\", c = \"b498\" }\n\
             blocks.body = { type = \"body\", place = \"seat\", happiness = \"b1\" }\n";
    for block in 0..499 {
        let fields = match block % 20 {
            0 => "type = \"poisson\"".to_owned(),
            index if index % 2 == 1 => {
                format!("type = \"leaky_integrator\", kick = \"b{}\", tau = 0.5", block - 1)
            }
            _ => format!("type = \"threshold\", in = \"b{}\", level = \"b{}\"", block - 1, block - 2),
        };
        writeln!(
            text,
            "blocks.b{block} = {{ {fields} }}\nlayout.b{block} = [{}, {}]",
            block % 20 * 200,
            block / 20 * 110
        )?;
    }
    Ok(text)
}

fn key(key: Key) -> Vec<Event> {
    vec![Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE }]
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("large.toml");
    std::fs::write(&path, large_diagram()?)?;
    // The 3D view is drawn on another thread, and with a software driver it would take all the cores.
    std::fs::write(folder.path().join("settings.toml"), "shows_map = true")?;
    let context = Context::default();
    let mut editor = Editor::new(Some(&path), folder.path())?;
    run_until(&context, &mut editor, |editor| editor.progress().is_some_and(|(time, _)| time > 20.0));
    for (view, zooms) in [("all 500 blocks in sight", 0), ("zoomed in until fields show", 2)] {
        for _ in 0..zooms {
            frame(&context, &mut editor, key(Key::Plus));
        }
        let paced = |_| {
            std::thread::sleep(Duration::from_millis(10));
            frame(&context, &mut editor, Vec::new())
        };
        report(&format!("a frame, {view}"), (0..300).map(paced).collect());
    }
    drop(editor);

    let context = Context::default();
    let mut editor = Editor::new(Some("lib:audience/hall".as_ref()), folder.path())?;
    run_until(&context, &mut editor, |editor| editor.progress().is_some());
    let edit = |_| {
        let start = Instant::now();
        let before = editor.progress().map(|(_, models)| models);
        frame(&context, &mut editor, vec![Event::Paste("blocks.extra = { type = \"poisson\" }".to_owned())]);
        run_until(&context, &mut editor, |editor| editor.progress().map(|(_, models)| models) > before);
        start.elapsed()
    };
    report("from adding a block to the demo until it runs", (0..20).map(edit).collect());
    Ok(())
}
