//! One object or list within a document: a definition, a patch, or the list that holds them.

use serde_json::Value;

use super::document::Document;
use super::rewrite::position;
use super::syntax::{Item, Items, Node};
use crate::Id;
use crate::content::Kind;

#[derive(Clone)]
pub(super) struct Site {
    pub document: Document,
    /// The positions that lead from the document's root to a list or an object.
    address: Vec<usize>,
}

impl Site {
    pub fn root(document: Document) -> Site {
        Site { document, address: Vec::new() }
    }

    /// The object or list that opens at this offset of the text.
    pub fn at_offset(document: Document, offset: usize) -> Option<Site> {
        let mut address = Vec::new();
        let mut holder = document.tree.root.children()?;
        while holder.offset != Some(offset) {
            let containers = holder.items.iter().enumerate().filter_map(|(at, item)| Some((at, item.node.children()?)));
            let (index, inner) = containers.take_while(|(_, inner)| inner.offset <= Some(offset)).last()?;
            address.push(index);
            holder = inner;
        }
        Some(Site { document, address })
    }

    /// The `Items` of the first index that `fits`. A file is one index, or a list of them.
    pub fn index(document: Document, fits: impl Fn(&Items) -> bool) -> Option<Site> {
        let items_of = |node: &Node| {
            let index = node.children().filter(|index| fits(index) && position(index, "id").is_none())?;
            position(index, "items").filter(|&at| matches!(index.items[at].node, Node::List(_)))
        };
        let address = match &document.tree.root {
            Node::List(list) => {
                list.items.iter().enumerate().find_map(|(at, item)| Some(vec![at, items_of(&item.node)?]))
            }
            root => items_of(root).map(|items| vec![items]),
        };
        Some(Site { address: address?, document })
    }

    pub fn child(mut self, index: usize) -> Site {
        self.address.push(index);
        self
    }

    /// Adds an object to this list, and goes there.
    pub fn push(mut self, object: &Value) -> Site {
        let list = &mut self.items_mut().items;
        list.push(Item::element(object));
        let index = list.len() - 1;
        self.child(index)
    }

    pub fn items(&self) -> &Items {
        let node =
            self.address.iter().try_fold(&self.document.tree.root, |node, &at| Some(&node.children()?.items[at].node));
        node.and_then(Node::children).expect("a site is an object or a list")
    }

    pub fn items_mut(&mut self) -> &mut Items {
        self.node_mut().children_mut().expect("a site is an object or a list")
    }

    fn node_mut(&mut self) -> &mut Node {
        let root = &mut self.document.tree.root;
        let node = self.address.iter().try_fold(root, |node, &at| Some(&mut node.children_mut()?.items[at].node));
        node.expect("only objects and lists lead to a site")
    }

    /// The document, with another object in the place of this one.
    pub fn replaced_by(mut self, object: &Value) -> Document {
        *self.node_mut() = Node::new(object);
        self.document
    }

    /// The document without this object. One that stands alone gives way to an empty list.
    pub fn removed(mut self) -> Document {
        if let Some(index) = self.address.pop() {
            if let Node::List(list) = self.node_mut() {
                list.remove(index);
                return self.document;
            }
            self.address.push(index);
        }
        self.replaced_by(&Value::Array(Vec::new()))
    }

    /// The document, less this patch if it changes nothing and has no comment.
    pub fn without_idle_patch(mut self) -> Document {
        let is_idle = self.items().items.len() == 1;
        if let Some(index) = self.address.pop()
            && is_idle
            && self.items().items[index].comments().is_empty()
        {
            self.items_mut().remove(index);
        }
        self.document
    }

    /// Whether a definition is a whole file that could not load alone, so that some other file must name it.
    pub fn is_included(&self) -> bool {
        self.address.is_empty() && ["kind", "affects"].iter().all(|key| position(self.items(), key).is_none())
    }
}

/// The text of the member with this key, which is given folded.
pub(super) fn text_of(object: &Items, folded: &str) -> Option<String> {
    let value = object.items[position(object, folded)?].node.value();
    Some(value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned()))
}

/// The kind's own name.
pub(super) fn kind_of(object: &Items) -> Option<Id> {
    Some(Kind::own_name(&text_of(object, "kind")?))
}
