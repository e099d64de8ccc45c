//! JSON with comments as a tree that loses nothing, in which each comment belongs to the item that it describes.

use jsonc_parser::ast::Value as Ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::Value;

use super::trivia::{self, Gap};

/// A whole file. Its `Display` gives back the text that it was parsed from, but for what has been edited.
#[derive(Clone)]
pub(super) struct Tree {
    pub header: String,
    pub root: Node,
    pub footer: String,
}

#[derive(Clone)]
pub(super) enum Node {
    Scalar { text: String, value: Value },
    List(Items),
    Object(Items),
}

/// What stands between a pair of brackets.
#[derive(Clone, Default)]
pub(super) struct Items {
    /// The offset of the opening bracket in the parsed text. `None` for one that an edit made.
    pub offset: Option<usize>,
    /// The rest of the opening bracket's line, if no item is on it.
    pub opening: String,
    pub items: Vec<Item>,
    pub trailing_comma: bool,
    /// The spaces and comments before the closing bracket.
    pub closing: String,
}

/// An element of a list or a member of an object, with the spaces and comments around it.
#[derive(Clone)]
pub(super) struct Item {
    /// `None` for a new item, which is laid out like its neighbours.
    pub before: Option<String>,
    pub key: Option<Key>,
    pub node: Node,
    pub before_comma: String,
    /// The rest of its line, if it is the last item there.
    pub after: String,
}

#[derive(Clone)]
pub(super) struct Key {
    pub name: String,
    /// As it is written, with its quotes.
    pub text: String,
    /// The colon, and whatever is around it.
    pub colon: String,
}

impl Tree {
    /// `None` if the text is not plain JSON with comments.
    pub fn parse(text: &str) -> Option<Tree> {
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let root = parse_to_ast(text, &CollectOptions::default(), &options).ok()?.value?;
        Some(Tree {
            header: text[..root.start()].to_owned(),
            root: Node::parsed(text, &root),
            footer: text[root.end()..].to_owned(),
        })
    }
}

impl Node {
    fn parsed(text: &str, ast: &Ast<'_>) -> Node {
        let written = &text[ast.start()..ast.end()];
        let scalar = |value: Value| Node::Scalar { text: written.to_owned(), value };
        match ast {
            Ast::NullKeyword(_) => scalar(Value::Null),
            Ast::BooleanLit(truth) => scalar(truth.value.into()),
            Ast::StringLit(string) => scalar(string.value.as_ref().into()),
            Ast::NumberLit(_) => scalar(serde_json::from_str(written).unwrap_or_else(|_| written.into())),
            Ast::Array(list) => {
                let elements = list.elements.iter().map(|element| (element.start(), None, element));
                Node::List(Items::parsed(text, ast, elements))
            }
            Ast::Object(object) => {
                let members = object.properties.iter().map(|member| {
                    let key = Key {
                        name: member.name.as_str().trim().to_owned(),
                        text: text[member.name.start()..member.name.end()].to_owned(),
                        colon: text[member.name.end()..member.value.start()].to_owned(),
                    };
                    (member.name.start(), Some(key), &member.value)
                });
                Node::Object(Items::parsed(text, ast, members))
            }
        }
    }

    pub fn new(value: &Value) -> Node {
        let holding = |items| Items { items, ..Items::default() };
        match value {
            Value::Array(list) => Node::List(holding(list.iter().map(Item::element).collect())),
            Value::Object(map) => {
                Node::Object(holding(map.iter().map(|(key, value)| Item::member(key, value)).collect()))
            }
            scalar => Node::Scalar { text: scalar.to_string(), value: scalar.clone() },
        }
    }

    pub fn value(&self) -> Value {
        match self {
            Node::Scalar { value, .. } => value.clone(),
            Node::List(list) => list.items.iter().map(|item| item.node.value()).collect(),
            Node::Object(object) => object.items.iter().map(|item| (item.name(), item.node.value())).collect(),
        }
    }

    pub fn children(&self) -> Option<&Items> {
        match self {
            Node::Scalar { .. } => None,
            Node::List(children) | Node::Object(children) => Some(children),
        }
    }

    pub fn children_mut(&mut self) -> Option<&mut Items> {
        match self {
            Node::Scalar { .. } => None,
            Node::List(children) | Node::Object(children) => Some(children),
        }
    }

    /// The comments between its brackets, at any depth.
    pub fn comments(&self) -> Vec<&str> {
        let Some(children) = self.children() else { return Vec::new() };
        let of_items = children.items.iter().flat_map(Item::comments);
        trivia::comments(&children.opening).chain(of_items).chain(trivia::comments(&children.closing)).collect()
    }
}

