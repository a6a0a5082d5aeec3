//! Golly's macrocell format: a quadtree, one node a line, children first. It is read as a tree, and
//! its cells are never listed.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::{Contents, Line, Lines, ParseError};
use crate::Pattern;
use crate::engine::hashlife::leaf::{self, LEAF_LEVEL, Leaf};
use crate::engine::hashlife::{EMPTY, MAX_LEVEL, Quadtree};
use crate::snapshot::Snapshot;

/// The file's leaves are 8 by 8 cells, a quarter of the engine's.
const FILE_LEAF_LEVEL: u8 = 3;
const MAX_NODES: usize = 1 << 23;

/// A line of the file: its level, and then its cells, a byte a row, if it is at most 8 by 8, or
/// else the id of its node.
type Entry = (u8, u64);

pub(super) fn read<'a>(lines: impl Lines<'a>, contents: &mut Contents) -> Result<(), ParseError> {
    let (mut tree, mut entries) = (Quadtree::new(), Vec::new());
    let mut lines = lines.filter(|line| !line.text.is_empty());
    let top = lines.next().unwrap_or(Line::START);
    // Whether each entry is not yet part of a later one, or of a timeline. Only the root may be.
    let mut is_unused = Vec::new();
    let (mut last, mut has_rule, mut missing_frames) = (top, false, 0_usize);
    for line in lines {
        last = line;
        if let Some(rule) = line.rule() {
            contents.read_rule(line, rule)?;
            has_rule = true;
        } else if let Some(name) = line.argument("#N") {
            contents.offer_name(name);
        } else if let Some(timeline) = line.argument("#FRAMES") {
            missing_frames = nth_number(line, timeline, 0)?;
        } else if let Some(frame) = line.argument("#FRAME") {
            // A timeline's frames are other generations of the pattern, each with its own root.
            if let Some(index) = nth_number(line, frame, 1)?.checked_sub(1) {
                let unknown = || line.error_at(frame, "a frame must be 0 or an earlier node");
                *is_unused.get_mut(index).ok_or_else(unknown)? = false;
            }
            missing_frames = missing_frames.saturating_sub(1);
        } else if !line.is_comment() {
            if entries.len() == MAX_NODES {
                return Err(line.error(0, "the tree has more than 2^23 nodes"));
            }
            let entry = match line.content().starts_with(['.', '*', '$']) {
                true => (FILE_LEAF_LEVEL, read_leaf(line)?),
                false => read_node(line, &entries, &mut is_unused, &mut tree)?,
            };
            entries.push(entry);
            is_unused.push(true);
        }
    }
    // A program that signs the first line also ends every line, and always writes the rule.
    let is_signed = top.after("[M2]").is_some_and(|rest| !rest.is_empty());
    let sign_of_cut = match entries.last() {
        _ if is_unused.iter().rev().skip(1).any(|&unused| unused) => {
            Some("the last node does not hold all the others")
        }
        _ if missing_frames > 0 => Some("the timeline lacks some of its frames"),
        None if !has_rule || contents.ends_within(last) => Some("there are no nodes"),
        Some(&(..=FILE_LEAF_LEVEL, _))
            if contents.ends_within(last) && (is_signed || last.text.ends_with(['.', '*'])) =>
        {
            Some("there is only part of a leaf")
        }
        _ => None,
    };
    if let Some(sign) = sign_of_cut {
        return Err(last.error(0, format!("{sign}, so the file is cut short")));
    }
    match entries.last() {
        None => {}
        Some(&(..=FILE_LEAF_LEVEL, bits)) => {
            let root = tree.leaf(join_file_leaves([bits, 0, 0, 0]));
            tree.set_root(root, LEAF_LEVEL);
        }
        Some(&(level, root)) => tree.set_root(root as u32, level),
    }
    let population = tree
        .count_population()
        .map_err(|error| last.error(0, error))?;
    contents.snapshot = Snapshot::from_tree(&tree, population);
    Ok(())
}

/// The whole number that is word `index` of `text`, a slice of `line`.
fn nth_number(line: Line, text: &str, index: usize) -> Result<usize, ParseError> {
    let word = text
        .split_whitespace()
        .nth(index)
        .unwrap_or(&text[text.len()..]);
    word.parse()
        .map_err(|_| line.error_at(word, "expected a whole number"))
}

fn read_leaf(line: Line) -> Result<u64, ParseError> {
    let (mut bits, mut x, mut y) = (0, 0, 0);
    for (offset, symbol) in line
        .text
        .char_indices()
        .skip_while(|symbol| symbol.1.is_whitespace())
    {
        match symbol {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '*' if x < 8 && y < 8 => (bits, x) = (bits | 1 << (8 * y + x), x + 1),
            '*' => return Err(line.error(offset, "this cell is outside its leaf of 8 by 8")),
            _ => {
                return Err(line.error(
                    offset,
                    format!("{symbol:?} is not part of a leaf; use ., * and $"),
                ));
            }
        }
    }
    Ok(bits)
}

