//! From a model's blocks to the texts of its diagrams, with the compiler as the judge of them.

use std::collections::{BTreeSet, HashMap};

use reflexa_drafting::document::workspace::Workspace;
use reflexa_drafting::figure;
use reflexa_runtime::{Problem, Setup};
use reflexa_source::document::Address;
use reflexa_source::text::counted;
use toml_edit::DocumentMut;

use crate::account::{Account, is_news, seconds};
use crate::analysis::Analysis;
use crate::analysis::schedule::{Schedule, solver_name};
use crate::diagram::{self, Diagrams};
use crate::model::{BlockId, TOP};
use crate::{layout, step};

/// Each round cuts one loop in every knot of them.
const MOST_ROUNDS: usize = 12;
const LOOP: &str = "a feedback loop with no lag in it: ";

/// The names and the texts of the files, the top diagram first.
pub fn convert(analysis: &Analysis, account: &mut Account) -> Vec<(String, String)> {
    let schedule = Schedule::new(analysis, account);
    let mut diagrams = without_loops(analysis, &schedule, account);
    let setup = setup(&diagrams).solver(schedule.solver);
    let step = schedule.fixed_step.unwrap_or_else(|| step::choose(analysis, &schedule, &setup, account));
    summarise(analysis, &schedule, step, &diagrams, account);

    let top = &mut diagrams.sheets[0];
    top.head = top
        .head
        .clone()
        .set("step", &step)
        .set("duration", &schedule.duration)
        .word("solver", schedule.solver.name());
    let workspace = Workspace::of_setup(&setup);
    let mut files = Vec::new();
    for (name, sheet) in &diagrams.sheets {
        let nodes = figure::nodes(&workspace, &Address::new(name.as_ref()).identity());
        let sizes: HashMap<_, _> = nodes
            .into_iter()
            .map(|node| (node.key, [node.rect.width(), node.rect.height()].map(f64::from)))
            .collect();
        let mut document = document(sheet);
        layout::arrange(sheet, &sizes, &mut document);
        files.push((name.clone(), document.to_string()));
    }
    files.extend(diagrams.other_files);
    files
}

fn document(sheet: &crate::sheet::Sheet) -> DocumentMut {
    let mut document = sheet.document();
    layout::add_notes(sheet, &mut document);
    document
}

/// It reads no file.
fn setup(diagrams: &Diagrams) -> Setup {
    let sheets = diagrams.sheets.iter().map(|(name, sheet)| (name, document(sheet).to_string()));
    let texts = sheets.chain(diagrams.other_files.iter().map(|(name, text)| (name, text.clone())));
    let top = diagrams.sheets.keys().next().cloned().unwrap_or_default();
    texts.fold(Setup::new(top), |setup, (name, text)| setup.text(name, text))
}

/// Writes the diagrams again with a gap in each algebraic loop, until there is none.
fn without_loops(analysis: &Analysis, schedule: &Schedule, account: &mut Account) -> Diagrams {
    let mut cuts = BTreeSet::new();
    let mut rounds = 1..MOST_ROUNDS;
    loop {
        let mut own_account = account.clone();
        let diagrams = diagram::write(analysis, schedule, &cuts, &mut own_account);
        let problems =
            setup(&diagrams).load().err().map(|error| error.problems().to_vec()).unwrap_or_default();
        let earlier = cuts.len();
        cuts.extend(problems.iter().filter_map(|problem| block_in_loop(problem, &diagrams)));
        if cuts.len() == earlier || rounds.next().is_none() {
            *account = own_account;
            list_problems(&problems, account);
            return diagrams;
        }
    }
}

fn block_in_loop(problem: &Problem, diagrams: &Diagrams) -> Option<BlockId> {
    let mut paths = problem.message().strip_prefix(LOOP)?.split(" -> ");
    // A path may be that of a block within a part.
    paths
        .find_map(|path| {
            diagrams.origins.get(path).or_else(|| diagrams.origins.get(path.rsplit_once('/')?.0))
        })
        .copied()
}

fn list_problems(problems: &[Problem], account: &mut Account) {
    for problem in problems.iter().filter(|problem| is_news(problem)) {
        let file = problem.file().and_then(|path| path.rsplit(['/', '\\']).next());
        account.left_to_do(problem.message(), file);
    }
}

fn summarise(
    analysis: &Analysis,
    schedule: &Schedule,
    step: f64,
    diagrams: &Diagrams,
    account: &mut Account,
) {
    let top = &diagrams.sheets[0];
    let blocks = analysis.model.blocks.len() - account.commented_out;
    let carried = match blocks.saturating_sub(account.gaps.len()) {
        all if all == blocks => counted(blocks, "block"),
        some => format!("{some} of {blocks} blocks"),
    };
    let [diagram_count, params, outputs] =
        [(diagrams.sheets.len(), "diagram"), (top.params.len(), "param"), (top.outputs.len(), "output")]
            .map(|(count, noun)| counted(count, noun));
    account.carried_over.push(format!("{carried}, in {diagram_count} with {params} and {outputs}."));
    if account.commented_out > 0 {
        account
            .carried_over
            .push(format!("A note for what is commented out: {}.", counted(account.commented_out, "block")));
    }
    let solver = schedule.solver.name();
    let step = seconds(step);
    let sentence = match schedule.fixed_step {
        Some(_) => format!("The fixed step of {step}, with the solver {solver}."),
        None => {
            let theirs = solver_name(analysis.model);
            format!(
                "In place of {theirs} with no set step, the solver {solver} with a step of {step}. {}",
                account.step_test.trim_start()
            )
        }
    };
    account.carried_over.push(sentence.trim_end().to_owned());
    let scope = &analysis.scopes[TOP].scope;
    for variable in diagrams.frozen.iter().filter_map(|param| scope.variable(param)) {
        let cause = "the value is built into a time, a size, a start or a table, which no param changes";
        account.approximate(cause, Some(&variable));
    }
}
