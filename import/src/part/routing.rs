//! The blocks that join signals and take them apart. A bus is a vector whose parts have names.

use reflexa_source::limits::WIDTH;

use super::{Outcome, Part};
use crate::draft::Draft;
use crate::matlab::Matrix;
use crate::model::{Port, one_line};
use crate::signal::{Shape, Signal};
use crate::term::Term;

const DEEPEST_BUS: usize = 16;

pub fn pass(part: &mut Part) -> Outcome {
    let signal = part.signal(0);
    part.give_as(Draft::formula(&signal.term()), signal.shape)
}

/// Simulink counts a matrix's elements down its columns, and a diagram along its rows.
pub fn refuse_matrix(signal: &Signal) -> Outcome {
    match signal.shape.columns {
        Some(_) => Err("picking from a matrix by one index has no counterpart".to_owned()),
        None => Ok(()),
    }
}

/// Each input leads to the output beside it.
pub fn bypass(part: &mut Part) -> Outcome {
    part.timing.is_settled = true;
    for &port in part.block.outputs.keys() {
        let Port::Data(index) = port else { continue };
        let signal = part.signal(index);
        let name = part.add_formula("through", &signal.term());
        part.output(port, &port.name("out"), &name, signal.shape);
    }
    Ok(())
}

fn give_joined(part: &mut Part, signals: &[Signal]) -> Outcome {
    let shapes = || signals.iter().map(|signal| &signal.shape);
    if shapes().any(|shape| shape.columns.is_some()) {
        return Err("joining matrices has no counterpart".to_owned());
    }
    let depth = 1 + shapes().map(|shape| shape.depth).max().unwrap_or(0);
    if depth > DEEPEST_BUS {
        return Err(format!("its buses are nested past the limit of {DEEPEST_BUS} levels"));
    }
    let shape = Shape {
        width: shapes().map(|shape| shape.width).sum(),
        is_flag: shapes().all(|shape| shape.is_flag),
        is_row: part.block.kind == "Concatenate" && shapes().any(|shape| shape.is_row),
        bus: shapes().cloned().collect(),
        depth,
        ..Shape::default()
    };
    part.give_as(Draft::formula(&Matrix::row(signals.iter().map(Signal::term).collect())), shape)
}

/// `Inputs` is their number, their widths or their names.
pub fn join(part: &mut Part) -> Outcome {
    let key = "NumInputs|Inputs";
    let mut names = Vec::new();
    let count = if part.block.kind == "Concatenate" {
        part.expect("Mode", "Vector")?;
        part.count(key, "2")?
    } else if part.text(key, "4").starts_with(['[', '{']) {
        part.numbers(key, "4")?.len()
    } else if part.text(key, "4").contains([',', '\'']) {
        names = part.text(key, "").split(',').map(|name| one_line(name.trim().trim_matches('\''))).collect();
        names.len()
    } else {
        part.count(key, "4")?
    };
    let mut signals: Vec<Signal> = (0..count).map(|index| part.signal(index)).collect();
    let inherits = part.block.kind == "BusCreator" && part.text("InheritFromInputs", "on") == "on";
    for (signal, name) in signals.iter_mut().zip(names) {
        if !inherits || signal.shape.name.is_empty() {
            signal.shape.name = name;
        }
    }
    give_joined(part, &signals)
}

/// Widths of -1 share what is left, and the first of them get any odd elements.
pub fn demux(part: &mut Part) -> Outcome {
    let signal = part.signal(0);
    let mut wanted = part.numbers("Outputs", "4")?;
    if wanted.len() == 1 {
        wanted = vec![-1.0; part.count("Outputs", "4")?];
    }
    if signal.shape.columns.is_some() || wanted.iter().any(|width| width.abs() > 1e4) {
        return Err("its input is a matrix, or too wide".to_owned());
    }
    let open = wanted.iter().filter(|&&width| width < 1.0).count();
    let left = signal.shape.width.saturating_sub(wanted.iter().map(|&width| width as usize).sum()).max(open);
    if signal.shape.is_guess && open > 0 {
        part.remark("the width of its input is not known, so it may be split in the wrong places");
    }
    let mut shares = (0..open).map(|index| left / open + usize::from(index < left % open));
    let mut widths: Vec<usize> = Vec::new();
    for &width in &wanted {
        widths.push(if width < 1.0 { shares.next().unwrap_or(1) } else { width as usize });
    }
    if part.block.is_on("BusSelectionMode") && signal.shape.bus.len() == widths.len() {
        widths = signal.shape.bus.iter().map(|shape| shape.width).collect();
    }
    let mut slices = Vec::new();
    let mut start = 0;
    for width in widths {
        slices.push((start, Shape { width, is_flag: signal.shape.is_flag, ..Shape::default() }));
        start += width;
    }
    // Simulink widens what has no width of its own, such as a Ground.
    if signal.shape.width == 1 && start > 1 && !signal.shape.is_guess {
        part.remark("its input is one number, which every output gets");
        return part.give_slices(Draft::formula(&vec![signal.term(); start.min(WIDTH)]), slices);
    }
    part.give_slices(Draft::formula(&signal.term()), slices)
}

