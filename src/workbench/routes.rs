//! Who may ask, and what each address gives. No address names a file on disk.

use include_dir::{Dir, include_dir};

use super::http::{Request, Response};
use super::pictures;
use crate::source::extension;
use crate::{Engine, rpc};

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/workbench/page");

/// The page runs its own scripts alone, talks to this server alone, and cannot turn a string into markup.
const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

pub(super) struct Routes {
    pub engine: Engine,
    pub methods: rpc::Server,
}

impl Routes {
    pub fn answer(&self, request: &Request) -> Response {
        if let Some(reason) = why_foreign(request) {
            return Response::refusal("403 Forbidden", reason);
        }
        let found = match (request.method.as_str(), request.path.as_str()) {
            ("POST", "/rpc") => Some(self.call(request)),
            ("GET", "/") => page_file("index.html"),
            ("GET", path) => match path.strip_prefix(pictures::ROUTE) {
                Some(name) => pictures::find(&self.engine.library(), name),
                None => page_file(path.trim_start_matches('/')),
            },
            _ => Some(Response::refusal("405 Method Not Allowed", "use GET, or POST to /rpc")),
        };
        found.unwrap_or_else(|| Response::refusal("404 Not Found", "there is nothing at this address"))
    }

    fn call(&self, request: &Request) -> Response {
        // A form on another site cannot send this type.
        if !request.header("content-type").is_some_and(|kind| kind.to_lowercase().starts_with("application/json")) {
            return Response::refusal("415 Unsupported Media Type", "send Content-Type: application/json");
        }
        let reply = self.methods.handle_from(&request.caller, &request.body);
        Response::ok("application/json", reply.unwrap_or_default().into_bytes())
    }
}

/// Why a request is taken to come from another site. Any port is fine, so that the page works through a tunnel.
fn why_foreign(request: &Request) -> Option<&'static str> {
    let host = request.header("host").unwrap_or_default().to_lowercase();
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(&*host, |(name, _)| name);
    if !["127.0.0.1", "localhost", "[::1]"].contains(&name) {
        return Some("the workbench answers only to 127.0.0.1 and localhost");
    }
    let from_elsewhere = request.header("origin").is_some_and(|origin| origin != format!("http://{host}"));
    let embedded = request.path != "/" && matches!(request.header("sec-fetch-site"), Some("cross-site" | "same-site"));
    (from_elsewhere || embedded).then_some("the workbench answers only its own page")
}

fn page_file(path: &str) -> Option<Response> {
    let file = PAGE.get_file(path)?;
    let content_type = match extension(path).as_str() {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some(Response { policy: PAGE_POLICY, ..Response::ok(content_type, file.contents()) })
}
