//! Which file each `Image` means, and whether that file can be shown.

use std::io::{self, Read, Seek, SeekFrom};

use imagesize::{ImageSize, ImageType};
use rustc_hash::{FxHashMap, FxHashSet};

use super::conflicts::conflict;
use super::{Mod, Mods, Suggestions};
use crate::content::{Link, Meta, Registry, Target};
use crate::diagnostic::{Diagnostics, near_miss};
use crate::source::{composed, extension, fold_path};
use crate::{Diagnostic, Limits};

/// In pixels. Graphics cards take no longer textures.
const LONGEST_SIDE: usize = 16_384;
/// How far from a file's end its format's closing mark is looked for.
const TAIL_BYTES: u64 = 4096;

#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Picture {
    /// Its mod's place in the load order.
    pub owner: usize,
    pub path: String,
}

impl Picture {
    /// Its path less the extension, as an `Image` gives it.
    pub fn name(&self) -> &str {
        self.path.rsplit_once('.').map_or(&self.path, |(name, _)| name)
    }
}

#[derive(Default)]
pub(crate) struct Pictures {
    /// By folded name, in load order.
    by_name: FxHashMap<String, Vec<Picture>>,
}

impl Pictures {
    pub(super) fn add(&mut self, owner: &Mod, path: &str) {
        let picture = Picture { owner: owner.position, path: path.to_owned() };
        self.by_name.entry(fold_path(picture.name())).or_default().push(picture);
    }

    /// In no order.
    pub fn all(&self) -> impl Iterator<Item = &Picture> {
        self.by_name.values().flatten()
    }

    /// The pictures that go by a name, with or without an extension, in load order.
    pub fn named(&self, name: &str) -> &[Picture] {
        let name = fold_path(&name.replace('\\', "/"));
        let without_extension = || self.by_name.get(name.rsplit_once('.')?.0);
        self.by_name.get(&name).or_else(without_extension).map_or(&[], Vec::as_slice)
    }

    /// The one of that name in the last mod that has any.
    pub fn latest(&self, name: &str) -> Option<&Picture> {
        let candidates = self.named(name);
        let last = candidates.last()?;
        candidates.iter().find(|picture| picture.owner == last.owner && has_extension_of(picture, name)).or(Some(last))
    }

    /// The picture of a definition. A patch or a parent that gave the `Image` decides where it is looked for.
    pub fn of(&self, meta: &Meta, mods: &Mods) -> Option<&Picture> {
        let written_at = picture_links(meta).next().map_or(&meta.span, |link| &link.span);
        self.find(&meta.card.image.as_ref()?.0, mods.owner_of(written_at)?, mods)
    }

    /// A mod's own, else a dependency's, else the last to load; and then whichever overrides that on purpose.
    fn find(&self, name: &str, from: &Mod, mods: &Mods) -> Option<&Picture> {
        let candidates = self.named(name);
        let own = candidates.iter().find(|picture| picture.owner == from.position);
        let of_dependency = || candidates.iter().rfind(|picture| from.depends_on(&mods[picture.owner]));
        let home = &mods[own.or_else(of_dependency).or(candidates.last())?.owner];
        let winner = candidates.iter().rfind(|picture| overrides(&mods[picture.owner], home, from))?;
        let in_wanted_format = |picture: &&Picture| picture.owner == winner.owner && has_extension_of(picture, name);
        candidates.iter().find(in_wanted_format).or(Some(winner))
    }

    pub(super) fn check(&self, registry: &Registry, mods: &Mods, diagnostics: &mut Diagnostics) {
        let entries = registry.tables().flat_map(|(_, table)| table.entries());
        let mut suggestions = Suggestions::default();
        let mut used = FxHashSet::default();
        let mut resolved = Vec::new();
        for link in entries.flat_map(|entry| picture_links(entry.meta())) {
            let Some(from) = mods.owner_of(&link.span) else { continue };
            let Some(picture) = self.find(&link.id, from, mods) else {
                diagnostics.push(self.missing(&link.id, &mut suggestions).at(&link.span));
                continue;
            };
            diagnostics.extend(misspelt(link, picture));
            if used.insert(picture) {
                let owner = &mods[picture.owner];
                let warning = flaw(owner, &picture.path, &registry.limits);
                diagnostics.extend(warning.map(|warning| warning.at_path(owner.tree.shown(&picture.path), &owner.id)));
                resolved.push((link, from, picture));
            }
        }
        for (link, from, winner) in resolved {
            for loser in self.named(&link.id).iter().filter(|picture| *picture != winner) {
                let is_own_elsewhere =
                    used.contains(loser) && (loser.owner == winner.owner || winner.owner == from.position);
                if !is_own_elsewhere {
                    diagnostics.extend(passed_over(link, loser, winner, mods));
                }
            }
        }
    }

