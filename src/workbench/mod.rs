//! The workbench: a local web page with skill cards, an editor, a formula tester and a battle viewer.
//!
//! The page holds no rules. It calls the methods of [`rpc`](crate::rpc), and a few more that read and edit files.
//!
//! ```no_run
//! use skillforge::{Engine, workbench::Workbench};
//!
//! let server = Workbench::new(Engine::builder().mods_dir("mods").load()).listen(0)?;
//! println!("{}", server.url());
//! server.run();
//! # Ok::<(), skillforge::Diagnostic>(())
//! ```

mod behaviors;
mod cards;
mod edit;
mod http;
mod lab;
mod live;
mod methods;
mod pictures;
mod recording;
mod routes;
mod staging;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

pub use self::edit::save_value;
use self::live::Live;
use self::routes::Routes;
use crate::{Diagnostic, Engine, Result, Session};

/// Describes a workbench over an engine's mods.
#[derive(Debug)]
#[must_use]
pub struct Workbench {
    engine: Engine,
    read_only: bool,
    save: Option<PathBuf>,
}

/// A workbench that has its port. Requests wait until [`Listening::run`] is called.
pub struct Listening {
    listener: TcpListener,
    address: SocketAddr,
    live: Arc<Live>,
    routes: Routes,
}

impl Workbench {
    /// A workbench that may edit the engine's mods directories.
    pub fn new(engine: Engine) -> Workbench {
        Workbench { engine, read_only: false, save: None }
    }

    /// Refuses every edit.
    pub fn read_only(mut self, read_only: bool) -> Workbench {
        self.read_only = read_only;
        self
    }

    /// Shows the collection of this saved game, which is followed as it changes and never written.
    pub fn save(mut self, path: impl Into<PathBuf>) -> Workbench {
        self.save = Some(path.into());
        self
    }

    /// Takes a port on the loopback interface, or any free one for 0, and switches on the engine's watcher.
    ///
    /// # Errors
    /// If the port is taken (with the code `port`), the save cannot be read, or the files cannot be watched.
    pub fn listen(&self, port: u16) -> Result<Listening> {
        if let Some(path) = &self.save {
            Session::load(path)?;
        }
        let refused = |error: std::io::Error| {
            Diagnostic::error(format!("cannot listen on port {port}: {error}"))
                .with_code("port")
                .with_hint("choose another port, or 0 for any that is free")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;
        self.engine.set_watching(true)?;
        let live = Arc::new(Live::new(self.engine.clone(), self.save.clone()));
        let routes = Routes { engine: self.engine.clone(), methods: methods::server(&live, self.read_only) };
        Ok(Listening { listener, address, live, routes })
    }
}

impl Listening {
    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The address to open in a browser.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Serves until the process ends. It takes the engine's reloads, so the host need not poll for them.
    pub fn run(self) -> ! {
        let live = self.live;
        std::thread::spawn(move || live.follow());
        http::serve(&self.listener, move |request| self.routes.answer(request))
    }
}

impl std::fmt::Debug for Listening {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Listening").field("address", &self.address).finish_non_exhaustive()
    }
}
