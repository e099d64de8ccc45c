//! Scenario scripts: their parser, their checks, their actions and the runner that plays them.

mod actions;
mod anchors;
mod arguments;
mod catalog;
mod check;
mod commands;
mod declared;
mod fight_actions;
mod functions;
mod lines;
mod parse;
mod resume;
mod runner;
mod standby;
mod steps;
mod text;
mod translations;
mod work;

use std::sync::{Arc, OnceLock};

pub(crate) use actions::{ACTIONS, Action};
pub(crate) use arguments::Arguments;
pub(crate) use catalog::Scenarios;
pub(crate) use check::{Vocabulary, check, mentions};
pub(crate) use commands::COMMANDS;
pub(crate) use declared::DeclaredActions;
pub(crate) use functions::{Takes, all_functions, is_function};
pub(crate) use lines::{Command, Line, header as parse_header, parse as parse_line};
pub(crate) use parse::{HEADER_KEYS, is_comment};
pub use runner::Progress;
pub(crate) use runner::Runner;
use rustc_hash::FxHashMap;

use crate::expr::Expr;
use crate::loader::Suggestions;
use crate::source::{SourceFile, Span};
use crate::{Diagnostic, Id, Result};

pub(crate) struct Scenario {
    /// What a save knows it by.
    pub id: Id,
    pub file: Arc<SourceFile>,
    pub header: Header,
    steps: Vec<Step>,
    labels: FxHashMap<Id, usize>,
    stops: OnceLock<Vec<anchors::Stop>>,
}

impl Scenario {
    /// The step that a jump leads to.
    fn label(&self, label: &Word, suggestions: &mut Suggestions) -> Result<usize> {
        self.labels.get(label.text.as_str()).copied().ok_or_else(|| {
            let known = suggestions.among(self.labels.keys().map(Id::as_str));
            let warning = Diagnostic::unknown("label", &label.text, known).into_warning();
            warning.or_hint(format!("add a line `:{}`", label.text)).at(&label.span)
        })
    }
}

#[derive(Default)]
pub(crate) struct Header {
    pub scene: Option<Id>,
    priority: i64,
    after: Option<Word>,
    condition: Option<Test>,
    is_one_run: bool,
    /// A scenario on another channel than `dialog` is the host's to play.
    channel: Option<Id>,
    pub seed: Option<u64>,
    rules: Option<Word>,
    /// The keys that only a host knows.
    other: Vec<(Id, String)>,
}

/// A token's text, without its quotes, and its place.
#[derive(Clone)]
pub(crate) struct Word {
    pub text: String,
    pub span: Span,
    quoted: bool,
}

/// A condition. `None` is one that did not parse, which never holds.
type Test = Option<Expr>;

struct Step {
    op: Op,
    span: Span,
    /// The last label before it.
    label: Id,
}

enum Op {
    Say(Text, Vec<(Word, Word)>),
    Title(Text),
    Notify(Text),
    Select(Text, Vec<Offer>, Vec<(Word, Word)>),
    Goto(Word),
    When {
        test: Test,
        then: Option<Word>,
        otherwise: Option<Word>,
    },
    Set(Variable, Word),
    /// With the text to fall back on, if the expression may be meant as just that.
    Compute(Variable, Expr, Option<String>),
    SwitchScene(Word, Vec<(Word, Word)>),
    Action {
        name: Word,
        values: Vec<Word>,
        arguments: Vec<(Word, Word)>,
    },
    Cue {
        command: Id,
        values: Vec<Word>,
        arguments: Vec<(Word, Word)>,
    },
    Expect(Test, String),
    End,
}

/// Where a value is stored.
enum Variable {
    /// Until its scenario ends.
    Local(Id),
    /// For the whole game.
    Flag(Id),
}

/// Inline text, and the locale key of its translations.
#[derive(Default)]
struct Text {
    inline: String,
    key: Option<Id>,
}

/// One option of a `select`.
struct Offer {
    text: Text,
    target: Option<Word>,
    test: Option<Test>,
}
