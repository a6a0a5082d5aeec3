//! Style sheets, indexed so that an element is tried only against the rules that could match it.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};

use simplecss::{AttributeOperator, PseudoClass, Selector, SelectorToken, SelectorTokenizer};
use usvg::roxmltree::Node;

use super::property::{matters, unsupported};

/// Matching may take this many steps in all, which is about a second.
const MAX_STEPS: u64 = 30_000_000;

struct Declaration {
    /// In lower case.
    name: String,
    value: String,
    is_important: bool,
}

#[derive(Default)]
pub struct StyleSheet<'a> {
    blocks: Vec<Vec<Declaration>>,
    /// Selectors with their blocks, by an id, class or tag that an element needs to match them.
    rules: HashMap<&'a str, Vec<(Selector<'a>, usize)>>,
    steps: Cell<u64>,
}

pub fn without_comments(text: &str) -> String {
    let (mut rest, mut plain) = (text, String::new());
    while let Some((before, after)) = rest.split_once("/*") {
        plain += before;
        rest = after.split_once("*/").unwrap_or_default().1;
    }
    plain + rest
}

/// Splits `text` after each of `ends` that is outside quotes and brackets.
fn split<'a>(text: &'a str, ends: &[char]) -> Result<Vec<&'a str>, String> {
    let (mut depth, mut quote) = (0, None);
    let is_end = |letter| {
        match (quote, letter) {
            (Some(open), _) => quote = Some(open).filter(|_| letter != open),
            (_, '"' | '\'') => quote = Some(letter),
            (_, '(' | '[' | '{') => depth += 1,
            (_, ')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        depth == 0 && quote.is_none() && ends.contains(&letter)
    };
    let parts = text.split_inclusive(is_end).map(str::trim).collect();
    match (depth, quote) {
        (0, None) => Ok(parts),
        _ => Err(format!(
            "a bracket or quote is not closed in the style {:.40}",
            text.trim()
        )),
    }
}

fn declarations(block: &str) -> Result<Vec<Declaration>, String> {
    let parse = |text: &str| {
        let (name, value) = text.trim_end_matches(';').split_once(':')?;
        let (value, priority) = value.split_once('!').unwrap_or((value, ""));
        Some(Declaration {
            name: name.trim().to_lowercase(),
            value: value.trim().to_owned(),
            is_important: priority.trim().eq_ignore_ascii_case("important"),
        })
    };
    Ok(split(block, &[';'])?
        .into_iter()
        .filter_map(parse)
        .collect())
}

impl<'a> StyleSheet<'a> {
    /// `text` has no comments. A rule that cannot be matched is an error, unless it could not
    /// change the filled area.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let mut sheet = Self::default();
        for statement in split(text, &['}', ';'])? {
            let (head, block) = statement.split_once('{').unwrap_or((statement, ""));
            let block = block.strip_suffix('}').unwrap_or(block);
            let could_matter = || {
                block
                    .split(['{', '}', ';', ':'])
                    .any(|it| matters(it.trim()))
            };
            // A web font is only for text, and an animation is drawn before it starts.
            let is_import = head.starts_with("@import") && !head.contains("font");
            let is_nested = block.contains('{') && !head.contains("keyframes");
            if is_import || (is_nested && could_matter()) {
                return Err(unsupported(head));
            } else if head.starts_with('@') || is_nested {
                continue;
            }
            for text in split(head, &[','])? {
                let text = text.trim_end_matches(',').trim();
                match Selector::parse(text) {
                    Some(selector) => sheet.add(text, selector),
                    None if could_matter() => {
                        return Err(unsupported(&format!("the selector {text}")));
                    }
                    None => {}
                }
            }
            sheet.blocks.push(declarations(block)?);
        }
        Ok(sheet)
    }

    fn add(&mut self, text: &'a str, selector: Selector<'a>) {
        use SelectorToken::*;
        let key = (SelectorTokenizer::from(text).flatten()).fold("", |key, token| match token {
            TypeSelector(name) | ClassSelector(name) | IdSelector(name) => name,
            DescendantCombinator | ChildCombinator | AdjacentCombinator => "",
            _ => key,
        });
        (self.rules.entry(key).or_default()).push((selector, self.blocks.len()));
    }

    /// Each property's value, by the rules that match `node` and by its own `style`.
    pub fn cascade(&self, node: Node) -> Result<BTreeMap<String, String>, String> {
        let attribute = |name| node.attribute(name).unwrap_or_default();
        let keys = ["", node.tag_name().name(), attribute("id")].into_iter();
        let keys = keys.chain(attribute("class").split_whitespace());
        let (element, mut matched) = (Element(node, &self.steps), Vec::new());
        for (selector, block) in keys.filter_map(|key| self.rules.get(key)).flatten() {
            if selector.matches(&element) {
                matched.push((selector.specificity(), *block));
                element.charge(self.blocks[*block].len());
            }
            element
                .charge(1)
                .ok_or("the SVG has too many style rules for its number of shapes")?;
        }
        matched.sort_unstable();
        let own = declarations(&without_comments(attribute("style")))?;
        let mut all = Vec::from_iter(matched.iter().flat_map(|it| &self.blocks[it.1]).chain(&own));
        all.sort_by_key(|declaration| declaration.is_important);
        Ok(all
            .into_iter()
            .map(|it| (it.name.clone(), it.value.clone()))
            .collect())
    }
}

/// An element, and the count of steps taken.
struct Element<'a, 'input>(Node<'a, 'input>, &'a Cell<u64>);

impl Element<'_, '_> {
    fn charge(&self, steps: usize) -> Option<()> {
        self.1.set(self.1.get() + steps as u64);
        (self.1.get() < MAX_STEPS).then_some(())
    }
}

impl simplecss::Element for Element<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.charge(1)
            .and(Some(Self(self.0.parent_element()?, self.1)))
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.charge(1)
            .and(Some(Self(self.0.prev_sibling_element()?, self.1)))
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        (self.0.attribute(name)).is_some_and(|value| match operator {
            AttributeOperator::Contains(word) => value.split_whitespace().any(|it| it == word),
            _ => operator.matches(value),
        })
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
