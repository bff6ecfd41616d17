//! Draws diagrams from `templates.txt`. Signals are picked by shape, so that every diagram is valid.

use std::sync::LazyLock;

use proptest::prelude::*;

/// What every diagram starts with: signals that are steady, shared by all, or each member's own.
const PRELUDE: &str = r#"step = 0.1
duration = 1000
inputs.u = 0.5
params = { p = 1, q = 0, seat = [0, 0, 0], matrix = [[-1, 2, 0], [-2, -1, 0], [0.5, 0, -1]] }
blocks.wave = { type = "sine", frequency = 0.9 }
blocks.noise = { type = "random", sd = 0.7, when = "wave > -0.5" }
blocks.drift = { type = "formula", expr = ["wave", "u - wave", "seat[0] * wave / 3"] }
"#;

/// Each channel, with what a diagram that uses it publishes in any case, so that there is something to hear.
const CHANNELS: [(&str, &str); 2] = [("number", "noise"), ("vector", "drift")];

pub const TEMPLATES_FILE: &str = "runtime/src/simulation/differential/templates.txt";

pub static TEMPLATES: LazyLock<Vec<Template>> = LazyLock::new(|| {
    let text = include_str!("templates.txt").replace("\n    ", " ");
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(Template::read).collect()
});

pub struct Template {
    /// Each with the letter of its shape.
    outputs: Vec<(char, String)>,
    pub fields: String,
}

impl Template {
    fn read(line: &str) -> Self {
        let (outputs, fields) = line.split_once("<- ").expect(line);
        let output = |word: &str| {
            let (shape, name) = word.split_once(':').expect(line);
            (shape.parse().expect(line), name.to_owned())
        };
        Self { outputs: outputs.split_whitespace().map(output).collect(), fields: fields.to_owned() }
    }
}

/// What a diagram may be made of.
#[derive(Clone, Copy)]
pub struct Scope {
    pub is_subsystem: bool,
    pub has_channels: bool,
}

impl Scope {
    /// Subsystems and channels meet more of the engine than other blocks do, so they are drawn more often.
    fn weight(self, template: &Template) -> usize {
        if template.fields.starts_with("use =") {
            if self.is_subsystem { 0 } else { 2 }
        } else if template.fields.contains("channel =") {
            if self.has_channels { 4 } else { 0 }
        } else {
            1
        }
    }

    /// The index of each template, as many times as its weight.
    fn templates(self) -> Vec<usize> {
        let mut indices = Vec::new();
        for (index, template) in TEMPLATES.iter().enumerate() {
            indices.extend(std::iter::repeat_n(index, self.weight(template)));
        }
        indices
    }
}

#[derive(Clone, Debug)]
pub struct Diagram {
    pub text: String,
    /// The index of each block's template.
    pub templates: Vec<usize>,
}

pub fn diagram(scope: Scope, most_blocks: usize) -> impl Strategy<Value = Diagram> {
    let template = prop::sample::select(scope.templates());
    let picks = prop::array::uniform16((0..1000usize).no_shrink());
    let block = (template, any::<bool>(), picks).prop_map(|(template, is_wide, picks)| {
        let is_wide = is_wide && TEMPLATES[template].fields.contains("$e");
        Block { template, own_shape: if is_wide { 'v' } else { 'x' }, picks }
    });
    prop::collection::vec(block, 1..=most_blocks).prop_map(move |blocks| write(&blocks, scope))
}

#[derive(Clone, Debug)]
struct Block {
    template: usize,
    /// What the shape `e` stands for.
    own_shape: char,
    /// The random numbers that fill in its template.
    picks: [usize; 16],
}

impl Block {
    fn shape(&self, letter: char) -> char {
        if letter == 'e' { self.own_shape } else { letter }
    }

