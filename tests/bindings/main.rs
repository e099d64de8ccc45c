//! Generates the methods and types of the Python and C# bindings, and fails if the copies in `bindings/` are stale.
//!
//! The methods come from the RPC table, their descriptions from the manual, and the types from the Rust source.
//! `bindings/python/tests` holds those types against real replies.

mod csharp;
mod methods;
mod python;
mod shapes;
mod source;

use std::path::{Path, PathBuf};

use methods::Api;
use shapes::{Shape, Type};

/// The line of `Skillforge.cs` after which all is generated.
const CSHARP_MARK: &str = "// The rest is generated";
const COMMAND: &str = "SKILLFORGE_BLESS=1 cargo test --test bindings";

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &str) -> String {
    std::fs::read_to_string(in_project(path)).unwrap_or_default().replace("\r\n", "\n")
}

#[test]
fn the_bindings_are_current() {
    let api = Api::read();
    let csharp = read("bindings/csharp/Skillforge.cs");
    let (by_hand, _) = csharp.split_once(CSHARP_MARK).unwrap();
    let files = [
        ("bindings/python/src/skillforge/types.py", python::types(&api)),
        ("bindings/python/src/skillforge/_methods.py", python::methods(&api)),
        ("bindings/csharp/Skillforge.cs", format!("{by_hand}{CSHARP_MARK} by `{COMMAND}`.\n{}", csharp::all(&api))),
    ];
    for (path, text) in files {
        if std::env::var_os("SKILLFORGE_BLESS").is_some() {
            std::fs::write(in_project(path), &text).unwrap();
        }
        assert!(read(path) == text, "{path} differs from the RPC table; run `{COMMAND}`");
    }
}

#[test]
fn types_are_read_as_serde_writes_them() {
    let api = Api::read();
    let result = |name| &api.methods.iter().find(|method| method.name == name).unwrap().result;
    assert_eq!(result("entities"), &Type::List(Box::new(Type::Text)));
    assert_eq!(result("stats"), &Type::Map(Box::new(Type::Number)));
    assert_eq!(result("despawn"), &Type::Null);
    assert_eq!(result("fight"), &Type::Optional(Box::new(Type::Named("FightView".into()))));

    let Shape::Record(fields) = &api.definition("AreaView").shape else { panic!() };
    assert!(fields.iter().all(|field| field.key != "outline"), "a skipped field is left out");
    let Shape::Record(fields) = &api.definition("UnitView").shape else { panic!() };
    let keys: Vec<_> = fields.iter().map(|field| (field.key.as_str(), field.is_required)).take(3).collect();
    assert_eq!(
        keys,
        [("unit", true), ("unit_name", true), ("side", false)],
        "flattened, renamed, and left out if unset"
    );
    let Shape::Words(words) = &api.definition("Outcome").shape else { panic!() };
    assert_eq!(words, &["WIN", "DRAW", "LOSS"]);
    let Shape::Tagged(variants) = &api.definition("Event").shape else { panic!() };
    assert!(variants.iter().any(|variant| variant.word == "battle_ended" && variant.name == "BattleEndedEvent"));
}
