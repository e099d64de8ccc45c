//! The methods that the page has beyond those of `rpc`. They serve the page alone, and may change with it.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::edit::{self, Editor};
use super::lab::Lab;
use super::live::{Live, content_stamp};
use super::{behaviors, cards, recording, staging};
use crate::rpc::{Error, Server};
use crate::{Id, Session};

#[derive(Deserialize)]
struct Status {
    /// Waits until the revision is another than this.
    after: Option<String>,
}

#[derive(Deserialize)]
struct Cards {
    language: Id,
}

#[derive(Deserialize)]
struct Totals {
    language: Id,
    /// Every skill, if absent.
    skills: Option<Vec<Id>>,
}

pub(super) fn server(live: &Arc<Live>, read_only: bool) -> Server {
    let editor = Arc::new(Editor::new(live.clone(), read_only));
    let lab = Arc::new(Lab::new(live.engine.clone()));
    Server::new(live.engine.clone())
        .with_method("reload", on(live, |live, _: Value| Ok(live.reload())))
        .with_method("page.status", on(live, move |live, Status { after }| Ok(status(live, after, read_only))))
        .with_method("page.schema", on(live, |live, _: Value| Ok(live.engine.json_schema())))
        .with_method("page.behaviors", on(live, |live, _: Value| Ok(behaviors::list(&live.engine))))
        .with_method(
            "page.cards",
            on(live, |live, Cards { language }| Ok(cards::list(&live.engine.library(), &language))),
        )
        .with_method(
            "page.totals",
            on(live, |live, Totals { language, skills }| Ok(cards::totals(&live.engine.library(), skills, &language))),
        )
        .with_method("page.stage", on(live, |live, request| Ok(staging::stage(&live.engine, request)?)))
        .with_method("page.record", on(live, |live, run| Ok(recording::record(&live.engine, &run)?)))
        .with_method("page.number", on(&lab, Lab::number))
        .with_method("page.start_job", on(&lab, Lab::start))
        .with_method("page.poll_job", on(&lab, Lab::poll))
        .with_method("page.stop_job", on(&lab, Lab::stop))
        .with_method("page.set_value", on(&editor, Editor::set_value))
        .with_method("page.open", on(&editor, Editor::open))
        .with_method("page.merge", on(&editor, Editor::merge))
        .with_method("page.create", on(&editor, Editor::create))
        .with_method("page.save", on(&editor, Editor::save))
        .with_method("page.delete", on(&editor, Editor::delete))
        .with_method("page.deleted", on(&editor, Editor::deleted))
        .with_method("page.restore", on(&editor, Editor::restore))
}

/// Gives a method its own handle on what it works with.
fn on<S, P, R, F: Fn(&S, P) -> Result<R, Error>>(
    shared: &Arc<S>,
    method: F,
) -> impl Fn(P) -> Result<R, Error> + use<S, P, R, F> {
    let shared = shared.clone();
    move |params| method(&shared, params)
}

/// What every view needs, and needs again after each change.
fn status(live: &Live, after: Option<String>, read_only: bool) -> Value {
    let revision = live.revision_after(after.as_deref());
    let engine = &live.engine;
    let library = engine.library();
    let on_disk = live.on_disk();
    let save = live.save.as_ref().map(|path| match Session::load(path) {
        Ok(mut session) => {
            json!({ "file": crate::display_path(path), "skills": engine.open(&mut session).collection() })
        }
        Err(problem) => json!({ "file": crate::display_path(path), "skills": [], "problem": problem }),
    });
    let mut pictures: Vec<&str> = library.pictures.all().map(|picture| picture.name()).collect();
    pictures.sort_unstable();
    pictures.dedup();
    json!({
        "revision": revision,
        "content": content_stamp(&library),
        "rules": library.rules().meta.id(),
        "read_only": read_only,
        "language": library.registry.language,
        "languages": engine.languages(),
        "mods": on_disk.mods,
        "writable": edit::writable_mods(engine, &library),
        "diagnostics": on_disk.diagnostics,
        "blocking": on_disk.blocking,
        "pictures": pictures,
        "save": save,
    })
}
