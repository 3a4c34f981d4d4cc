//! Listens, and bounds what connections can take.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tapwright_engine::UsageError;
use tapwright_engine::gym::Gym;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;

use crate::routes;

/// Connections that are no session yet. Further ones wait to be accepted.
const MAX_HTTP_CONNECTIONS: usize = 256;
/// How long such a connection may last, so that silent ones cannot keep the others out.
const HTTP_TIME: Duration = Duration::from_secs(30);
/// As long as uvicorn, which serves OpenEnv's own environments, keeps an idle connection.
const IDLE_TIME: Duration = Duration::from_secs(5);
const MOST_SESSIONS: usize = 65_536;

/// Where a [`Server`] listens, and for how many.
#[derive(Clone, Copy, Debug)]
pub struct ServerConfig {
    /// Loopback by default, since the server asks for no password.
    pub host: IpAddr,
    /// 0 takes any free one.
    pub port: u16,
    /// Sessions at once. The default of 512 fits the usual limit of 1,024 open files.
    pub max_connections: usize,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self { host: Ipv4Addr::LOCALHOST.into(), port: 0, max_connections: 512 }
    }
}

/// It serves on threads of its own until it is dropped.
pub struct Server {
    address: SocketAddr,
    _runtime: Runtime,
}

impl Server {
    /// Returns once clients can connect.
    pub fn start(gym: Gym, ServerConfig { host, port, max_connections }: ServerConfig) -> Result<Self> {
        ensure!(
            (1..=MOST_SESSIONS).contains(&max_connections),
            UsageError::new(format!("`max_connections` is {max_connections}, and must be from 1 to {MOST_SESSIONS}"))
        );
        let (runtime, wanted) = (Runtime::new()?, SocketAddr::new(host, port));
        let listener =
            runtime.block_on(TcpListener::bind(wanted)).with_context(|| format!("cannot listen on {wanted}"))?;
        let address = listener.local_addr()?;
        runtime.spawn(accept(listener, routes::router(gym, max_connections, host.is_loopback())));
        Ok(Self { address, _runtime: runtime })
    }

    /// What OpenEnv's clients take as `base_url`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }
}

async fn accept(listener: TcpListener, router: Router) {
    let connections = Arc::new(Semaphore::new(MAX_HTTP_CONNECTIONS));
    while let Ok(permit) = connections.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // Such as too many open files, which only a closed connection mends.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        // Each message is a whole answer that the client waits for.
        _ = stream.set_nodelay(true);
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME);
        let connection = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        tokio::spawn(async move {
            // This ends when the connection becomes a WebSocket. Its errors concern that client alone.
            _ = tokio::time::timeout(HTTP_TIME, connection.with_upgrades()).await;
            drop(permit);
        });
    }
}
