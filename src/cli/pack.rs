//! `skillforge pack`: checks a mod and writes it as a zip. Also how commands find the mod that is meant.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use skillforge::{Diagnostic, Engine, EngineBuilder, ModInfo, Result, Severity, display_path};

use super::Context;
use super::context::LAYOUT;
use super::init::cannot_write;
use super::output::{BOLD, DIM, GOOD, count, number, paint, say, say_json};

#[derive(clap::Args)]
pub struct Args {
    /// The mod's id or folder [default: your only mod]
    #[arg(value_name = "MOD")]
    name: Option<String>,
    /// The zip to write, or a folder to write it in [default: <id>.zip in the game's folder]
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let (engine, info) = match args.name.as_deref().or(current_mod(cx)) {
        Some(name) => load_mod(cx.builder(), name, cx)?,
        None => {
            let engine = cx.builder().load();
            let none = Diagnostic::error("there is no mod of your own here")
                .with_hint("name the mod to pack, or make one with `skillforge new mod NAME`");
            let info = own_mod(&engine, |_| true, "name one of them")?.ok_or(none)?;
            (engine, info)
        }
    };
    let is_its = |found: &Diagnostic| found.mod_id() == Some(&info.id) || !info.enabled && found.is_error();
    let mut diagnostics: Vec<Diagnostic> = unfolded(engine.diagnostics()).filter(is_its).collect();
    let package = info.enabled.then(|| engine.pack(&info.id)).transpose()?;
    diagnostics.extend(package.iter().flat_map(|package| package.warnings.clone()));
    cx.report_all(&diagnostics);

    let Some(package) = package.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)) else {
        if cx.globals.json {
            say_json(&serde_json::json!({ "mod": info.id, "path": null, "diagnostics": diagnostics }));
        }
        return Err(
            Diagnostic::error(format!("`{}` is not packed, as it has errors", info.id)).with_hint("fix them first")
        );
    };
    let path = destination(&info, args.output.as_deref())?;
    replace(&path, &package.zip).map_err(|error| cannot_write(&path, &error))?;
    let sha256: String = Sha256::digest(&package.zip).iter().map(|byte| format!("{byte:02x}")).collect();
    if cx.globals.json {
        say_json(&serde_json::json!({
            "mod": info.id, "path": display_path(&path), "diagnostics": diagnostics, "version": info.version,
            "files": package.files, "bytes": package.zip.len(), "sha256": sha256,
        }));
        return Ok(());
    }
    let mut facts = vec![count(package.files.len(), "file"), format!("{} bytes", number(package.zip.len() as f64, 0))];
    let warnings = diagnostics.iter().filter(|found| found.severity() == Severity::Warning).count();
    facts.extend((warnings > 0).then(|| count(warnings, "warning")));
    say(format!("{} {} ({})", paint(GOOD, "Packed"), paint(BOLD, display_path(&path)), facts.join(", ")));
    say(paint(DIM, format!("sha256 {sha256}")));
    Ok(())
}

/// The zip is named after the mod, as one without an `id` in its manifest takes its id from that name.
fn destination(info: &ModInfo, output: Option<&Path>) -> Result<PathBuf> {
    let name = info.id.replace(|c: char| !c.is_alphanumeric() && !"_- .".contains(c), "_") + ".zip";
    let Some(path) = output else { return Ok(LAYOUT.game.join(name)) };
    if path.is_dir() || path.to_string_lossy().ends_with(['/', '\\']) {
        return Ok(path.join(name));
    }
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        return Err(Diagnostic::error(format!("{} would not load as a mod", display_path(path)))
            .with_hint("end `--output` with `.zip`, or with `/` for a folder"));
    }
    Ok(path.to_owned())
}

/// An earlier zip stays whole until the new one is.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut temporary = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    temporary.write_all(bytes)?;
    temporary.persist(path).map(drop).map_err(|error| error.error)
}

/// Each diagnostic, and each that was folded into it, as those may concern another mod or test.
pub fn unfolded(diagnostics: Vec<Diagnostic>) -> impl Iterator<Item = Diagnostic> {
    diagnostics.into_iter().flat_map(|first| [vec![first.clone()], first.repeats().to_vec()].concat())
}

/// The current folder, if a command is run inside a mod instead of in a game's folder.
pub fn current_mod(cx: &Context) -> Option<&'static str> {
    (cx.globals.mods.is_empty() && Path::new("manifest.json").is_file() && !LAYOUT.is_at_top()).then_some(".")
}

/// The loaded mod with this id, or at this path.
pub fn find_mod(engine: &Engine, name: &str) -> Option<ModInfo> {
    let mods = engine.mods();
    let wanted = Path::new(name).canonicalize().ok();
    let is_there = |info: &&ModInfo| {
        // The path of a zipped mod goes on to its folder in the zip.
        let path = Path::new(&info.path);
        let zip = path.parent().filter(|parent| parent.is_file());
        wanted.is_some() && zip.unwrap_or(path).canonicalize().ok() == wanted
    };
    mods.iter().find(|info| info.id == name).or_else(|| mods.iter().find(is_there)).cloned()
}

/// Loads the mods, with the named one among them even if its folder or zip lies elsewhere.
pub fn load_mod(builder: EngineBuilder, name: &str, cx: &mut Context) -> Result<(Engine, ModInfo)> {
    let mut engine = builder.clone().load();
    let path = Path::new(name);
    if find_mod(&engine, name).is_none() && (path.is_file() || path.join("manifest.json").is_file()) {
        engine = builder.mods_dir(path).load();
    }
    let Some(info) = find_mod(&engine, name) else {
        cx.report_all(engine.diagnostics().iter().filter(|found| found.is_error()));
        let hint = match listed(&engine.mods()) {
            _ if path.is_dir() => "move that folder into `mods`, or give it a manifest.json".to_owned(),
            none if none.is_empty() => "no mods were found".to_owned(),
            mods => format!("the mods are {mods}"),
        };
        return Err(Diagnostic::error(format!("there is no mod `{name}`")).with_hint(hint));
    };
    Ok((engine, info))
}

/// The one mod that is not part of the game itself, if there is any.
pub fn own_mod(engine: &Engine, suits: impl Fn(&ModInfo) -> bool, hint: &str) -> Result<Option<ModInfo>> {
    let mut own: Vec<ModInfo> = engine.mods().into_iter().filter(|info| !info.base && suits(info)).collect();
    if own.len() > 1 {
        return Err(Diagnostic::error(format!("there are several mods: {}", listed(&own))).with_hint(hint));
    }
    Ok(own.pop())
}

fn listed(mods: &[ModInfo]) -> String {
    mods.iter().map(|info| format!("`{}`", info.id)).collect::<Vec<_>>().join(", ")
}
