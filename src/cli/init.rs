//! `skillforge init`: makes a game folder. Also the writing of new files, which `new` shares.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use include_dir::{Dir, include_dir};
use skillforge::{Diagnostic, Engine, Result, display_path, shipped_files};

use super::Context;
use super::output::{BOLD, DIM, GOOD, PLAIN, WARN, count, paint, say, say_json, status};

const SCENARIO: &str = "scripts/start.scenario";
/// The editor files in this folder are ours; the others are settings that people add to.
const GENERATED: &str = ".skillforge";

#[derive(clap::Args)]
pub struct Args {
    /// The folder. Files that are already in it are left as they are
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Only set up editors, and write .skillforge/ anew, as after an upgrade
    #[arg(long)]
    editor: bool,
    /// Start from one of the example games, in place of the shipped mods
    #[arg(long, value_name = "GAME", value_parser = template_names(), conflicts_with = "editor")]
    template: Option<String>,
}

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples/games");

fn template_names() -> PossibleValuesParser {
    PossibleValuesParser::new(TEMPLATES.dirs().filter_map(|game| game.path().to_str()))
}

/// Each file of an example game, by its path from a mods directory.
fn template_files(name: &str) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    let mut folders: Vec<&Dir<'_>> = TEMPLATES.get_dir(name).into_iter().collect();
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(
            folder.files().map(|file| (file.path().to_string_lossy().replace('\\', "/"), file.contents().to_vec())),
        );
    }
    files.sort();
    files
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let mut written = Written::default();
    if !args.editor {
        let mods = args.dir.join("mods");
        let mut files = args.template.as_deref().map_or_else(shipped_files, template_files);
        // A mod that is already there may have had files removed on purpose.
        files.retain(|(path, _)| !path.split_once('/').is_some_and(|(id, _)| mods.join(id).exists()));
        for (path, content) in files {
            written.add(&mods.join(path), content)?;
        }
        if args.template.is_none() {
            written.add(&args.dir.join(SCENARIO), include_str!("../../templates/start.scenario"))?;
        }
    }
    if args.editor {
        remove_generated_files(&args.dir)?;
    }
    written.add_editor_files(&args.dir)?;

    if cx.globals.json {
        say_json(&written);
    } else if written.created.is_empty() {
        say("Nothing to add: everything is already there.");
    } else {
        let files = count(written.created.len(), "file");
        say(format!("{} {files} in {}", paint(GOOD, "Wrote"), paint(BOLD, display_path(&args.dir))));
        if !args.editor {
            say("\nNext:");
            if args.dir != Path::new(".") {
                say(paint(PLAIN, format!("  cd {}", for_shell(&args.dir))));
            }
            for (command, purpose) in next_steps(args) {
                say(format!("  {command:<40}{}", paint(DIM, format!("# {purpose}"))));
            }
        }
    }
    Ok(())
}

/// With the kinds and keys that the game's mods declare.
fn editor_files(game: &Path) -> Vec<(String, String)> {
    Engine::builder().shipped_mods().optional_mods_dir(game.join("mods")).load().editor_files()
}

fn next_steps(args: &Args) -> [(String, &'static str); 2] {
    match &args.template {
        Some(game) => {
            [("skillforge run --play".into(), "play it"), (format!("skillforge test {game}"), "run its tests")]
        }
        None => [
            (format!("skillforge run {SCENARIO}"), "play a first scene"),
            ("skillforge new skill my_skill".into(), "make a skill, with a test"),
        ],
    }
}

fn remove_generated_files(game: &Path) -> Result<()> {
    for (inner, _) in editor_files(game) {
        let path = game.join(&inner);
        if inner.starts_with(GENERATED) && path.exists() {
            std::fs::remove_file(&path).map_err(|error| cannot_write(&path, &error))?;
        }
    }
    Ok(())
}

/// A path as it must be typed in a command.
pub fn for_shell(path: &Path) -> String {
    let text = display_path(path);
    if text.contains(|c: char| !c.is_alphanumeric() && !"/\\._-:".contains(c)) { format!("\"{text}\"") } else { text }
}

/// The files that a command wrote, and those that it found in place and left alone.
#[derive(Default, serde::Serialize)]
pub struct Written {
    pub created: Vec<String>,
    kept: Vec<String>,
}

impl Written {
    /// Writes a file unless there is one.
    pub fn add(&mut self, path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
        let shown = display_path(path.strip_prefix(".").unwrap_or(path));
        match create(path, content.as_ref()).map_err(|error| cannot_write(path, &error))? {
            Creation::Created => self.created.push(shown),
            Creation::AlreadyThere => self.kept.push(shown),
        }
        Ok(())
    }

    pub fn add_editor_files(&mut self, game: &Path) -> Result<()> {
        for (inner, text) in editor_files(game) {
            let path = game.join(&inner);
            let points_to_ours = !inner.starts_with(GENERATED) && text.contains(GENERATED);
            let lacks_ours = |theirs: Vec<u8>| !String::from_utf8_lossy(&theirs).contains(GENERATED);
            if points_to_ours && std::fs::read(&path).is_ok_and(lacks_ours) {
                let copy = game.join(GENERATED).join(path.file_name().unwrap_or_default());
                self.add(&copy, &text)?;
                let advice = format!("For completions, add to it what {} has.", display_path(&copy));
                status(paint(WARN, format!("{} is left as it is. {advice}", display_path(&path))));
            }
            self.add(&path, text)?;
        }
        Ok(())
    }
}

enum Creation {
    Created,
    AlreadyThere,
}

/// A write that fails leaves no file.
fn create(path: &Path, content: &[u8]) -> io::Result<Creation> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let mut file = match std::fs::File::create_new(path) {
        Ok(file) => file,
        Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(Creation::AlreadyThere),
        Err(error) => return Err(error),
    };
    if let Err(error) = file.write_all(content) {
        _ = std::fs::remove_file(path);
        return Err(error);
    }
    Ok(Creation::Created)
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write {}: {error}", display_path(path)))
        .with_hint("check that each folder on the way is a folder that you may write to, and the free space")
}
