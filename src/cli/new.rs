//! `skillforge new`: scaffolds a mod, a skill, a buff or an ability that works at once, with a test; or a translation.

use std::path::{Path, PathBuf};

use serde_json::json;
use skillforge::{Diagnostic, Engine, ModInfo, Narrator, Result, display_path};

use super::Context;
use super::init::{Written, for_shell};
use super::output::{GOOD, PLAIN, paint, say, say_json};
use super::pack::{current_mod, find_mod, own_mod};

/// The mod that a first skill goes into when there is none yet.
const FIRST_MOD: &str = "my_mod";
const LONGEST_NAME: usize = 64;

#[derive(clap::Args)]
pub struct Args {
    /// What to make
    kind: Kind,
    /// Its id, or a name such as "Fire Ball" to make one from
    #[arg(value_parser = Name::parse)]
    name: Name,
    /// The mod to put it in, which is made if need be [default: your only mod, or a new `my_mod`]
    #[arg(long = "mod", value_name = "MOD")]
    owner: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    /// A folder with a manifest
    Mod,
    /// A passive skill with a Lua behaviour
    Skill,
    /// A timed buff that stacks
    Buff,
    /// An attack that rolls to hit
    #[value(alias = "action")]
    Ability,
    /// The narrator's sentences, to translate or reword. Its name is a language, such as `de`
    Narration,
}

macro_rules! template {
    ($path:literal, $file:literal) => {
        ($path, include_str!(concat!("../../templates/", $file)))
    };
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Kind::Mod => "mod",
            Kind::Skill => "skill",
            Kind::Buff => "buff",
            Kind::Ability => "ability",
            Kind::Narration => "narration",
        }
    }

    /// Each file's path in the mod, and its text.
    fn templates(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Kind::Mod => {
                &[template!("manifest.json", "manifest.json"), template!("tests/smoke.scenario", "mod.scenario")]
            }
            Kind::Skill => &[
                template!("skills/{{id}}.json", "skill.json"),
                template!("skills/{{id}}.lua", "skill.lua"),
                template!("tests/{{id}}_skill.scenario", "skill.scenario"),
            ],
            Kind::Buff => {
                &[template!("buffs/{{id}}.json", "buff.json"), template!("tests/{{id}}_buff.scenario", "buff.scenario")]
            }
            Kind::Ability => &[
                template!("abilities/{{id}}.json", "ability.json"),
                template!("tests/{{id}}_ability.scenario", "ability.scenario"),
            ],
            Kind::Narration => &[("locale/narration_{{id}}.properties", Narrator::ENGLISH)],
        }
    }

    fn files(self, name: &Name, folder: &Path) -> Vec<NewFile> {
        let fill = |text: &str| text.replace("{{id}}", &name.id).replace("{{name}}", &name.shown);
        self.templates()
            .iter()
            .map(|(path, text)| NewFile { path: folder.join(fill(path)), text: fill(text) })
            .collect()
    }
}

struct NewFile {
    path: PathBuf,
    text: String,
}

/// Neither part has a character that a path, JSON or a scenario would have to escape.
#[derive(Clone)]
struct Name {
    id: String,
    shown: String,
}

impl Name {
    fn parse(text: &str) -> std::result::Result<Name, String> {
        let text = text.trim();
        let is_plain = text.chars().all(|c| c.is_alphanumeric() || " _-'’".contains(c));
        if !is_plain || !text.starts_with(char::is_alphanumeric) || text.len() > LONGEST_NAME {
            return Err(format!("use up to {LONGEST_NAME} letters, digits, spaces, `_` and `-`, as in `fire_ball`"));
        }
        let id = text.replace(['\'', '’'], "");
        let id = if id.contains(' ') { id.to_lowercase().split_whitespace().collect::<Vec<_>>().join("_") } else { id };
        if is_windows_device(&id.to_lowercase()) {
            return Err("Windows cannot have a file of this name; choose another".to_owned());
        }
        let capitalised = |word: &str| {
            let mut letters = word.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
        };
        let words: Vec<String> = text.split(['_', '-']).filter(|word| !word.is_empty()).map(capitalised).collect();
        Ok(Name { id, shown: words.join(" ") })
    }
}

fn is_windows_device(name: &str) -> bool {
    let is_port = name.strip_suffix(|c: char| c.is_ascii_digit()).is_some_and(|rest| matches!(rest, "com" | "lpt"));
    is_port || matches!(name, "con" | "prn" | "aux" | "nul")
}

/// The mod that the new files go into.
struct Destination {
    id: String,
    folder: PathBuf,
    state: ModState,
}

enum ModState {
    /// It is still to be made, under this name.
    New(Name),
    Folder,
    /// Files that stand directly in a mods directory.
    Loose,
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let engine = cx.builder().load();
    let destination = destination(args, &engine, cx)?;
    if args.kind != Kind::Mod {
        refuse_taken_id(&engine, args.kind, &args.name.id)?;
    }
    let files = files_to_write(args, &destination);
    if let Some(file) = files.iter().find(|file| file.path.symlink_metadata().is_ok()) {
        return Err(nothing_written(format!("{} already exists", display_path(&file.path)), "choose another name"));
    }

