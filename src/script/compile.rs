//! Compiles every script once. All Lua states of one load share the result.

use std::sync::Arc;

use mlua::chunk::Compiler;
use rustc_hash::FxHashMap;

use super::loops::{self, ReservedName};
use super::raw::{Bytecode, CLocale};
use super::{bytecode, fault};
use crate::diagnostic::Diagnostics;
use crate::id::ScriptId;
use crate::loader::{Behaviors, Role, Script};
use crate::source::Span;
use crate::{Diagnostic, Limits, Result};

pub(super) const PRELUDE_CHUNK: &str = "=[engine]";
/// Luau cuts off a chunk name that is much longer, and then its messages could not be traced to a script.
const LONGEST_CHUNK_NAME: usize = 200;
const LONGEST_SYNTAX_MESSAGE: usize = 300;
/// Luau's parser recurses up to its limit of 1,000 levels, which takes more than many a host's thread has.
const COMPILER_STACK_BYTES: usize = 16 << 20;
/// Luau would call these library functions directly, and skip the wrappers that guard them.
const GUARDED_BUILTINS: [&str; 9] = [
    "setmetatable",
    "tostring",
    "table.insert",
    "table.unpack",
    "unpack",
    "string.byte",
    "math.atan",
    "pcall",
    "xpcall",
];

pub(crate) struct Program {
    pub behaviors: Behaviors,
    pub limits: Limits,
    /// `None` for a script that does not compile, and for a native behaviour.
    pub(super) compiled: Vec<Option<Arc<Compiled>>>,
    pub(super) prelude: Compiled,
    /// By [`chunk_name`].
    chunks: FxHashMap<String, ScriptId>,
}

pub(super) struct Compiled {
    pub bytecode: Bytecode,
    /// By function.
    outer_assignments: Vec<Option<usize>>,
}

impl Compiled {
    /// `None` if the bytecode cannot be read.
    fn new(bytecode: Bytecode) -> Option<Compiled> {
        let outer_assignments = bytecode::outer_assignments(bytecode.bytes())?;
        Some(Compiled { bytecode, outer_assignments })
    }

    /// The line on which the function at this position in the bytecode assigns to a local that is not its own.
    pub fn outer_assignment(&self, function: usize) -> Option<usize> {
        self.outer_assignments.get(function).copied().flatten()
    }
}

/// What Lua's own messages call a script. It holds no path of this machine, since a script can read it.
pub(super) fn chunk_name(script: &Script) -> String {
    let name = format!("{}/{}", script.file.mod_id, script.file.inner).replace('\0', "");
    let start = name.ceil_char_boundary(name.len().saturating_sub(LONGEST_CHUNK_NAME));
    format!("={}", &name[start..])
}

impl Program {
    /// A script that `previous` has with the same text is not compiled again.
    pub fn compile(
        behaviors: Behaviors,
        limits: &Limits,
        previous: Option<&Program>,
        diagnostics: &mut Diagnostics,
    ) -> Program {
        if fuses_multiply_add() {
            diagnostics.push(
                Diagnostic::warning("this build's Lua rounds unlike other builds, so a seed may give other results")
                    .with_hint("build it with `LUAU_CXXFLAGS=\"-DNDEBUG -ffp-contract=off\"` in the environment"),
            );
        }
        let mut behaviors = Some(behaviors);
        let mut compile =
            || behaviors.take().map(|behaviors| Program::compile_here(behaviors, limits, previous, diagnostics));
        let on_own_thread = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(COMPILER_STACK_BYTES).spawn_scoped(scope, &mut compile);
            thread.ok()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        // Where the system refuses a thread, the calling thread does the work.
        on_own_thread.or_else(compile).expect("one of the two has had the scripts")
    }

    fn compile_here(
        behaviors: Behaviors,
        limits: &Limits,
        previous: Option<&Program>,
        diagnostics: &mut Diagnostics,
    ) -> Program {
        let _locale = CLocale::enter();
        let compiler = Compiler::new().set_disabled_builtins(GUARDED_BUILTINS);
        let mut compiled = Vec::new();
        let mut chunks = FxHashMap::default();
        for (index, script) in behaviors.scripts.iter().enumerate() {
            chunks.insert(chunk_name(script), ScriptId::at(index));
            if matches!(script.role, Role::Native(_)) {
                compiled.push(None);
                continue;
            }
            let known = previous.and_then(|previous| previous.compiled_before(script));
            match known.map_or_else(|| compile(&compiler, script).map(Arc::new), Ok) {
                Ok(script) => compiled.push(Some(script)),
                Err(error) => {
                    diagnostics.push(error);
                    compiled.push(None);
                }
            }
        }
        let prelude = Bytecode::compile(&compiler, include_str!("prelude.lua")).ok().and_then(Compiled::new);
        let prelude = prelude.expect("the prelude compiles");
        Program { compiled, prelude, chunks, behaviors, limits: limits.clone() }
    }

