//! Makes a diagram of each system.

mod gates;
mod naming;
mod params;
mod parts;
mod ports;

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;
use reflexa_drafting::document::outline::{Key, Part as Kind};

use self::naming::Naming;
use self::parts::Made;
use crate::account::Account;
use crate::analysis::schedule::Schedule;
use crate::analysis::{Analysis, Role};
use crate::draft::Draft;
use crate::model::{Annotation, BlockId, Port, SystemId, TOP, one_line};
use crate::names::identifier;
use crate::sheet::Sheet;
use crate::term::Term;

const UNREAD_CODE: &str = "of its mask's code, only the plain assignments count";

/// The diagrams of a model, and the other files that they need, by the names of their files.
#[derive(Default)]
pub struct Diagrams {
    /// The top one is first.
    pub sheets: IndexMap<String, Sheet>,
    pub other_files: IndexMap<String, String>,
    /// The Simulink block behind each block that computes, by its path in the top diagram.
    pub origins: HashMap<String, BlockId>,
    /// The params whose values are also built into something.
    pub frozen: BTreeSet<String>,
}

struct Writer<'a> {
    analysis: &'a Analysis<'a>,
    schedule: &'a Schedule,
    account: &'a mut Account,
    naming: Naming,
    /// For each block that is a part, until it is written.
    made: Vec<Option<Made<'a>>>,
    diagrams: Diagrams,
    /// The file of each part's text, so that equal parts share one.
    part_files: HashMap<String, String>,
    /// In small letters, as some file systems compare them.
    file_names: BTreeSet<String>,
}

/// `cuts` are the blocks after which an algebraic loop is cut by a gap.
pub fn write(
    analysis: &Analysis,
    schedule: &Schedule,
    cuts: &BTreeSet<BlockId>,
    account: &mut Account,
) -> Diagrams {
    let top_file = format!("{}.toml", analysis.stem);
    let mut writer = Writer {
        analysis,
        schedule,
        account,
        naming: Naming::new(analysis, cuts),
        made: Vec::new(),
        diagrams: Diagrams { frozen: schedule.frozen.clone(), ..Diagrams::default() },
        part_files: HashMap::new(),
        file_names: BTreeSet::from([top_file.to_lowercase()]),
    };
    writer.made = (0..analysis.model.blocks.len()).map(|id| writer.make(id)).collect();
    let (mut top, _) = writer.sheet(TOP, analysis.stem, "");
    writer.mark_settings(&mut top);
    writer.declare_params(&mut top, TOP, true);
    writer.diagrams.sheets.shift_insert(0, top_file, top);
    writer.diagrams
}

/// The outputs of a system that show what enters a viewer.
type Watched = Vec<String>;