/// Where a signal such as `motor.speed` starts in a bus. One with no name is `signal` and its number.
fn find(bus: &Shape, path: &str) -> Option<(usize, Shape)> {
    for by_number in [false, true] {
        let mut start = 0;
        for (index, shape) in bus.bus.iter().enumerate() {
            let name = if by_number { &format!("signal{}", index + 1) } else { &shape.name };
            match path.strip_prefix(name.as_str()) {
                Some("") => return Some((start, Shape { name: name.clone(), ..shape.clone() })),
                Some(rest)
                    if let Some((within, inner)) =
                        rest.strip_prefix('.').and_then(|rest| find(shape, rest)) =>
                {
                    return Some((start + within, inner));
                }
                _ => start += shape.width,
            }
        }
    }
    None
}

pub fn bus_selector(part: &mut Part) -> Outcome {
    let bus = part.signal(0);
    let mut slices = Vec::new();
    for path in part.text("OutputSignals", "signal1,signal2,signal3").split(',').map(one_line) {
        match find(&bus.shape, &path) {
            Some(slice) => slices.push(slice),
            None if bus.shape.is_guess => return Err("its bus comes from a gap".to_owned()),
            None => return Err(format!("its bus has no signal `{path}`")),
        }
    }
    if part.block.is_on("OutputAsBus") || part.block.is_on("MuxedOutput") {
        let signals: Vec<Signal> = slices.into_iter().map(|(start, shape)| bus.slice(start, shape)).collect();
        return give_joined(part, &signals);
    }
    part.give_slices(Draft::formula(&bus.term()), slices)
}

pub fn selector(part: &mut Part) -> Outcome {
    part.expect("NumberOfDimensions", "1")?;
    part.expect("InputType", "Vector")?;
    let signal = part.signal(0);
    let first = f64::from(part.text("IndexMode", "One-based") == "One-based");
    let mut option = part.text("IndexOptions", "Index vector (dialog)");
    if part.text("ElementSrc", "Internal") == "External" {
        option = "Index vector (port)";
    }
    let is_start = option.starts_with("Starting index (") || part.block.is_on("IndexIsStartValue");
    let length = if is_start { part.count("OutputPortSize|OutputSizes", "1")? } else { 1 };
    if option == "Select all" || part.text("Elements", "") == "-1" {
        return pass(part);
    }
    refuse_matrix(&signal)?;
    if option == "Index vector (port)" || option == "Starting index (port)" {
        let indices = part.signal(1).matrix();
        let mut picked = Vec::new();
        for index in
            indices.elements.iter().flat_map(|index| (0..length).map(move |k| index + k as f64)).take(1000)
        {
            picked.push(Draft::new("select").set("in", &signal.term()).set("index", &(index - first)));
        }
        let shape = Shape { width: indices.len() * length, ..Shape::default() };
        if let [only] = &picked[..] {
            return part.give_as(only.clone(), shape);
        }
        let picked: Vec<Term> = picked.into_iter().map(|draft| part.add("element", draft)).collect();
        return part.give_as(Draft::formula(&picked), shape);
    }
    if !option.ends_with("(dialog)") {
        return part.refuse("IndexOptions");
    }
    let mut elements = Vec::new();
    for index in part.numbers("Elements|Indices", "1")? {
        if !(first..1e4).contains(&index) || elements.len() > 10_000 {
            return Err(part.unreadable("Indices", &format!("{index} is no index")));
        }
        elements.extend((0..length).map(|k| signal.element((index - first) as usize + k)));
    }
    let shape = Shape { width: elements.len(), ..Shape::default() };
    part.give_as(Draft::formula(&Matrix::row(elements)), shape)
}