    let mut written = Written::default();
    for file in &files {
        written.add(&file.path, &file.text)?;
    }
    let scaffolded = written.created.len();
    if let ModState::New(_) = destination.state {
        written.add_editor_files(Path::new("."))?;
    }
    if cx.globals.json {
        let kind = args.kind.name();
        say_json(&json!({ "kind": kind, "id": args.name.id, "mod": destination.id, "created": written.created }));
        return Ok(());
    }
    let (own, editor) = written.created.split_at(scaffolded);
    for path in own {
        say(format!("{} {}", paint(GOOD, "Created"), paint(PLAIN, path)));
    }
    if !editor.is_empty() {
        say(format!("{} .skillforge/, which gives editors completions and checks", paint(GOOD, "Created")));
    }
    say(format!("\nNext: {}", paint(PLAIN, next_command(args.kind, &destination, cx))));
    Ok(())
}

fn destination(args: &Args, engine: &Engine, cx: &Context) -> Result<Destination> {
    let name = if args.kind == Kind::Mod {
        if args.owner.is_some() {
            return Err(Diagnostic::error("a mod cannot go in a mod").with_hint("leave out `--mod`"));
        }
        args.name.clone()
    } else {
        let existing = match args.owner.as_deref().or(current_mod(cx)) {
            Some(owner) => find_mod(engine, owner),
            None => own_mod(engine, |info| Path::new(&info.path).is_dir(), "add `--mod` and one of them")?,
        };
        if let Some(info) = existing {
            let state = if info.loose { ModState::Loose } else { ModState::Folder };
            return Ok(Destination { id: info.id.to_string(), folder: folder_of(&info)?, state });
        }
        let bad_name = |hint| Diagnostic::error("`--mod` names no mod, and is no name for one").with_hint(hint);
        Name::parse(args.owner.as_deref().unwrap_or(FIRST_MOD)).map_err(bad_name)?
    };
    let folder = new_folder(engine, &name.id, cx)?;
    Ok(Destination { id: name.id.clone(), folder, state: ModState::New(name) })
}

fn files_to_write(args: &Args, destination: &Destination) -> Vec<NewFile> {
    let Destination { folder, state, .. } = destination;
    let mut files = Vec::new();
    if let ModState::New(name) = state {
        files.extend(Kind::Mod.files(name, folder));
    }
    if args.kind != Kind::Mod {
        files.extend(args.kind.files(&args.name, folder));
    }
    if matches!(state, ModState::Loose) && args.kind != Kind::Narration {
        // Beside loose files, a folder such as `skills` would be a mod of its own.
        for file in files.iter_mut().filter(|file| !file.path.starts_with(folder.join("tests"))) {
            file.path = folder.join(file.path.file_name().unwrap_or_default());
        }
    }
    files
}

fn next_command(kind: Kind, destination: &Destination, cx: &Context) -> String {
    let command = match kind {
        Kind::Mod => "new skill my_skill --mod",
        Kind::Narration => "check",
        _ => "test",
    };
    let flags: String = cx.globals.mods.iter().map(|dir| format!(" --mods {}", for_shell(dir))).collect();
    format!("skillforge {command} {}{flags}", current_mod(cx).unwrap_or(&destination.id))
}

fn nothing_written(problem: String, hint: &str) -> Diagnostic {
    Diagnostic::error(format!("{problem}, so nothing was written")).with_hint(hint)
}

fn folder_of(info: &ModInfo) -> Result<PathBuf> {
    let folder = PathBuf::from(&info.path);
    if !folder.is_dir() {
        let problem = format!("the mod `{}` is not a folder", info.id);
        return Err(nothing_written(problem, "give `--mod` the name of a mod of your own, or a new name"));
    }
    Ok(folder)
}

/// Where a new mod goes: in the last of the mods directories.
fn new_folder(engine: &Engine, id: &str, cx: &Context) -> Result<PathBuf> {
    if let Some(taken) = engine.mods().iter().find(|info| info.id.eq_ignore_ascii_case(id)) {
        let problem = format!("the mod `{}` already exists, in {}", taken.id, taken.path);
        return Err(nothing_written(problem, "choose another name"));
    }
    if id == "builtin" {
        return Err(nothing_written("the id `builtin` is the engine's own".to_owned(), "choose another name"));
    }
    let is_in_mods = cx.globals.mods.is_empty() && !super::context::LAYOUT.is_at_top();
    if is_in_mods || current_mod(cx).is_some() {
        let hint = "run this in the game's folder, the one that has `mods` in it";
        return Err(nothing_written("a new mod would not be found here".to_owned(), hint));
    }
    let directory = cx.globals.mods.last().unwrap_or(&super::context::LAYOUT.mods);
    if directory.is_file() || directory.join("manifest.json").exists() {
        let problem = format!("{} is a mod, not a directory of mods", display_path(directory));
        return Err(nothing_written(problem, "give `--mods` the folder that mods go in"));
    }
    if directory.join(id).exists() {
        return Err(nothing_written(
            format!("{} already exists", display_path(directory.join(id))),
            "choose another name",
        ));
    }
    Ok(directory.join(id))
}

/// A scaffold with the id of something else would silently replace it.
fn refuse_taken_id(engine: &Engine, kind: Kind, id: &str) -> Result<()> {
    let Ok(taken) = engine.show(kind.name(), id) else { return Ok(()) };
    let place = taken.history.first().map_or(String::new(), |first| format!(", in {}", first.file));
    let hint = format!("choose another name; to change that one, patch it in your mod's patches/{}.json", kind.name());
    Err(nothing_written(format!("the {} `{id}` already exists{place}", kind.name()), &hint))
}