    fn compiled_before(&self, script: &Script) -> Option<Arc<Compiled>> {
        let id = self.id_of(&chunk_name(script)).filter(|id| self.script(*id).file.text == script.file.text)?;
        self.compiled[id.index()].clone()
    }

    pub fn ids(&self) -> impl Iterator<Item = ScriptId> + use<> {
        (0..self.compiled.len()).map(ScriptId::at)
    }

    pub fn script(&self, id: ScriptId) -> &Script {
        &self.behaviors.scripts[id.index()]
    }

    pub(super) fn id_of(&self, chunk: &str) -> Option<ScriptId> {
        self.chunks.get(chunk).copied()
    }

    /// Takes `chunk:line: ` off the front of a Lua message, as often as it is there. The last is the innermost.
    pub(super) fn split_place<'a>(&self, mut message: &'a str) -> (Option<Span>, &'a str) {
        let mut place = None;
        while let Some((location, rest)) = message.split_once(": ")
            && let Some((name, line)) = location.rsplit_once(':')
            && let Ok(line) = line.parse()
        {
            let chunk = format!("={name}");
            match self.id_of(&chunk) {
                Some(id) => place = Some(self.script(id).file.line_span(line)),
                None if chunk == PRELUDE_CHUNK => {}
                None => break,
            }
            message = rest;
        }
        (place, message)
    }
}

/// Luau works `a % b` out as `a - floor(a / b) * b`. A C++ compiler for ARM rounds that once instead of twice, unless
/// told not to, and no crate can tell it so on behalf of another. Luau's compiler, built alike, folds this constant.
fn fuses_multiply_add() -> bool {
    let compile = |source| Compiler::new().compile(source).ok();
    compile("return 1 % (1 / 10)") != compile("return 0")
}

fn compile(compiler: &Compiler, script: &Script) -> Result<Compiled> {
    let file = &script.file;
    // A first line for the shell is left out, but for its line break, so that the others keep their numbers.
    let start = if file.text.starts_with("#!") { file.line_range(1).end } else { 0 };
    let text = &file.text[start..];
    let ordered = loops::order_loops(text).map_err(|ReservedName(bytes)| {
        Diagnostic::error(format!("the name `{}` is the engine's", loops::EACH))
            .with_hint("choose another name")
            .at(&file.span(start + bytes.start..start + bytes.end))
    })?;
    let unsupported = || {
        let hint = "in `for ... in`, name an iterator function first rather than writing it in place";
        Diagnostic::error("the sandbox cannot check this script").with_hint(hint).at(&file.line_span(1))
    };
    if let Ok(bytecode) = Bytecode::compile(compiler, &ordered) {
        return Compiled::new(bytecode).ok_or_else(unsupported);
    }
    // The error to show is the one in what the author wrote.
    match compiler.compile(text) {
        Ok(_) => Err(unsupported()),
        Err(error) => Err(syntax_error(script, &error)),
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
    let last_line = script.file.text.trim_end().matches('\n').count() + 1;
    let span = script.file.line_span(usize::min(line, last_line));
    let code = span.text().split("--").next().unwrap_or_default();
    let shown = &message[..message.floor_char_boundary(LONGEST_SYNTAX_MESSAGE)];
    Diagnostic::error(format!("Lua syntax error: {shown}")).with_hint(syntax_hint(code, message)).at(&span)
}

/// The usual cause of a syntax error in this line of code.
fn syntax_hint(code: &str, message: &str) -> &'static str {
    let has_any = |marks: &[&str]| marks.iter().any(|mark| code.contains(mark));
    if fault::words(code).any(|word| word == "goto") || code.starts_with("::") {
        "this Lua has no `goto`: use `continue`, `break` or a function"
    } else if has_any(&["<const>", "<close>"]) {
        "this Lua has no `<const>` or `<close>`: write a plain `local`"
    } else if has_any(&["“", "”", "‘", "’"]) {
        "these are curly quotes: type \" instead, and switch off smart quotes in the editor"
    } else if has_any(&["\u{A0}", "\u{200B}", "\u{202F}"]) {
        "this line has an invisible or non-breaking space: type its spaces again"
    } else if has_any(&["!="]) {
        "write `~=` for \"not equal\""
    } else if has_any(&["&&", "||"]) {
        "write `and` and `or`"
    } else if code.starts_with("//") || code.starts_with('#') {
        "a comment starts with `--`"
    } else if has_any(&["&", "|", "<<", ">>"]) || code.replace("~=", "").contains('~') {
        "this Lua has no bitwise operators: use `bit32.band`, `bor`, `bxor`, `bnot`, `lshift` and `rshift`"
    } else if message.contains("Expected 'end'") {
        "every `function`, `if`, `for` and `while` needs its `end`"
    } else {
        "look at this line and the one before it"
    }
}
