use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use newsvane_service::Service;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Runtime;
use tokio::sync::{Semaphore, oneshot};
use tokio::task::JoinHandle;
use tower_service::Service as _;

use crate::app::Shared;
use crate::{Settings, routes};

/// How long a connection may take to send its next request's headers. It outlasts common proxies' 60 s.
const IDLE_TIME: Duration = Duration::from_secs(75);
/// How long the requests under way have to finish once the server is told to stop.
const GRACE: Duration = Duration::from_secs(20);
const BACKLOG: u32 = 1024;

/// The address at the other end of a request's connection.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

/// A server that is answering requests on threads of its own.
pub struct Server {
    runtime: Runtime,
    address: SocketAddr,
    stop: oneshot::Sender<()>,
    accepting: JoinHandle<()>,
}

impl Server {
    /// Starts to listen. Until the service is loaded, the server says that it is not ready.
    pub fn start(address: SocketAddr, service: Arc<Service>, settings: &Settings) -> io::Result<Self> {
        let runtime = Runtime::new()?;
        let listener = runtime.block_on(async { bind(address) })?;
        let address = listener.local_addr()?;
        let (stop, stopped) = oneshot::channel();
        let app = Shared::new(service, settings);
        let acceptor = Acceptor {
            router: routes::router(app.clone(), settings),
            app,
            places: Arc::new(Semaphore::new(settings.connections.get() as usize)),
        };
        let accepting = runtime.spawn(acceptor.run(listener, stopped));
        Ok(Self { runtime, address, stop, accepting })
    }

    /// The address in use, which has the port that the system chose if 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Calls `announce`, serves until SIGINT or SIGTERM, and then lets the requests under way finish.
    pub fn serve_until_signal(self, announce: impl FnOnce()) -> io::Result<()> {
        self.runtime.block_on(signal(announce))?;
        tracing::info!("stopping");
        drop(self.stop);
        self.runtime.block_on(self.accepting)?;
        self.runtime.shutdown_background();
        Ok(())
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_nodelay(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

#[cfg(unix)]
async fn signal(announce: impl FnOnce()) -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    announce();
    tokio::select! {
        _ = interrupt.recv() => Ok(()),
        _ = terminate.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn signal(announce: impl FnOnce()) -> io::Result<()> {
    announce();
    tokio::signal::ctrl_c().await
}

struct Acceptor {
    router: Router,
    app: Arc<Shared>,
    places: Arc<Semaphore>,
}

impl Acceptor {
    async fn run(self, listener: TcpListener, mut stopped: oneshot::Receiver<()>) {
        let graceful = GracefulShutdown::new();
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME);
        loop {
            let accepted = tokio::select! {
                accepted = listener.accept() => accepted,
                _ = &mut stopped => break,
            };
            let (stream, peer) = match accepted {
                Ok(connection) => connection,
                Err(error) => {
                    // Out of file descriptors, most likely, and an immediate retry would spin.
                    tracing::warn!(%error, "could not accept a connection");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                }
            };
            let Ok(place) = self.places.clone().try_acquire_owned() else {
                self.app.metrics.refused_connections.inc();
                continue;
            };
            let router = self.router.clone();
            let answer = service_fn(move |mut request: hyper::Request<_>| {
                request.extensions_mut().insert(Peer(peer.ip()));
                router.clone().call(request)
            });
            let connection = graceful.watch(http.serve_connection(TokioIo::new(stream), answer));
            tokio::spawn(async move {
                if let Err(error) = connection.await {
                    tracing::trace!(%error, "a connection ended early");
                }
                drop(place);
            });
        }
        drop(listener);
        if tokio::time::timeout(GRACE, graceful.shutdown()).await.is_err() {
            tracing::warn!("some requests were still under way at the end of the grace period");
        }
    }
}
