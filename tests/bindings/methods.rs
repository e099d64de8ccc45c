//! The RPC table, with JSON's types in place of Rust's.

use skillforge::rpc::{Scope, Signature, signatures};

use crate::shapes::{Definition, Field, Reader, Type};
use crate::source;

pub struct Api {
    pub methods: Vec<Method>,
    /// Each comes after those that it uses.
    pub definitions: Vec<Definition>,
}

pub struct Method {
    pub name: &'static str,
    pub scope: Scope,
    pub doc: String,
    /// Those that are required come first. `session` is left out of a method that plays one.
    pub params: Vec<Field>,
    pub result: Type,
}

/// The classes that a binding has methods on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Engine,
    Session,
    Context,
}

impl Api {
    pub fn read() -> Api {
        let items = source::items();
        let mut reader = Reader { items: &items, definitions: Vec::new(), met: Default::default() };
        reader.named("Event");
        let methods = signatures().into_iter().map(|signature| Method::read(&signature, &mut reader)).collect();
        Api { methods, definitions: reader.definitions }
    }

    pub fn definition(&self, name: &str) -> &Definition {
        self.definitions.iter().find(|definition| definition.name == name).unwrap()
    }

    pub fn methods_of(&self, class: Class) -> impl Iterator<Item = &Method> {
        self.methods.iter().filter(move |method| match method.scope {
            Scope::Server => class == Class::Engine,
            Scope::Game => class == Class::Session,
            Scope::AnyGame => class != Class::Context,
            Scope::Callback => class == Class::Context,
        })
    }
}

impl Method {
    fn read(signature: &Signature, reader: &mut Reader<'_>) -> Method {
        let &Signature { name, scope, params, result } = signature;
        let param = |(key, rust): &(&str, &str)| Field {
            key: (*key).to_owned(),
            doc: String::new(),
            kind: reader.read_text(rust),
            is_required: !rust.starts_with("Option"),
        };
        let mut params: Vec<Field> = params.iter().map(param).collect();
        params.sort_by_key(|param| !param.is_required);
        Method { name, scope, doc: description(name, scope), params, result: reader.read_text(result) }
    }

    /// Whether its result is `{value, events}`.
    pub fn has_events(&self) -> bool {
        matches!(self.scope, Scope::Game | Scope::AnyGame)
    }

    /// A binding then gives an object for that session.
    pub fn opens_session(&self) -> bool {
        self.scope == Scope::Server && self.result == Type::Named("SessionInfo".to_owned())
    }
}

/// What the manual's table says of a method, which may be nothing.
fn description(name: &str, scope: Scope) -> String {
    let page = crate::read(if scope == Scope::Callback { "docs/c.md" } else { "docs/rpc.md" });
    let row = page.lines().find_map(|line| line.strip_prefix(&format!("| `{name}("))?.split_once(" |"));
    source::without_links(row.map_or("", |(_, rest)| rest.trim_matches([' ', '|'])))
}
