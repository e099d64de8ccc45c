//! Writes the C# binding's types and methods.

use crate::methods::{Api, Class, Method};
use crate::shapes::{Definition, Field, Shape, Type};

const KEYWORDS: [&str; 14] = [
    "base", "checked", "class", "default", "event", "fixed", "in", "lock", "object", "operator", "out", "params",
    "ref", "string",
];

pub fn all(api: &Api) -> String {
    let writer = Writer(api);
    let classes = [Class::Engine, Class::Session, Class::Context].map(|class| writer.class(class));
    let types = api.definitions.iter().flat_map(|definition| writer.definition(definition));
    let parts: Vec<String> = classes.into_iter().chain(types).collect();
    format!("namespace Skillforge\n{{\n{}}}\n", parts.join("\n"))
}

struct Writer<'a>(&'a Api);

impl Writer<'_> {
    fn class(&self, class: Class) -> String {
        let name = if class == Class::Engine { "SkillforgeEngine".to_owned() } else { format!("{class:?}") };
        let methods: Vec<String> = self.0.methods_of(class).map(|method| self.method(method)).collect();
        format!("    public sealed partial class {name}\n    {{\n{}    }}\n", methods.join("\n"))
    }

    fn method(&self, method: &Method) -> String {
        let mut declared = Vec::new();
        let mut passed = vec![format!("{:?}", method.name)];
        for param in &method.params {
            let name = parameter_name(&param.key);
            let default = if param.is_required { "" } else { " = null" };
            let kind = self.type_of(param).replacen("IReadOnlyList", "IEnumerable", 1);
            declared.push(format!("{kind} {name}{default}"));
            passed.push(format!("({:?}, {name})", param.key));
        }
        let call = format!("Call({})", passed.join(", "));
        let value = self.name(&method.result);
        let (result, body) = match method.result {
            _ if method.opens_session() => ("Session".to_owned(), format!("new Session(this, {call})")),
            Type::Null if method.has_events() => ("Reply".to_owned(), format!("new Reply({call})")),
            _ if method.has_events() => {
                let read = self.read(&method.result, "value");
                (format!("Reply<{value}>"), format!("new Reply<{value}>({call}, value => {read})"))
            }
            Type::Null => ("void".to_owned(), call),
            _ => (value, self.read(&method.result, &call)),
        };
        let doc = summary(&method.doc, 2);
        format!(
            "{doc}        public {result} {}({}) =>\n            {body};\n",
            pascal_case(method.name),
            declared.join(", ")
        )
    }

    fn definition(&self, Definition { name, doc, shape }: &Definition) -> Vec<String> {
        let head = |doc, name, base| format!("{}    public partial class {name} : {base}\n    {{\n", summary(doc, 1));
        let wrap = |name| format!("        public {name}(RawJson json) : base(json) {{ }}\n");
        match shape {
            Shape::Words(_) => Vec::new(),
            Shape::Record(fields) => {
                let empty = format!("        public {name}() {{ }}\n");
                vec![head(doc, name, "Record") + &empty + &wrap(name) + &self.properties(name, fields) + "    }\n"]
            }
            Shape::Tagged(variants) => {
                let mut base = head(doc, name, "Record") + &wrap(name);
                base += "        public string Type => Json[\"type\"].AsString();\n";
                base += "        /// <summary>The class for its type, or this one for a type that is newer than this file.</summary>\n";
                base += &format!(
                    "        public static {name} From(RawJson json) => json[\"type\"].AsString() switch\n        {{\n"
                );
                let mut classes = Vec::new();
                for variant in variants {
                    let (own, word) = (&variant.name, &variant.word);
                    base += &format!("            {word:?} => new {own}(json),\n");
                    let empty = format!("        public {own}() : base(RawJson.Object((\"type\", {word:?}))) {{ }}\n");
                    let properties = self.properties(own, &variant.fields);
                    classes.push(head(&variant.doc, own, name) + &empty + &wrap(own) + &properties + "    }\n");
                }
                classes.insert(0, base + &format!("            _ => new {name}(json),\n        }};\n    }}\n"));
                classes
            }
        }
    }

    fn properties(&self, owner: &str, fields: &[Field]) -> String {
        let property = |field: &Field| {
            let slot = format!("Json[{:?}]", field.key);
            let name = pascal_case(&field.key);
            // A member cannot have the name of its class, nor hide one that it inherits.
            let name = if [owner, "Json", "From"].contains(&name.as_str()) { name + "Value" } else { name };
            let read = self.read(&presence(field), &slot);
            let read = if field.key == "seed" { read.replace("AsLong", "AsULong") } else { read };
            let accessors = format!("get => {read}; set => {slot} = RawJson.From(value);");
            format!("{}        public {} {name} {{ {accessors} }}\n", summary(&field.doc, 2), self.type_of(field))
        };
        fields.iter().map(property).collect()
    }

    /// Only a seed can be too large for a `long`.
    fn type_of(&self, field: &Field) -> String {
        let name = self.name(&presence(field));
        if field.key == "seed" { name.replace("long", "ulong") } else { name }
    }

    fn name(&self, kind: &Type) -> String {
        match kind {
            Type::Any | Type::Null => "RawJson".to_owned(),
            Type::Bool => "bool".to_owned(),
            Type::Integer => "int".to_owned(),
            Type::Long => "long".to_owned(),
            Type::Number => "double".to_owned(),
            Type::Text => "string".to_owned(),
            Type::List(item) => format!("IReadOnlyList<{}>", self.name(item)),
            Type::Map(value) => format!("IReadOnlyDictionary<string, {}>", self.name(value)),
            Type::Optional(kind) => format!("{}?", self.name(kind)),
            Type::Named(name) if matches!(self.0.definition(name).shape, Shape::Words(_)) => "string".to_owned(),
            Type::Named(name) => name.clone(),
        }
    }

    /// The code that turns the `RawJson` in `json` into this type.
    fn read(&self, kind: &Type, json: &str) -> String {
        // Nested lambdas need names of their own.
        let item = format!("{}_", json.rsplit(|c: char| c != '_').next().unwrap_or_default());
        let item = format!("item{item}");
        match kind {
            Type::Any | Type::Null => json.to_owned(),
            Type::Bool | Type::Integer | Type::Long | Type::Number | Type::Text => {
                format!("{json}.As{}()", pascal_case(&self.name(kind)))
            }
            Type::List(kind) => format!("{json}.AsList({item} => {})", self.read(kind, &item)),
            Type::Map(kind) => format!("{json}.AsDictionary({item} => {})", self.read(kind, &item)),
            Type::Optional(inner) => {
                let is_struct = matches!(**inner, Type::Bool | Type::Integer | Type::Long | Type::Number);
                let method = if is_struct { "AsNullable" } else { "AsOptional" };
                format!("{json}.{method}({item} => {})", self.read(inner, &item))
            }
            Type::Named(name) => match self.0.definition(name).shape {
                Shape::Words(_) => format!("{json}.AsString()"),
                Shape::Record(_) => format!("new {name}({json})"),
                Shape::Tagged(_) => format!("global::Skillforge.{name}.From({json})"),
            },
        }
    }
}

/// What may be missing reads as null.
fn presence(field: &Field) -> Type {
    match &field.kind {
        Type::Optional(_) => field.kind.clone(),
        kind if field.is_required => kind.clone(),
        kind => Type::Optional(Box::new(kind.clone())),
    }
}

fn summary(doc: &str, depth: usize) -> String {
    let doc = doc.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    if doc.is_empty() { doc } else { format!("{}/// <summary>{doc}</summary>\n", "    ".repeat(depth)) }
}

fn pascal_case(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn parameter_name(key: &str) -> String {
    let name = key[..1].to_owned() + &pascal_case(key)[1..];
    if KEYWORDS.contains(&name.as_str()) { format!("@{name}") } else { name }
}
