//! Writes a tree back as text. What was there keeps its layout, and what is new takes its neighbours'.

use std::fmt;

use super::syntax::{Item, Items, Node, Tree};
use super::trivia;

/// New JSON goes on to another line rather than past this column.
const WIDTH: usize = 120;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// As many items on a line as fit.
    Packed,
    ItemPerLine,
}

struct Writer<'a> {
    text: String,
    /// One level of the file's indentation.
    step: &'a str,
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut writer = Writer { text: self.header.clone(), step: first_indent(&self.root).unwrap_or("  ") };
        writer.node(&self.root, Layout::Packed);
        write!(f, "{}{}", writer.text, self.footer)
    }
}

impl Writer<'_> {
    /// `suggested` is for a node that has no layout of its own yet.
    fn node(&mut self, node: &Node, suggested: Layout) {
        let (children, brackets, padding) = match node {
            Node::Scalar { text, .. } => return self.text.push_str(text),
            Node::List(children) => (children, ['[', ']'], ""),
            Node::Object(children) => (children, ['{', '}'], " "),
        };
        let is_all_new = !children.items.is_empty() && children.items.iter().all(|item| item.before.is_none());
        self.text.push(brackets[0]);
        if is_all_new {
            let spreads = children.closing.contains('\n') || suggested == Layout::ItemPerLine || !self.fits(node);
            self.new_items(children, if spreads { Layout::ItemPerLine } else { Layout::Packed }, padding);
        } else {
            self.items(children);
        }
        self.text.push(brackets[1]);
    }

    fn new_items(&mut self, children: &Items, layout: Layout, padding: &str) {
        let outer = format!("\n{}", self.indent());
        let inner = format!("{outer}{}", self.step);
        self.text.push_str(&children.opening);
        for index in 0..children.items.len() {
            self.text.push_str(match layout {
                Layout::ItemPerLine => &inner,
                Layout::Packed if index == 0 => padding,
                Layout::Packed => " ",
            });
            self.item(children, index);
        }
        self.text.push_str(match layout {
            _ if children.closing.contains('\n') || !children.closing.trim().is_empty() => &children.closing,
            Layout::ItemPerLine => &outer,
            Layout::Packed => padding,
        });
    }

    fn items(&mut self, children: &Items) {
        let bracket = self.text.len();
        let first_gap = children.items.iter().find_map(|item| item.before.as_deref()).unwrap_or_default();
        let mut line_start = children.items.iter().find_map(line_start_of);
        let mut starts_its_line = first_gap.contains('\n');
        let mut previous_end = children.opening.as_str();
        self.text.push_str(previous_end);
        for (index, item) in children.items.iter().enumerate() {
            line_start = line_start_of(item).or(line_start);
            let must_break = trivia::ends_in_line_comment(previous_end);
            match &item.before {
                Some(before) if before.starts_with('\n') || !must_break => {
                    let follows_a_new_item = index > 0 && children.items[index - 1].before.is_none();
                    self.text.push_str(if before.is_empty() && follows_a_new_item { " " } else { before });
                    starts_its_line = before.contains('\n');
                }
                Some(before) => {
                    self.break_line(line_start, bracket);
                    self.text.push_str(before.trim_start());
                }
                None if starts_its_line || must_break || index > 0 && !self.fits_item(item) => {
                    self.break_line(line_start, bracket);
                }
                None if index == 0 && !first_gap.starts_with(' ') => {}
                None => self.text.push(' '),
            }
            self.item(children, index);
            previous_end = &item.after;
        }
        if trivia::ends_in_line_comment(previous_end) && !children.closing.starts_with('\n') {
            self.text.push_str(&format!("\n{}", indent_at(&self.text[..bracket])));
        }
        self.text.push_str(&children.closing);
    }

    /// Starts a line as the other items do, or else one step in from the line of the opening bracket.
    fn break_line(&mut self, line_start: Option<&str>, bracket: usize) {
        let stepped_in = || format!("\n{}{}", indent_at(&self.text[..bracket]), self.step);
        let line_start = line_start.map_or_else(stepped_in, str::to_owned);
        self.text.push_str(&line_start);
    }

    fn item(&mut self, siblings: &Items, index: usize) {
        let item = &siblings.items[index];
        if let Some(key) = &item.key {
            self.text.push_str(&key.text);
            self.text.push_str(&key.colon);
        }
        let is_new = item.node.children().is_some_and(|children| children.offset.is_none());
        self.node(&item.node, if is_new { neighbours_layout(siblings, index) } else { Layout::Packed });
        self.text.push_str(&item.before_comma);
        if index + 1 < siblings.items.len() || siblings.trailing_comma {
            self.text.push(',');
        }
        self.text.push_str(&item.after);
    }

    fn indent(&self) -> &str {
        indent_at(&self.text)
    }

    fn room(&self) -> usize {
        WIDTH.saturating_sub(self.text.chars().rev().take(WIDTH).take_while(|letter| *letter != '\n').count())
    }

    fn fits(&self, node: &Node) -> bool {
        packed_width(node) < self.room()
    }

    fn fits_item(&self, item: &Item) -> bool {
        item_width(item) < self.room()
    }
}

/// The indentation of the last line of a text.
fn indent_at(text: &str) -> &str {
    let line = text.rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn line_start_of(item: &Item) -> Option<&str> {
    trivia::line_start(item.before.as_deref()?)
}

fn first_indent(node: &Node) -> Option<&str> {
    node.children()?.items.iter().find_map(|item| match line_start_of(item) {
        Some(line_start) if line_start != "\n" => Some(&line_start[1..]),
        _ => first_indent(&item.node),
    })
}

/// That of the nearest sibling of the same sort, an earlier one first.
fn neighbours_layout(siblings: &Items, index: usize) -> Layout {
    let (earlier, later) = siblings.items.split_at(index);
    let sort = std::mem::discriminant(&later[0].node);
    let mut alike = earlier.iter().rev().chain(later).filter(|item| std::mem::discriminant(&item.node) == sort);
    let first_gap = alike.find_map(|item| item.node.children()?.items.first()?.before.as_deref());
    if first_gap.is_some_and(|gap| gap.contains('\n')) { Layout::ItemPerLine } else { Layout::Packed }
}

fn packed_width(node: &Node) -> usize {
    match node {
        Node::Scalar { text, .. } => text.chars().count(),
        Node::List(children) | Node::Object(children) => {
            "{}".len() + children.items.iter().map(item_width).sum::<usize>()
        }
    }
}

fn item_width(item: &Item) -> usize {
    let key = item.key.as_ref().map_or(0, |key| key.text.chars().count() + key.colon.len());
    key + packed_width(&item.node) + ", ".len()
}