    fn missing(&self, name: &str, suggestions: &mut Suggestions) -> Diagnostic {
        let warning = Diagnostic::warning(format!("no mod has the picture `{name}`"));
        match near_miss(name, suggestions.among(self.by_name.keys().map(String::as_str))) {
            Some(meant) => warning.suggest(Some(meant)),
            None => warning
                .grouped("pictures")
                .with_hint(format!("add `{name}.png` to a mod; SVG, JPEG, WebP and GIF serve too")),
        }
    }
}

/// Whether the picture of `later` stands in for that of `home`, in a definition of `user`.
fn overrides(later: &Mod, home: &Mod, user: &Mod) -> bool {
    later.position >= home.position && (later.builds_on(home) || later.depends_on(user))
}

fn has_extension_of(picture: &Picture, name: &str) -> bool {
    extension(&picture.path) == extension(name)
}

fn picture_links(meta: &Meta) -> impl Iterator<Item = &Link> {
    meta.links.iter().filter(|link| link.target == Target::Picture)
}

fn misspelt(link: &Link, picture: &Picture) -> Option<Diagnostic> {
    let written = composed(&link.id).replace('\\', "/");
    (!written.starts_with(picture.name())).then(|| {
        Diagnostic::warning(format!("`{}` differs from the picture's name in letter case", link.id))
            .with_hint(format!("the file is `{}`", picture.path))
            .at(&link.span)
    })
}

/// What to say of a picture that has the name in a link, when another is shown for it.
fn passed_over(link: &Link, loser: &Picture, winner: &Picture, mods: &Mods) -> Option<Diagnostic> {
    let lost = &mods[loser.owner];
    let won = &mods[winner.owner];
    let problem = if lost.id == won.id {
        if has_extension_of(winner, &link.id) {
            return None;
        }
        let message = format!("this picture is not shown, as `{}` has the same name", winner.path);
        Diagnostic::warning(message).with_hint("delete one of the two, or give the `Image` its extension")
    } else if lost.position > won.position {
        let message = format!("this picture does not replace that of `{}`, which it does not depend on", won.id);
        let hint = format!("to replace it, add `{}` to `depends` in the manifest", won.id);
        Diagnostic::note(message).with_code("conflict").with_hint(hint)
    } else {
        let note =
            conflict(won, lost, &format!("have the picture `{}`", winner.name()), &lost.tree.shown(&loser.path))?;
        return Some(note.at_path(won.tree.shown(&winner.path), &won.id));
    };
    Some(problem.at_path(lost.tree.shown(&loser.path), &lost.id))
}

/// Why a picture cannot be shown, as far as its start and its end tell.
fn flaw(owner: &Mod, path: &str, limits: &Limits) -> Option<Diagnostic> {
    let cannot_show = |reason: &str| Diagnostic::warning(format!("this picture cannot be shown: {reason}"));
    let mut file = match owner.tree.open(path, limits.file_bytes) {
        Ok(file) => file,
        Err(reason) => return Some(cannot_show(&reason).with_hint("check its permissions, or make it smaller")),
    };
    let damaged = || cannot_show("it is damaged, cut short, or no picture").with_hint("export it again");
    let closing_mark: &[u8] = if extension(path) == "svg" {
        b"svg"
    } else {
        let Ok(format) = imagesize::reader_type(&mut file) else { return Some(damaged()) };
        let Ok(ImageSize { width, height }) = format.reader_size(&mut file) else { return Some(damaged()) };
        if width.max(height) > LONGEST_SIDE {
            let reason = format!("at {width} by {height} it is past the limit of {LONGEST_SIDE} pixels a side");
            return Some(cannot_show(&reason).with_hint("scale it down"));
        }
        match format {
            ImageType::Png => b"IEND",
            ImageType::Jpeg => b"\xFF\xD9",
            ImageType::Gif => b"\0;",
            _ => return None,
        }
    };
    let is_whole = tail(&mut file).is_ok_and(|tail| tail.windows(closing_mark.len()).any(|mark| mark == closing_mark));
    (!is_whole).then(damaged)
}

fn tail(file: &mut (impl Read + Seek)) -> io::Result<Vec<u8>> {
    let length = file.seek(SeekFrom::End(0))?;
    file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    Ok(tail)
}
