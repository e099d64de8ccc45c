//! `skillforge new`: scaffolds a mod, a skill, a buff or an ability that works at once, with a test.

use std::path::{Path, PathBuf};

use skillforge::{Diagnostic, Engine, ModInfo, Result};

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
}

macro_rules! template {
    ($path:literal, $file:literal) => {
        ($path, include_str!(concat!("../../templates/", $file)))
    };
}

impl Kind {
    fn name(self) -> &'static str {
        ["mod", "skill", "buff", "ability"][self as usize]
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
        }
    }

    fn files(self, name: &Name, folder: &Path) -> Vec<(PathBuf, String)> {
        let fill = |text: &str| text.replace("{{id}}", &name.id).replace("{{name}}", &name.shown);
        self.templates().iter().map(|(path, text)| (folder.join(fill(path)), fill(text))).collect()
    }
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
        let lower = id.to_lowercase();
        let is_port = lower.len() == 4 && matches!(lower.trim_end_matches(|c: char| c.is_ascii_digit()), "com" | "lpt");
        if is_port || matches!(lower.as_str(), "con" | "prn" | "aux" | "nul") {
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

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let Args { kind, name, owner } = args;
    let engine = cx.builder().load();
    let existing = match (kind, owner.as_deref().or(current_mod(cx).filter(|_| *kind != Kind::Mod))) {
        (Kind::Mod, None) => None,
        (Kind::Mod, Some(_)) => {
            return Err(Diagnostic::error("a mod cannot go in a mod").with_hint("leave out `--mod`"));
        }
        (_, Some(owner)) => find_mod(&engine, owner),
        (_, None) => own_mod(&engine, |info| Path::new(&info.path).is_dir(), "add `--mod` and one of them")?,
    };
    let (mod_id, folder, mut files) = match &existing {
        Some(info) => (info.id.to_string(), folder_of(info)?, Vec::new()),
        None => {
            let given = || Name::parse(owner.as_deref().unwrap_or(FIRST_MOD));
            let bad_name = |hint| Diagnostic::error("`--mod` names no mod, and is no name for one").with_hint(hint);
            let name = if *kind == Kind::Mod { name.clone() } else { given().map_err(bad_name)? };
            let folder = new_folder(&engine, &name.id, cx)?;
            (name.id.clone(), folder.clone(), Kind::Mod.files(&name, &folder))
        }
    };
    if *kind != Kind::Mod {
        refuse_taken_id(&engine, *kind, &name.id)?;
        // Beside loose files, a folder such as `skills` would be a mod of its own.
        let is_loose = existing.as_ref().is_some_and(|info| info.loose);
        files.extend(kind.files(name, &folder).into_iter().map(|(path, text)| match path.file_name() {
            Some(file) if is_loose && !path.starts_with(folder.join("tests")) => (folder.join(file), text),
            _ => (path, text),
        }));
    }
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(nothing_written(format!("{} already exists", path.display()), "choose another name"));
    }

    let mut written = Written::default();
    files.iter().try_for_each(|(path, text)| written.add(path, text))?;
    let scaffolded = written.created.len();
    if existing.is_none() {
        written.add_editor_files(Path::new("."), false)?;
    }
    if cx.globals.json {
        say_json(&serde_json::json!({ "kind": kind.name(), "id": name.id, "mod": mod_id, "created": written.created }));
        return Ok(());
    }
    let (own, editor) = written.created.split_at(scaffolded);
    own.iter().for_each(|path| say(format!("{} {}", paint(GOOD, "Created"), paint(PLAIN, path))));
    if !editor.is_empty() {
        say(format!("{} .skillforge/, which gives editors completions and checks", paint(GOOD, "Created")));
    }
    let flags: String = cx.globals.mods.iter().map(|dir| format!(" --mods {}", for_shell(dir))).collect();
    let next = if *kind == Kind::Mod { "new skill my_skill --mod" } else { "test" };
    say(format!(
        "\nNext: {}",
        paint(PLAIN, format!("skillforge {next} {}{flags}", current_mod(cx).unwrap_or(&mod_id)))
    ));
    Ok(())
}

fn nothing_written(problem: String, hint: &str) -> Diagnostic {
    Diagnostic::error(format!("{problem}, so nothing was written")).with_hint(hint)
}

fn folder_of(info: &ModInfo) -> Result<PathBuf> {
    let problem = format!("the mod `{}` is not a folder", info.id);
    let refusal = nothing_written(problem, "give `--mod` the name of a mod of your own, or a new name");
    Some(PathBuf::from(&info.path)).filter(|path| path.is_dir()).ok_or(refusal)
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
    let is_in_mods = cx.globals.mods.is_empty() && std::env::current_dir().is_ok_and(|here| here.ends_with("mods"));
    if is_in_mods || current_mod(cx).is_some() {
        let hint = "run this in the game's folder, the one that has `mods` in it";
        return Err(nothing_written("a new mod would not be found here".to_owned(), hint));
    }
    let directory = cx.globals.mods.last().map_or(Path::new("mods"), PathBuf::as_path);
    if directory.is_file() || directory.join("manifest.json").exists() {
        let problem = format!("{} is a mod, not a directory of mods", directory.display());
        return Err(nothing_written(problem, "give `--mods` the folder that mods go in"));
    }
    if directory.join(id).exists() {
        return Err(nothing_written(format!("{} already exists", directory.join(id).display()), "choose another name"));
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