    fn fields(&self, earlier: &Signals, all: &Signals) -> String {
        let mut picks = self.picks.iter().cycle();
        let mut pick = |count: usize| picks.next().unwrap() % count;
        let mut fields = TEMPLATES[self.template].fields.clone();
        while let Some(start) = fields.find("?(") {
            let end = closing_parenthesis(&fields, start + 1);
            let options: Vec<&str> = fields[start + 2..end].split('|').collect();
            let option = options[pick(options.len())].to_owned();
            fields.replace_range(start..=end, &option);
        }
        while let Some(start) = fields.find(['$', '@']) {
            let signals = if fields[start..].starts_with('$') { earlier } else { all };
            let names = signals.of_shape(self.shape(char::from(fields.as_bytes()[start + 1])));
            fields.replace_range(start..start + 2, &names[pick(names.len())]);
        }
        fields
    }
}

fn closing_parenthesis(text: &str, opening: usize) -> usize {
    let mut depth = 0;
    for (at, character) in text.char_indices().skip(opening) {
        match character {
            '(' => depth += 1,
            ')' if depth == 1 => return at,
            ')' => depth -= 1,
            _ => {}
        }
    }
    panic!("a parenthesis is not closed in {text}")
}

/// The names that a field can be wired to.
#[derive(Clone)]
struct Signals {
    params: Vec<String>,
    numbers: Vec<String>,
    vectors: Vec<String>,
    matrices: Vec<String>,
}

impl Signals {
    fn of_prelude(scope: Scope) -> Self {
        let names = |names: &str| names.split(' ').map(str::to_owned).collect();
        Self {
            // A subsystem's `p` may be wired to a signal, which a delay's time cannot be.
            params: names(if scope.is_subsystem { "q" } else { "p q" }),
            numbers: names("u p q wave noise drift[2]"),
            vectors: names("seat drift"),
            matrices: names("matrix"),
        }
    }

    fn of_shape(&self, shape: char) -> &[String] {
        match shape {
            'p' => &self.params,
            'x' => &self.numbers,
            'v' => &self.vectors,
            'm' => &self.matrices,
            _ => panic!("there is no shape `{shape}`"),
        }
    }

    fn add_outputs(&mut self, index: usize, block: &Block) {
        let element = index % 3;
        for (letter, output) in &TEMPLATES[block.template].outputs {
            let name = format!("b{index}.{output}");
            match block.shape(*letter) {
                'x' => self.numbers.push(name),
                'v' => {
                    self.numbers.push(format!("{name}[{element}]"));
                    self.vectors.push(name);
                }
                _ => {
                    self.numbers.push(format!("{name}[{element}][{element}]"));
                    self.matrices.push(name);
                }
            }
        }
    }
}

fn write(blocks: &[Block], scope: Scope) -> Diagram {
    let mut earlier = Signals::of_prelude(scope);
    let mut all = earlier.clone();
    for (index, block) in blocks.iter().enumerate() {
        all.add_outputs(index, block);
    }
    let mut text = PRELUDE.to_owned();
    for (index, block) in blocks.iter().enumerate() {
        text += &format!("blocks.b{index} = {{ {} }}\n", block.fields(&earlier, &all));
        earlier.add_outputs(index, block);
    }
    for (channel, message) in CHANNELS {
        let on_channel = format!(r#"channel = "{channel}""#);
        if text.contains(&on_channel) {
            let fields = format!(r#"type = "publish", {on_channel}, in = "{message}", place = "seat""#);
            text += &format!("blocks.say_{channel} = {{ {fields} }}\n");
        }
    }
    let [.., third_last, second_last, last] = &all.numbers[..] else { unreachable!() };
    let action = format!(r#"when = "{third_last} > 0.5", values.v = "{second_last} * {last}""#);
    text += &format!("blocks.act = {{ type = \"action\", name = \"act\", {action} }}\n");
    text += &format!("outputs.y = \"{last}\"\n");
    Diagram { text, templates: blocks.iter().map(|block| block.template).collect() }
}
