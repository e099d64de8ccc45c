//! What Lua 5.1 to 5.4 have and the sandbox lacks, with what to write instead.
//!
//! An absent name stays nil, so that a library which asks `if setfenv then` takes its other branch.

use crate::Diagnostic;

const USE_REQUIRE: &str = "load a module under `lib/` with `require`";
const NO_COMPILING: &str = "scripts cannot compile code; `ctx:roll` evaluates formulas";
const OWN_ENVIRONMENT: &str = "each script has an environment of its own, which it cannot swap";
const OWN_GLOBALS: &str = "each script has globals of its own; share code through `require`";
const NO_COLLECTOR: &str = "the engine manages memory";

/// Each absent name as a script writes it. A mark before or after it is one that must stand there too.
const ABSENT: [(&str, &str); 27] = [
    ("os", "scripts have no clock or system access; `ctx.now_ms` is the game's time"),
    ("io", "scripts have no files; put data in the definition's `Value`, or in a module under `lib/`"),
    ("dofile", USE_REQUIRE),
    ("loadfile", USE_REQUIRE),
    ("package", USE_REQUIRE),
    ("module(", "a module under `lib/` builds a table and ends with `return` and that table"),
    ("load", NO_COMPILING),
    ("loadstring", NO_COMPILING),
    ("string.dump", NO_COMPILING),
    ("debug", "scripts have no debug library; `print` writes to the log"),
    ("warn(", "`print` writes to the log"),
    ("getfenv", OWN_ENVIRONMENT),
    ("setfenv", OWN_ENVIRONMENT),
    ("_ENV", OWN_ENVIRONMENT),
    ("_G", OWN_GLOBALS),
    ("collectgarbage", NO_COLLECTOR),
    ("gcinfo", NO_COLLECTOR),
    ("newproxy", "use a table"),
    ("buffer", "use a string or a table"),
    ("bit.", "use `bit32`, which has `band`, `bor`, `bxor`, `bnot`, `lshift` and `rshift`"),
    (".randomseed", "`math.random` draws from the battle's stream, which `--seed` fixes"),
    ("math.mod", "use `math.fmod`, or `%`"),
    ("string.gfind", "use `string.gmatch`"),
    (":gfind", "use `gmatch`"),
    ("table.foreach", "write `for key, value in pairs(t) do`"),
    ("table.foreachi", "write `for index, value in ipairs(t) do`"),
    ("table.setn", "a list's length follows from its items; set the last ones to nil to shorten it"),
];

/// The conversions of `string.format` that Luau lacks.
const ABSENT_CONVERSIONS: [(&[char], &str); 3] = [
    (&['a', 'A'], "use `%.17g`, which also keeps every digit"),
    (&['F'], "use `%f`"),
    (&['p'], "an address differs between runs; give the table a name of its own, and use `%s`"),
];

/// The error to show, if Luau's `message` about this `line` of a script comes from something that the sandbox lacks.
pub(in crate::script) fn explain_gap(message: &str, line: &str) -> Option<Diagnostic> {
    if let Some(rest) = message.strip_prefix("invalid option '%")
        && let Some((_, hint)) = ABSENT_CONVERSIONS.iter().find(|(letters, _)| rest.starts_with(*letters))
    {
        return Some(Diagnostic::error(message).with_hint(*hint));
    }
    if !message.contains("nil") && !message.contains("missing method") {
        return None;
    }
    let (written, hint) = ABSENT.iter().find(|(written, _)| mentions(line, written))?;
    let name = written.trim_matches(['.', ':', '(']);
    Some(Diagnostic::error(format!("`{name}` is not available to scripts ({message})")).with_hint(*hint))
}

/// Whether `written` stands in the line by itself: `load` does in `load(text)`, but not in `reload()` or `cart.load`.
fn mentions(line: &str, written: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    line.match_indices(written).any(|(start, _)| {
        let before = &line[..start];
        let after = &line[start + written.len()..];
        let is_field = before.ends_with(['.', ':']) && !before.ends_with("..");
        let continues_before = written.starts_with(is_in_name) && (is_field || before.ends_with(is_in_name));
        let continues_after = written.ends_with(is_in_name) && after.starts_with(is_in_name);
        !continues_before && !continues_after
    })
}