impl Writer<'_> {
    fn sheet(&mut self, system: SystemId, title: &str, prefix: &str) -> (Sheet, Watched) {
        let model = self.analysis.model;
        let mut sheet = Sheet::titled(title);
        sheet.annotations = model.systems[system].annotations.clone();
        let mut watched = Watched::new();
        // Ports come in their order, and first, so that a subsystem's bare name means its first output.
        let mut blocks: Vec<_> = model.blocks_in(system).collect();
        blocks.sort_by_key(|(id, block)| match self.analysis.roles[*id] {
            Role::Input | Role::Output => (false, block.port()),
            _ => (true, Port::Data(0)),
        });
        for (id, block) in blocks {
            let name = self.naming.blocks[id].clone();
            match self.analysis.roles[id] {
                Role::Input => {
                    sheet.add_input(&name, self.naming.output(id, Port::Data(0)).shape.width, block.bounds)
                }
                Role::Output => {
                    let signal = self.taken(&mut sheet, id, Port::Data(0), id);
                    sheet.add_output(&name, &signal, block.bounds);
                }
                Role::Viewer => self.add_viewer(&mut sheet, id, &mut watched),
                Role::Subsystem(inside) => self.add_subsystem(&mut sheet, id, inside, prefix, &mut watched),
                Role::Part => {
                    self.add_part(&mut sheet, id);
                    self.diagrams.origins.insert(format!("{prefix}{name}"), id);
                }
                Role::Nothing if block.kind == "commented out" => {
                    let text = format!("{} (commented out)", block.name);
                    sheet.annotations.push(Annotation { text, bounds: block.bounds, is_area: false });
                    self.account.commented_out += 1;
                }
                Role::Alias(_) | Role::Nothing => {}
            }
        }
        self.add_tag_ports(&mut sheet, system);
        self.keep_long_wires(&mut sheet, system);
        (sheet, watched)
    }

    /// The editor would draw them as stubs, and the author would miss the feedback loops.
    fn keep_long_wires(&self, sheet: &mut Sheet, system: SystemId) {
        const LONG: f64 = 150.0;
        let model = self.analysis.model;
        for (_, block) in model.blocks_in(system) {
            for source in block.inputs.values() {
                let from = model.blocks[source.block].bounds;
                let is_long = (from[2] - block.bounds[0]).abs() + (from[1] - block.bounds[1]).abs() > LONG;
                let name = &self.naming.blocks[source.block];
                if is_long && (sheet.blocks.contains_key(name) || sheet.inputs.contains_key(name)) {
                    sheet.drawn.insert(name.clone());
                }
            }
        }
    }

    /// What enters a port of a block.
    fn input(&mut self, id: BlockId, port: Port) -> Term {
        let Some(&source) = self.analysis.model.blocks[id].inputs.get(&port) else {
            self.remark(id, crate::part::LOOSE_END);
            return 0.0.into();
        };
        self.naming.signal(self.analysis, source).term()
    }

    fn remark(&mut self, id: BlockId, remark: &str) {
        self.account.approximate(remark, Some(&self.analysis.model.path(id)));
    }

    fn add_viewer(&mut self, sheet: &mut Sheet, id: BlockId, watched: &mut Watched) {
        let block = &self.analysis.model.blocks[id];
        let variable = block.get("VariableName").filter(|_| block.kind == "ToWorkspace");
        let [left, top, right, bottom] = block.bounds;
        let count = block.inputs.len();
        for (index, &port) in block.inputs.keys().enumerate() {
            let number = if let (Port::Data(number), 2..) = (port, count) {
                format!(" {}", number + 1)
            } else {
                String::new()
            };
            let name = self
                .naming
                .claim_output(block.system, &format!("{}{number}", variable.unwrap_or(&block.name)));
            let level = top + (bottom - top) * (index as f64 + 0.5) / count as f64;
            let signal = self.taken(sheet, id, port, id);
            sheet.add_output(&name, &signal, [left, level, right, level]);
            watched.push(name);
        }
        if block.kind == "ToFile" {
            self.remark(id, "it is an output of the trace, and writes no file of its own");
        }
    }

    fn add_subsystem(
        &mut self,
        sheet: &mut Sheet,
        id: BlockId,
        inside: SystemId,
        prefix: &str,
        watched: &mut Watched,
    ) {
        let model = self.analysis.model;
        let block = &model.blocks[id];
        let name = self.naming.blocks[id].clone();
        let file = self.new_file(&block.name);
        let (mut inner, inner_watched) = self.sheet(inside, &block.name, &format!("{prefix}{name}/"));

        let mut used = Draft::default().word("use", &file);
        for (port_id, port) in model.blocks_in(inside).filter(|(_, port)| port.kind == "Inport") {
            if inner.inputs.contains_key(&self.naming.blocks[port_id]) {
                let signal = self.taken(sheet, id, port.port(), port_id);
                used = used.set(&self.naming.blocks[port_id], &signal);
            }
        }
        for (&goto, input) in &self.naming.imports[inside] {
            used = used.set(input, &self.naming.tagged(self.analysis, block.system, goto).term());
        }
        used = self.pass_params(used, &mut inner, inside, true);
        used = self.add_gates(sheet, used, &mut inner, id, inside);
        if self.analysis.scopes[inside].has_unread_code {
            self.remark(id, UNREAD_CODE);
        }
        sheet.add_block(&name, described(used, block.node.text("Description")), block.bounds);
        self.diagrams.sheets.insert(file, inner);

        for output in inner_watched {
            let own = self.naming.claim_output(block.system, &format!("{name} {output}"));
            sheet.add_output(
                &own,
                &Term::named(&format!("{name}.{output}"), None),
                beside(block.bounds, [1.0, 0.5]),
            );
            watched.push(own);
        }
    }

    /// The inputs and outputs through which a Goto reaches a From in another system.
    fn add_tag_ports(&self, sheet: &mut Sheet, system: SystemId) {
        for (&goto, name) in &self.naming.imports[system] {
            let width = self.naming.tagged(self.analysis, system, goto).shape.width;
            sheet.add_input(name, width, sheet.spare_bounds());
        }
        for (&goto, name) in &self.naming.exports[system] {
            sheet.add_output(
                name,
                &self.naming.tagged(self.analysis, system, goto).term(),
                sheet.spare_bounds(),
            );
        }
    }

    /// Settings of the whole model that cannot be carried over are gaps too.
    fn mark_settings(&mut self, top: &mut Sheet) {
        let model = self.analysis.model;
        let is_on = |key| model.setting(key) == Some("on");
        let settings = [
            (
                "StartTime",
                self.schedule.start != 0.0,
                "the model starts at another time than 0, and its sources with it",
            ),
            (
                "LoadInitialState",
                is_on("LoadInitialState"),
                "the model loads its first state from the workspace",
            ),
            (
                "LoadExternalInput",
                is_on("LoadExternalInput"),
                "the model loads its inputs from the workspace; play them with --inputs",
            ),
        ];
        for (key, _, cause) in settings.into_iter().filter(|(_, applies, _)| *applies) {
            self.account.left_to_do(cause, Some(key));
            top.add_block(&self.naming.claim(TOP, key), parts::gap(cause, &[]), top.spare_bounds());
        }
    }

    fn new_file(&mut self, name: &str) -> String {
        let plain = format!("{}_{}", self.analysis.stem, identifier(name));
        let numbered = (self.file_names.len()..).map(|number| format!("{plain}_{number}.toml"));
        let mut candidates = [format!("{plain}.toml"), format!("{plain}_2.toml"), format!("{plain}_3.toml")]
            .into_iter()
            .chain(numbered);
        candidates.find(|file| self.file_names.insert(file.to_lowercase())).unwrap_or_default()
    }
}

