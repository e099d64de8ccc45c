//! Compiles every script once. All Lua states of one load share the result.

use mlua::chunk::Compiler;
use rustc_hash::FxHashMap;

use super::{bytecode, fault, loops};
use crate::diagnostic::Diagnostics;
use crate::loader::{Behaviors, Role, Script};
use crate::source::Span;
use crate::{Diagnostic, Limits, Result};

pub(super) const PRELUDE_CHUNK: &str = "=[engine]";

pub(crate) struct Program {
    pub behaviors: Behaviors,
    pub limits: Limits,
    /// `None` for a script that does not compile, and for a native behaviour.
    pub(super) compiled: Vec<Option<Compiled>>,
    pub(super) prelude: Compiled,
    chunks: FxHashMap<String, u32>,
}

pub(super) struct Compiled {
    pub bytecode: Vec<u8>,
    /// For each function, the line on which it assigns to a local that is not its own.
    pub outer_assignments: Vec<Option<usize>>,
}

/// What Lua's own messages call a script. It holds no path of this machine, since a script can read it.
pub(super) fn chunk_name(script: &Script) -> String {
    let name = format!("{}/{}", script.file.mod_id, script.file.inner).replace('\0', "");
    format!("={}", &name[name.ceil_char_boundary(name.len().saturating_sub(200))..])
}

impl Program {
    pub fn compile(behaviors: Behaviors, limits: &Limits, diagnostics: &mut Diagnostics) -> Program {
        // Luau calls some library functions directly, which would skip the wrappers that guard them.
        let compiler = Compiler::new().set_disabled_builtins([
            "setmetatable",
            "tostring",
            "table.insert",
            "table.unpack",
            "unpack",
            "string.byte",
            "pcall",
            "xpcall",
        ]);
        let scripts = behaviors.scripts.iter();
        let lua = |script: &&Script| !matches!(script.role, Role::Native(_));
        let compiled = scripts
            .clone()
            .map(|script| compile(&compiler, Some(script).filter(lua)?).map_err(|error| diagnostics.push(error)).ok())
            .collect();
        let chunks = scripts.zip(0..).map(|(script, index)| (chunk_name(script), index)).collect();
        let prelude =
            compiler.compile(include_str!("prelude.lua")).ok().and_then(analyse).expect("the prelude compiles");
        Program { compiled, prelude, chunks, behaviors, limits: limits.clone() }
    }

    pub fn script(&self, index: u32) -> &Script {
        &self.behaviors.scripts[index as usize]
    }

    pub(super) fn index_of(&self, chunk: &str) -> Option<u32> {
        self.chunks.get(chunk).copied()
    }

    /// Takes `chunk:line: ` off the front of a Lua message, as often as it is there. The last is the innermost.
    pub(super) fn split_place<'a>(&self, mut message: &'a str) -> (Option<Span>, &'a str) {
        let mut place = None;
        while let Some((location, rest)) = message.split_once(": ") {
            let Some((chunk, Ok(line))) =
                location.rsplit_once(':').map(|(chunk, line)| (format!("={chunk}"), line.parse()))
            else {
                break;
            };
            match self.index_of(&chunk) {
                Some(index) => place = Some(self.script(index).file.line_span(line)),
                None if chunk == PRELUDE_CHUNK => {}
                None => break,
            }
            message = rest;
        }
        (place, message)
    }
}

fn analyse(bytecode: Vec<u8>) -> Option<Compiled> {
    Some(Compiled { outer_assignments: bytecode::outer_assignments(&bytecode)?, bytecode })
}

fn compile(compiler: &Compiler, script: &Script) -> Result<Compiled> {
    let file = &script.file;
    // A first line for the shell is blanked, so that the others keep their numbers.
    let text = if file.text.starts_with("#!") { &file.text[file.line_range(1).end..] } else { &file.text };
    let ordered = loops::order_loops(text).map_err(|offset| {
        let at = file.text.len() - text.len() + offset;
        Diagnostic::error(format!("the name `{}` is the engine's", loops::EACH))
            .with_hint("choose another name")
            .at(&file.span(at..at + loops::EACH.len()))
    })?;
    let unsupported = || {
        let hint = "in `for ... in`, name an iterator function first rather than writing it in place";
        Diagnostic::error("the sandbox cannot check this script").with_hint(hint).at(&file.line_span(1))
    };
    match compiler.compile(ordered.as_bytes()) {
        Ok(bytecode) => analyse(bytecode).ok_or_else(unsupported),
        Err(_) => Err(compiler.compile(text).map_or_else(|error| syntax_error(script, &error), |_| unsupported())),
    }
}

fn syntax_error(script: &Script, error: &mlua::Error) -> Diagnostic {
    let text = if let mlua::Error::SyntaxError { message, .. } = error { message.clone() } else { error.to_string() };
    let (line, message) = text
        .trim_start_matches(':')
        .split_once(": ")
        .and_then(|(line, rest)| Some((line.parse().ok()?, rest)))
        .unwrap_or((1, &text));
    // An error at the end of the file is shown on the last line that has anything on it.
    let last = script.file.text.trim_end().matches('\n').count() + 1;
    let span = script.file.line_span(usize::min(line, last));
    let code = span.text().split("--").next().unwrap_or_default();
    let hint = match () {
        _ if fault::words(code).any(|word| word == "goto") || code.starts_with("::") => {
            "this Lua has no `goto`: use `continue`, `break` or a function"
        }
        _ if code.contains("<const>") || code.contains("<close>") => {
            "this Lua has no `<const>` or `<close>`: write a plain `local`"
        }
        _ if code.contains(['“', '”', '‘', '’']) => {
            "these are curly quotes: type \" instead, and switch off smart quotes in the editor"
        }
        _ if code.contains(['\u{A0}', '\u{200B}', '\u{202F}']) => {
            "this line has an invisible or non-breaking space: type its spaces again"
        }
        _ if code.contains("!=") => "write `~=` for \"not equal\"",
        _ if code.contains("&&") || code.contains("||") => "write `and` and `or`",
        _ if code.starts_with("//") || code.starts_with('#') => "a comment starts with `--`",
        _ if ["&", "|", "<<", ">>"].iter().any(|operator| code.contains(operator))
            || code.replace("~=", "").contains('~') =>
        {
            "this Lua has no bitwise operators: use `bit32.band`, `bor`, `bxor`, `bnot`, `lshift` and `rshift`"
        }
        _ if message.contains("Expected 'end'") => "every `function`, `if`, `for` and `while` needs its `end`",
        _ => "look at this line and the one before it",
    };
    Diagnostic::error(format!("Lua syntax error: {}", &message[..message.floor_char_boundary(300)]))
        .with_hint(hint)
        .at(&span)
}