impl Items {
    fn parsed<'a>(
        text: &str,
        whole: &Ast<'_>,
        entries: impl Iterator<Item = (usize, Option<Key>, &'a Ast<'a>)>,
    ) -> Items {
        let mut parsed = Items { offset: Some(whole.start()), ..Items::default() };
        let mut end = whole.start() + 1;
        for (start, key, value) in entries {
            let before = parsed.take_gap(Gap::between_items(&text[end..start]));
            parsed.items.push(Item { before: Some(before), ..Item::new(key, Node::parsed(text, value)) });
            end = value.end();
        }
        let gap = Gap::before_bracket(&text[end..whole.end() - 1], !parsed.items.is_empty());
        parsed.trailing_comma = gap.has_comma;
        parsed.closing = parsed.take_gap(gap);
        parsed
    }

    /// Gives the last item its share of a gap, and returns the share of what follows.
    fn take_gap(&mut self, gap: Gap<'_>) -> String {
        match self.items.last_mut() {
            Some(last) => {
                last.before_comma = gap.before_comma.to_owned();
                last.after = gap.rest_of_line.to_owned();
            }
            None => self.opening = gap.rest_of_line.to_owned(),
        }
        gap.following.to_owned()
    }

    /// Takes an item out with its own comments. A comment that it shares with its neighbours stays.
    pub fn remove(&mut self, index: usize) {
        let heads_a_group = self.heads_a_group(index);
        let removed = self.items.remove(index);
        let before = removed.before.unwrap_or_default();
        let starts_its_line = before.contains('\n');
        if let Some(previous) = self.items[..index].last_mut().filter(|_| !starts_its_line && !removed.after.is_empty())
        {
            previous.after = removed.after;
        }
        let Some(Item { before: Some(following), .. }) = self.items.get_mut(index) else {
            let detached = trivia::up_to_blank_line(&before);
            if !detached.trim().is_empty() {
                self.closing = trivia::joined(detached, &self.closing);
            }
            if self.items.is_empty() && self.closing.trim().is_empty() && !self.closing.contains('\n') {
                self.closing.clear();
            }
            return;
        };
        let shares_its_line = !following.contains('\n');
        let takes_its_place = index == 0 && !starts_its_line && following.trim().is_empty();
        if starts_its_line && (shares_its_line || heads_a_group) {
            *following = before + following.trim_start();
        } else if takes_its_place {
            *following = before[..before.len() - before.trim_start().len()].to_owned();
        } else {
            *following = trivia::joined(trivia::up_to_blank_line(&before), following);
        }
    }

    /// Takes an item out, and leaves all its comments on lines of their own.
    pub fn remove_but_for_comments(&mut self, index: usize) {
        let comments: Vec<String> = self.items[index].comments().into_iter().map(str::to_owned).collect();
        if comments.is_empty() {
            return self.remove(index);
        }
        let removed = self.items.remove(index);
        let line_start = trivia::line_start(removed.before.as_deref().unwrap_or_default()).unwrap_or("\n  ");
        let lines: String = comments.iter().map(|comment| format!("{line_start}{comment}")).collect();
        let following = match self.items.get_mut(index) {
            Some(next) => next.before.get_or_insert_with(|| line_start.to_owned()),
            None => &mut self.closing,
        };
        *following = trivia::joined(&lines, following);
    }

    /// Whether the comment above an item is a heading: blank lines part the items, and more follow directly.
    fn heads_a_group(&self, index: usize) -> bool {
        let mut gaps = self.items.iter().filter_map(|item| item.before.as_deref());
        let next = self.items.get(index + 1).and_then(|item| item.before.as_deref());
        let next_follows_directly = next.is_some_and(|gap| gap.trim().is_empty() && !trivia::has_blank_line(gap));
        next_follows_directly && gaps.any(trivia::has_blank_line)
    }
}

impl Item {
    fn new(key: Option<Key>, node: Node) -> Item {
        Item { before: None, key, node, before_comma: String::new(), after: String::new() }
    }

    pub fn element(value: &Value) -> Item {
        Item::holding(Node::new(value))
    }

    pub fn holding(node: Node) -> Item {
        Item::new(None, node)
    }

    pub fn member(name: &str, value: &Value) -> Item {
        let mut member = Item::element(value);
        member.rename(name);
        member
    }

    /// Its key, which is empty in a list.
    pub fn name(&self) -> &str {
        self.key.as_ref().map_or("", |key| &key.name)
    }

    pub fn rename(&mut self, name: &str) {
        let colon = self.key.take().map_or_else(|| ": ".to_owned(), |key| key.colon);
        self.key = Some(Key { name: name.to_owned(), text: Value::from(name).to_string(), colon });
    }

    /// Gives it another value outright. The comments from within the old one go before it.
    pub fn replace(&mut self, value: &Value) {
        let old = std::mem::replace(&mut self.node, Node::new(value));
        for comment in old.comments() {
            let before = self.before.get_or_insert_default();
            let line_start = trivia::line_start(before).unwrap_or("\n  ").to_owned();
            before.push_str(comment);
            before.push_str(&line_start);
        }
    }

    /// The comments above it, beside it and within it.
    pub fn comments(&self) -> Vec<&str> {
        let colon = self.key.as_ref().map_or("", |key| &key.colon);
        let leading = [self.before.as_deref().unwrap_or_default(), colon].into_iter().flat_map(trivia::comments);
        let trailing = [&self.before_comma, &self.after].into_iter().flat_map(|text| trivia::comments(text));
        leading.chain(self.node.comments()).chain(trailing).collect()
    }
}
