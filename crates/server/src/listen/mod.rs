mod connections;

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use newsvane_service::Service;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tower_service::Service as _;

use self::connections::Connections;
use crate::app::Shared;
use crate::gate::Proxies;
use crate::problem::Problem;
use crate::{Settings, routes};

/// How long a connection may take to send its next request's headers.
const IDLE_TIME: Duration = Duration::from_secs(75);
/// A proxy must be the one to close, or it may send a request just as we do. Some wait for ten minutes.
const PROXY_IDLE_TIME: Duration = Duration::from_secs(620);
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
            connections: Connections::new(
                settings.connections.get() as usize,
                settings.connections_per_address(),
            ),
            proxies: settings.proxies.clone(),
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
    connections: Arc<Connections>,
    proxies: Proxies,
}

impl Acceptor {
    async fn run(self, listener: TcpListener, mut stopped: oneshot::Receiver<()>) {
        let graceful = GracefulShutdown::new();
        loop {
            let accepted = tokio::select! {
                accepted = listener.accept() => accepted,
                _ = &mut stopped => break,
            };
            match accepted {
                Ok((stream, peer)) => self.serve(stream, peer.ip().to_canonical(), &graceful),
                Err(error) => {
                    // Out of file descriptors, most likely, and an immediate retry would spin.
                    tracing::warn!(%error, "could not accept a connection");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
        drop(listener);
        if tokio::time::timeout(GRACE, graceful.shutdown()).await.is_err() {
            tracing::warn!("some requests were still under way at the end of the grace period");
        }
    }

    fn serve(&self, stream: TcpStream, peer: IpAddr, graceful: &GracefulShutdown) {
        let is_proxy = self.proxies.contains(peer);
        let place = match self.connections.admit(peer, is_proxy) {
            Ok(place) => Arc::new(place),
            Err(problem) => return self.refuse(stream, &problem),
        };
        let (router, held) = (self.router.clone(), place.clone());
        let answer = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(Peer(peer));
            let (busy, response) = (held.busy(), router.clone().call(request));
            async move {
                let _busy = busy;
                response.await
            }
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new());
        http.header_read_timeout(if is_proxy { PROXY_IDLE_TIME } else { IDLE_TIME });
        let connection = graceful.watch(http.serve_connection(TokioIo::new(stream), answer));
        let evictions = self.app.metrics.evicted_connections.clone();
        tokio::spawn(async move {
            tokio::select! {
                ending = connection => {
                    if let Err(error) = ending {
                        tracing::trace!(%error, "a connection ended early");
                    }
                }
                () = place.evicted() => {
                    evictions.inc();
                }
            }
        });
    }

    fn refuse(&self, stream: TcpStream, problem: &Problem) {
        self.app.metrics.refused_connections.inc();
        // The reply fits a new socket's buffer. If the client has gone, there is nobody to tell.
        let _ = stream.into_std().and_then(|mut stream| stream.write_all(problem.farewell().as_bytes()));
    }
}
