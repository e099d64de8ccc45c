//! mlua, unsafe code and printing each belong to one module.

use crate::source::{Offence, Source, assert_all_sources_pass, assert_samples, is_mark, is_word};

const PRINTING_MACROS: [&str; 5] = ["print", "println", "eprint", "eprintln", "dbg"];
const STREAMS: [&str; 2] = ["stdout", "stderr"];

#[test]
fn lua_unsafe_code_and_printing_stay_where_they_belong() {
    assert_all_sources_pass(check);
}

#[test]
fn each_is_caught_outside_its_module() {
    let caught = [
        ("engine/mod.rs", "use mlua::Lua;"),
        ("scripts.rs", "fn f(lua: &mlua_sys::lua_State) {}"),
        ("script/vm.rs", "fn f() { unsafe{ g() } }"),
        ("script/vm.rs", "unsafe impl Send for Vm {}"),
        ("script/rawer.rs", "unsafe extern \"C\" fn f() {}"),
        ("script/vm.rs", "macro_rules! m { () => { unsafe { g() } } }"),
        ("engine/mod.rs", "fn f() { eprint!(\"a\"); }"),
        ("engine/mod.rs", "fn f() { g(dbg![1]); }"),
        ("engine/mod.rs", "fn f() { writeln!(std::io::stderr(), \"a\"); }"),
        ("engine/mod.rs", "use std::io::{Write, stdout};"),
    ];
    let allowed = [
        ("script/vm.rs", "use mlua::Lua;"),
        ("script/raw.rs", "unsafe fn f() {}"),
        ("script/raw/stack.rs", "unsafe fn f() {}"),
        ("cli/output.rs", "fn f() { println!(); std::io::stdout(); }"),
        ("engine/mod.rs", "/// ```\n/// println!(\"unsafe mlua\");\nfn print(a: u8) -> bool { print != \"println!\" }"),
    ];
    assert_samples(check, &caught, &allowed);
}

fn check(source: &Source) -> Vec<Offence> {
    let tokens = source.flat_tokens();
    let mut offences = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_any = |words: &[&str]| words.iter().any(|word| is_word(token, word));
        let is_macro = matches!(&tokens[index + 1..], [bang, next, ..] if is_mark(bang, '!') && !is_mark(next, '='));
        let home = if is_any(&["mlua", "mlua_sys"]) {
            "script"
        } else if is_word(token, "unsafe") {
            "script/raw"
        } else if is_any(&STREAMS) || is_any(&PRINTING_MACROS) && is_macro {
            "cli"
        } else {
            continue;
        };
        if !source.is_in(home) {
            offences.push(Offence::new(token.span(), format!("`{token}` belongs in `{home}`")));
        }
    }
    offences
}
