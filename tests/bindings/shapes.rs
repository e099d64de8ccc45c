//! Rust types as the JSON that serde makes of them. What cannot be told from the source is `Any`.

use std::collections::BTreeSet;

use syn::ext::IdentExt;
use syn::{Attribute, Fields, GenericArgument, Item, ItemEnum, PathArguments};

use crate::source::{self, Items, option, summary};

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Any,
    Null,
    Bool,
    Integer,
    Long,
    Number,
    Text,
    List(Box<Type>),
    Map(Box<Type>),
    Optional(Box<Type>),
    Named(String),
}

pub struct Definition {
    pub name: String,
    pub doc: String,
    pub shape: Shape,
}

pub enum Shape {
    Record(Vec<Field>),
    /// One of these texts.
    Words(Vec<String>),
    /// Records that the key `type` tells apart.
    Tagged(Vec<Variant>),
}

pub struct Variant {
    pub name: String,
    pub word: String,
    pub doc: String,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub key: String,
    pub doc: String,
    pub kind: Type,
    pub is_required: bool,
}

/// Defines each named type that it meets, after those that this one uses.
pub struct Reader<'a> {
    pub items: &'a Items,
    pub definitions: Vec<Definition>,
    pub met: BTreeSet<String>,
}

fn serde(attributes: &[Attribute], name: &str) -> Option<String> {
    option(attributes, "serde", name)
}

impl Reader<'_> {
    pub fn read_text(&mut self, rust: &str) -> Type {
        syn::parse_str(rust).map_or(Type::Any, |rust| self.read(&rust))
    }

    fn read(&mut self, rust: &syn::Type) -> Type {
        let path = match rust {
            syn::Type::Reference(reference) => return self.read(&reference.elem),
            syn::Type::Slice(slice) => return Type::List(Box::new(self.read(&slice.elem))),
            syn::Type::Array(array) => return Type::List(Box::new(self.read(&array.elem))),
            syn::Type::Tuple(tuple) if tuple.elems.is_empty() => return Type::Null,
            syn::Type::Tuple(_) => return Type::List(Box::new(Type::Any)),
            syn::Type::Path(path) => path.path.segments.last().unwrap(),
            _ => return Type::Any,
        };
        let arguments: Vec<&syn::Type> = match &path.arguments {
            PathArguments::AngleBracketed(list) => (list.args.iter())
                .filter_map(|argument| if let GenericArgument::Type(rust) = argument { Some(rust) } else { None })
                .collect(),
            _ => Vec::new(),
        };
        match (path.ident.to_string().as_str(), &arguments[..]) {
            ("bool", _) => Type::Bool,
            ("u8" | "u16" | "u32" | "i8" | "i16" | "i32" | "usize", _) => Type::Integer,
            ("u64" | "i64" | "NonZeroU64", _) => Type::Long,
            ("f32" | "f64", _) => Type::Number,
            ("SentEvent", _) => self.named("Event"),
            ("str" | "String" | "Id" | "PathBuf" | "Who", _) => Type::Text,
            ("Arc" | "Box" | "Cow", [inner]) => self.read(inner),
            ("Option", [inner]) => match self.read(inner) {
                Type::Any => Type::Any,
                inner => Type::Optional(Box::new(inner)),
            },
            ("Vec" | "BTreeSet", [item]) => Type::List(Box::new(self.read(item))),
            ("BTreeMap" | "IndexMap" | "Map", [_, value, ..]) => Type::Map(Box::new(self.read(value))),
            (name, _) => self.named(name),
        }
    }

    pub fn named(&mut self, name: &str) -> Type {
        let Some(item) = self.items.get(name) else { return Type::Any };
        let (_, attributes, _) = source::head(item).unwrap();
        let is_plain = match item {
            Item::Struct(item) => matches!(item.fields, Fields::Named(_)),
            Item::Enum(item) => serde(attributes, "tag").map_or(has_only_words(item), |tag| tag == "type"),
            _ => false,
        };
        if !is_plain || ["transparent", "untagged", "into", "from"].iter().any(|key| serde(attributes, key).is_some()) {
            return Type::Any;
        }
        if self.met.insert(name.to_owned()) {
            let shape = match item {
                Item::Struct(item) => Shape::Record(self.fields(&item.fields, attributes)),
                Item::Enum(item) => self.variants(item),
                _ => unreachable!(),
            };
            self.definitions.push(Definition { name: name.to_owned(), doc: summary(attributes), shape });
        }
        Type::Named(name.to_owned())
    }

    fn variants(&mut self, item: &ItemEnum) -> Shape {
        let word = |variant: &syn::Variant| {
            let spelt = variant.discriminant.as_ref().and_then(|(_, value)| source::text_of(value));
            let name = variant.ident.to_string();
            spelt.or(serde(&variant.attrs, "rename")).unwrap_or(match serde(&item.attrs, "rename_all").as_deref() {
                Some("snake_case") => snake_case(&name),
                Some("lowercase") => name.to_lowercase(),
                _ => name,
            })
        };
        if serde(&item.attrs, "tag").is_none() {
            return Shape::Words(item.variants.iter().map(word).collect());
        }
        let variants = item.variants.iter().map(|variant| Variant {
            name: format!("{}{}", variant.ident, item.ident),
            word: word(variant),
            doc: summary(&variant.attrs),
            fields: self.fields(&variant.fields, &variant.attrs),
        });
        Shape::Tagged(variants.collect())
    }

    fn fields(&mut self, declared: &Fields, of_owner: &[Attribute]) -> Vec<Field> {
        let mut fields: Vec<Field> = Vec::new();
        for field in declared {
            let has = |name| serde(&field.attrs, name).is_some();
            let Some(name) = field.ident.as_ref().filter(|_| !has("skip") && !has("skip_serializing")) else {
                continue;
            };
            if has("flatten") {
                fields.extend(self.flattened(&field.ty));
                continue;
            }
            let is_never_null =
                serde(&field.attrs, "skip_serializing_if").is_some_and(|test| test == "Option::is_none");
            let kind = match self.read(&field.ty) {
                _ if has("serialize_with") || has("with") => Type::Any,
                Type::Optional(inner) if is_never_null => *inner,
                kind => kind,
            };
            let key = serde(&field.attrs, "rename").unwrap_or(name.unraw().to_string());
            let is_required = !has("skip_serializing_if") && !has("default") && serde(of_owner, "default").is_none();
            fields.retain(|earlier| earlier.key != key);
            fields.push(Field { key, doc: summary(&field.attrs), kind, is_required });
        }
        fields
    }

    fn flattened(&mut self, rust: &syn::Type) -> Vec<Field> {
        let syn::Type::Path(path) = rust else { return Vec::new() };
        match self.items.get(&path.path.segments.last().unwrap().ident.to_string()) {
            Some(Item::Struct(item)) => self.fields(&item.fields, &item.attrs),
            _ => Vec::new(),
        }
    }
}

fn has_only_words(item: &ItemEnum) -> bool {
    item.variants.iter().all(|variant| variant.fields.is_empty())
}

fn snake_case(name: &str) -> String {
    let words =
        name.chars().map(|letter| if letter.is_uppercase() { format!("_{letter}") } else { letter.to_string() });
    words.collect::<String>().trim_start_matches('_').to_lowercase()
}