fn described(draft: Draft, description: &str) -> Draft {
    if description.trim().is_empty() { draft } else { draft.word("doc", one_line(description)) }
}

/// A small place next to a block, in a direction.
fn beside([left, top, right, bottom]: [f64; 4], [across, down]: [f64; 2]) -> [f64; 4] {
    let x = (left + right + across * (right - left + 60.0)) / 2.0;
    let y = (top + bottom + down * (bottom - top + 60.0)) / 2.0;
    [x - 15.0, y, x + 15.0, y]
}

impl Sheet {
    fn add_block(&mut self, name: &str, draft: Draft, bounds: [f64; 4]) {
        self.blocks.insert(name.to_owned(), draft);
        self.bounds.push((Key::new(Kind::Block, name), bounds));
    }

    /// Its width lets the diagram be checked by itself.
    fn add_input(&mut self, name: &str, width: usize, bounds: [f64; 4]) {
        self.declare_input(name, width);
        self.bounds.push((Key::new(Kind::Input, name), bounds));
    }

    fn declare_input(&mut self, name: &str, width: usize) {
        let zeros = crate::matlab::Matrix::row(vec![0.0.into(); width]);
        self.inputs.insert(name.to_owned(), Draft::default().set("default", &zeros));
    }

    fn add_output(&mut self, name: &str, from: &Term, bounds: [f64; 4]) {
        self.outputs.insert(name.to_owned(), Draft::default().set("from", from));
        self.bounds.push((Key::new(Kind::Output, name), bounds));
    }

    /// For what Simulink does not draw: below all else, on the left.
    fn spare_bounds(&self) -> [f64; 4] {
        let left = self.bounds.iter().map(|(_, bounds)| bounds[0]).reduce(f64::min).unwrap_or(0.0);
        let top = self.bounds.iter().map(|(_, bounds)| bounds[3]).reduce(f64::max).unwrap_or(0.0) + 30.0;
        [left, top, left + 30.0, top + 14.0]
    }
}