fn read_node(
    line: Line,
    entries: &[Entry],
    is_unused: &mut [bool],
    tree: &mut Quadtree,
) -> Result<Entry, ParseError> {
    let words: Vec<&str> = line.text.split_whitespace().take(6).collect();
    let [level, children @ ..]: [&str; 5] = (words.try_into())
        .map_err(|_| line.error(0, "a node is five numbers: its level and its four children"))?;
    let Ok(level @ 1..MAX_LEVEL) = level.parse() else {
        return Err(line.error(
            0,
            format!("a node's level must be from 1 to {}", MAX_LEVEL - 1),
        ));
    };
    let mut found = [0; 4];
    for (child, word) in found.iter_mut().zip(children) {
        // Golly's multi-state engines write no leaves, but nodes whose children are cell states.
        if level == 1 {
            *child = match word.parse() {
                Ok(state @ 0..=1) => state,
                Ok(_) => return Err(line.error_at(word, "the pattern has more than two states")),
                Err(_) => return Err(line.error_at(word, "a cell's state must be 0 or 1")),
            };
            continue;
        }
        let number = word
            .parse::<usize>()
            .ok()
            .filter(|&number| number <= entries.len());
        let number =
            number.ok_or_else(|| line.error_at(word, "a child must be 0 or an earlier node"))?;
        let Some(index) = number.checked_sub(1) else {
            continue;
        };
        if entries[index].0 != level - 1 {
            return Err(line.error_at(word, "a child must be one level below its parent"));
        }
        (*child, is_unused[index]) = (entries[index].1, false);
    }
    let node = match level {
        ..=FILE_LEAF_LEVEL => {
            let ([nw, ne, sw, se], half) = (found, 1 << (level - 1));
            return Ok((level, nw | ne << half | (sw | se << half) << (8 * half)));
        }
        LEAF_LEVEL => tree.leaf(join_file_leaves(found)),
        _ => tree.node(found.map(|child| child as u32)),
    };
    Ok((level, node.into()))
}

fn join_file_leaves(quarters: [u64; 4]) -> Leaf {
    let mut leaf = Leaf::default();
    for (corner, bits) in (0..).zip(quarters) {
        for (y, row) in (0..).zip(bits.to_le_bytes()) {
            leaf::add_row(
                &mut leaf,
                corner / 2 * 8 + y,
                u64::from(row) << (corner % 2 * 8),
            );
        }
    }
    leaf
}

pub(crate) fn write(pattern: &Pattern) -> String {
    let tree = &*pattern.snapshot.tree();
    let mut writer = Writer {
        tree,
        text: format!("[M2] (parlor)\n#R {}\n", pattern.rule),
        numbers: FxHashMap::default(),
    };
    let (root, level) = tree.root();
    writer.number((level, root.into()));
    writer.text
}

struct Writer<'a> {
    tree: &'a Quadtree,
    text: String,
    numbers: FxHashMap<Entry, usize>,
}

impl Writer<'_> {
    /// The line of `entry`, which is written if it has none yet.
    fn number(&mut self, entry @ (level, value): Entry) -> usize {
        if value == EMPTY.into() || self.numbers.contains_key(&entry) {
            return self.numbers.get(&entry).copied().unwrap_or(0);
        }
        if level == FILE_LEAF_LEVEL {
            for row in &value.to_le_bytes()[..=value.ilog2() as usize / 8] {
                let cells =
                    (0..8 - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { '*' } else { '.' });
                self.text.extend(cells.chain(['$']));
            }
            self.text.push('\n');
        } else {
            let [a, b, c, d] = self
                .children(entry)
                .map(|child| self.number((level - 1, child)));
            let _ = writeln!(self.text, "{level} {a} {b} {c} {d}");
        }
        let number = self.numbers.len() + 1;
        self.numbers.insert(entry, number);
        number
    }

    fn children(&self, (level, node): Entry) -> [u64; 4] {
        if level > LEAF_LEVEL {
            return self.tree.children(node as u32).map(u64::from);
        }
        let leaf = self.tree.cells_of(node as u32);
        [0, 1, 2, 3].map(|corner| {
            let row =
                |y: usize| (leaf::row(leaf, corner / 2 * 8 + y as i64) >> (corner % 2 * 8)) as u8;
            u64::from_le_bytes(std::array::from_fn(row))
        })
    }
}
