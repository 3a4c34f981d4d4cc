//! Serving the site on loopback while its slow bundles are still being built.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

use anyhow::{Context, Result, anyhow, bail};
use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use tower_http::services::ServeDir;

use crate::bundle::Bundle;
use crate::site::Site;
use crate::workspace::Workspace;

/// Serves until interrupted. The page is up as soon as the first bundle, the pruner, is built.
pub fn serve(workspace: &Workspace, port: u16) -> Result<()> {
    // Before any building, so that a busy port is known at once.
    let listener = listen(port)?;
    let address = format!("http://{}/", listener.local_addr()?);

    let bundles = Bundle::all(workspace)?;
    let (pruner, slow) = bundles.split_first().context("wasm-pack.toml has no bundle")?;
    let site = Site::set_up(workspace)?;
    site.clear()?;
    site.add_bundle(pruner)?;
    site.add_page()?;

    let unready = Unready::default();
    for bundle in slow {
        unready.start(&bundle.out_dir);
    }
    // The page may ask for the model before it asks for a bundle, so it cannot wait for their turn.
    if let Err(error) = site.add_model() {
        eprintln!("error: {error:#}");
    }
    let server = thread::spawn({
        let (dist, unready) = (workspace.dist(), unready.clone());
        move || answer_requests(listener, dist, unready)
    });
    println!("Tapwright is at {address}");

    let add = |bundle: &Bundle| {
        let outcome = site.add_bundle(bundle);
        match &outcome {
            Ok(()) => eprintln!("The {} bundle is ready at {address}", bundle.name),
            Err(error) => eprintln!("error: {error:#}\nThe page at {address} goes on without {}.", bundle.name),
        }
        unready.finish(&bundle.out_dir, outcome);
    };
    // Side by side, since each build ends with a long stretch on a single core.
    thread::scope(|scope| {
        scope.spawn(|| slow.iter().filter(|bundle| !bundle.needs_model).for_each(add));
        slow.iter().filter(|bundle| bundle.needs_model).for_each(add);
    });
    eprintln!("Serving until Ctrl-C.");
    server.join().map_err(|_| anyhow!("the server crashed"))?
}

fn listen(port: u16) -> Result<TcpListener> {
    match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            bail!("port {port} is in use: stop the program that has it, or choose another with `--port N`")
        }
        bound => bound.with_context(|| format!("cannot listen on port {port}")),
    }
}

/// The folders of the site that cannot be served, and why.
#[derive(Clone, Default)]
struct Unready(Arc<Mutex<HashMap<String, Reason>>>);

#[derive(Clone)]
enum Reason {
    Building,
    Failed(String),
}

impl Unready {
    fn start(&self, folder: &str) {
        self.folders().insert(folder.to_owned(), Reason::Building);
    }

    fn finish(&self, folder: &str, outcome: Result<()>) {
        match outcome {
            Ok(()) => self.folders().remove(folder),
            Err(error) => self.folders().insert(folder.to_owned(), Reason::Failed(format!("{error:#}"))),
        };
    }

    fn reason(&self, url_path: &str) -> Option<Reason> {
        let (folder, _file) = url_path.trim_start_matches('/').rsplit_once('/')?;
        self.folders().get(folder).cloned()
    }

    fn folders(&self) -> MutexGuard<'_, HashMap<String, Reason>> {
        self.0.lock().expect("nothing panics while it holds the lock")
    }
}

fn answer_requests(listener: TcpListener, dist: PathBuf, unready: Unready) -> Result<()> {
    let files =
        Router::new().fallback_service(ServeDir::new(dist)).layer(middleware::from_fn_with_state(unready, hold_back));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, files).await })?;
    Ok(())
}

async fn hold_back(State(unready): State<Unready>, request: Request, files: Next) -> Response {
    let mut response = match unready.reason(request.uri().path()) {
        None => files.run(request).await,
        Some(Reason::Building) => {
            (StatusCode::SERVICE_UNAVAILABLE, [(header::RETRY_AFTER, "2")], "This bundle is still being built.")
                .into_response()
        }
        Some(Reason::Failed(error)) => {
            (StatusCode::INTERNAL_SERVER_ERROR, format!("This bundle could not be built: {error}")).into_response()
        }
    };
    // File names carry no version, so a cached script could meet a newer module.
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::{Read, Write};
    use std::net::TcpStream;

    use super::*;

    #[test]
    fn a_bundle_is_held_back_until_it_is_built() {
        let folder = tempfile::tempdir().unwrap();
        let dist = folder.path().join("dist");
        fs::create_dir_all(dist.join("pkg/slow")).unwrap();
        fs::write(dist.join("index.html"), "the page").unwrap();
        fs::write(dist.join("pkg/slow/a.wasm"), "the module").unwrap();
        fs::write(folder.path().join("outside.txt"), "not the site's").unwrap();

        let listener = listen(0).unwrap();
        let address = listener.local_addr().unwrap();
        let unready = Unready::default();
        unready.start("pkg/slow");
        unready.start("pkg/broken");
        thread::spawn({
            let unready = unready.clone();
            move || answer_requests(listener, dist, unready)
        });
        let check = |path: &str, expected: &[&str]| {
            let mut stream = TcpStream::connect(address).unwrap();
            write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
            let mut response = String::new();
            stream.read_to_string(&mut response).unwrap();
            assert!(expected.iter().all(|part| response.contains(part)), "{path} gave {response}");
        };

        check("/", &["200 OK", "text/html", "no-cache", "the page"]);
        check("/pkg/slow/a.wasm?try=2", &["503 Service", "retry-after: 2"]);
        check("/../outside.txt", &["404 Not Found"]);
        unready.finish("pkg/slow", Ok(()));
        unready.finish("pkg/broken", Err(anyhow!("over budget")));
        check("/pkg/slow/a.wasm", &["200 OK", "application/wasm", "the module"]);
        check("/pkg/broken/a.wasm", &["500 Internal", "over budget"]);
    }

    #[test]
    fn a_busy_port_is_named() {
        let first = listen(0).unwrap();
        let port = first.local_addr().unwrap().port();
        assert!(listen(port).unwrap_err().to_string().starts_with(&format!("port {port} is in use")));
    }
}
