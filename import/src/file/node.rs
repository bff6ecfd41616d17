//! A section of a model's file.

use reflexa_source::limits::grouped;

use crate::limits;

#[derive(Debug, Default)]
pub struct Node {
    pub tag: String,
    pub entries: Vec<(String, String)>,
    pub children: Vec<Node>,
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.entries.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    /// Empty if it is left out.
    pub fn text(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    /// Those of an entry such as `[10, 20, 40, 50]`.
    pub fn numbers(&self, key: &str) -> Vec<f64> {
        let words = self.text(key).split(['[', ']', ',', ';', ' ']);
        words.filter_map(|word| word.parse().ok()).filter(|number: &f64| number.is_finite()).collect()
    }

    pub fn all<'a>(&'a self, tag: &str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &str) -> Option<&Self> {
        self.all(tag).next()
    }

    /// Itself and all within it, in the order of the file.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            waiting.extend(node.children.iter().rev());
            Some(node)
        })
    }

    pub fn find(&self, tag: &str) -> Option<&Self> {
        self.walk().find(|node| node.tag == tag)
    }
}

/// Builds trees from their sections' starts and ends, within the limits.
#[derive(Default)]
pub struct TreeBuilder {
    root: Node,
    open: Vec<Node>,
    count: usize,
}

impl TreeBuilder {
    pub fn current(&mut self) -> &mut Node {
        self.open.last_mut().unwrap_or(&mut self.root)
    }

    pub fn open(&mut self, tag: &str) -> Result<(), String> {
        check_nesting(self.open.len())?;
        self.open.push(Node { tag: tag.to_owned(), ..Node::default() });
        self.count()
    }

    pub fn add(&mut self, key: &str, value: String) -> Result<(), String> {
        self.current().entries.push((key.to_owned(), value));
        self.count()
    }

    fn count(&mut self) -> Result<(), String> {
        self.count += 1;
        if self.count > limits::ENTRIES {
            return Err(format!("it has over the limit of {} entries", grouped(limits::ENTRIES as u64)));
        }
        Ok(())
    }

    /// Ends a section. An object's class stands for its tag, since the formats differ in that.
    pub fn close(&mut self) -> Result<Node, String> {
        let mut node = self.open.pop().ok_or("a section ends that never began")?;
        if let Some(class) = node.get("ClassName") {
            node.tag = class.to_owned();
        }
        Ok(node)
    }

    /// Gives the tree so far, and is then ready for another.
    pub fn finish(&mut self) -> Result<Node, String> {
        match self.open.last() {
            Some(node) => Err(format!("it ends within a section `{}`, so it is cut short", node.tag)),
            None => Ok(std::mem::take(&mut self.root)),
        }
    }
}

pub fn check_nesting(depth: usize) -> Result<(), String> {
    if depth >= limits::NESTING {
        return Err(format!("its sections are nested past the limit of {} levels", limits::NESTING));
    }
    Ok(())
}
