//! The HTTP server and its access control.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Query, Request, State, WebSocketUpgrade};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use url::form_urlencoded;

use crate::hub::Hub;
use crate::{Agent, Assets, window};

/// The configuration of a panel.
pub struct Settings {
    /// The agent to spawn for each conversation.
    pub agent: Agent,
    /// The page's static files.
    pub assets: Assets,
    /// The sessions' working directory, to which the agent's file requests are restricted.
    pub cwd: PathBuf,
    /// The loopback port, or 0 for a free one.
    pub port: u16,
    /// The access token in the panel's URL, or `None` to generate one.
    pub token: Option<String>,
}

impl Settings {
    /// The environment variable from which a command should take [`Settings::token`]. Agents never inherit it.
    pub const TOKEN_VARIABLE: &str = crate::process::TOKEN_VARIABLE;
}

/// A panel that is bound to its port and ready to serve.
pub struct Panel {
    listener: TcpListener,
    service: Arc<Service>,
}

struct Service {
    hub: Arc<Hub>,
    assets: Assets,
    /// A content hash of `assets`. Asset URLs include it, so that browsers can cache them.
    version: String,
    port: u16,
    token: String,
}

impl Panel {
    /// Listens on loopback.
    pub async fn bind(settings: Settings) -> io::Result<Self> {
        let hub = Arc::new(Hub::new(settings.agent, settings.cwd.canonicalize()?));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, settings.port)).await?;
        let token = settings.token.map_or_else(generate_token, Ok)?;
        let version = format!("{:x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(&settings.assets));
        let service = Service { hub, assets: settings.assets, version, port: listener.local_addr()?.port(), token };
        Ok(Self { listener, service: Arc::new(service) })
    }

    /// Returns the URL that opens a new conversation.
    pub fn url(&self) -> String {
        let token: String = form_urlencoded::byte_serialize(self.service.token.as_bytes()).collect();
        format!("http://127.0.0.1:{}/?token={token}", self.service.port)
    }

    /// Serves until `shutdown` resolves, then kills every agent.
    pub async fn serve(self, shutdown: impl Future<Output = ()>) -> io::Result<()> {
        let router = Router::new()
            .route("/", get(serve_page))
            .route("/socket", get(upgrade_socket))
            .route_layer(middleware::from_fn_with_state(self.service.clone(), require_token))
            .route("/web/{version}/{name}", get(serve_asset))
            .layer(middleware::from_fn_with_state(self.service.clone(), require_own_origin))
            .with_state(self.service.clone());
        let listener = self.listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let result = tokio::select! {
            result = axum::serve(listener, router) => result,
            () = shutdown => Ok(()),
        };
        self.service.hub.close().await;
        result
    }
}

fn generate_token() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(io::Error::other)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Rejects cross-origin requests (by `Origin`) and DNS rebinding (by `Host`).
async fn require_own_origin(State(service): State<Arc<Service>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let get_header = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
    let host = get_header(header::HOST).unwrap_or_default();
    let is_loopback_host = matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"));
    if !is_loopback_host
        || get_header(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host))
    {
        let message = format!("The panel accepts only same-origin requests to 127.0.0.1:{}.", service.port);
        return (StatusCode::FORBIDDEN, message).into_response();
    }
    next.run(request).await
}

async fn require_token(State(service): State<Arc<Service>>, request: Request, next: Next) -> Response {
    let mut query = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    // A constant-time comparison, so that the response time does not reveal the length of a matching prefix.
    let is_valid_token = |token: &str| {
        token.len() == service.token.len()
            && token.bytes().zip(service.token.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
    };
    if !query.any(|(name, token)| name == "token" && is_valid_token(&token)) {
        return (StatusCode::UNAUTHORIZED, "Missing or invalid `token`. Open the URL that the panel printed.")
            .into_response();
    }
    next.run(request).await
}

async fn serve_page(State(service): State<Arc<Service>>) -> Response {
    let html = service.assets.get("index.html").unwrap_or_default();
    build_file_response(
        html.replace("/web/", &format!("/web/{}/", service.version)),
        "text/html; charset=utf-8",
        "no-store",
    )
}

async fn serve_asset(State(service): State<Arc<Service>>, Path((version, name)): Path<(String, String)>) -> Response {
    let Some(text) = service.assets.get(&name).filter(|_| version == service.version) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let content_type =
        if name.ends_with(".css") { "text/css; charset=utf-8" } else { "text/javascript; charset=utf-8" };
    build_file_response(text.to_owned(), content_type, "max-age=86400, immutable")
}

fn build_file_response(text: String, content_type: &'static str, cache_control: &'static str) -> Response {
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, cache_control),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ];
    (headers, text).into_response()
}

async fn upgrade_socket(
    State(service): State<Arc<Service>>,
    Query(params): Query<window::ConnectParams>,
    upgrade: WebSocketUpgrade,
) -> Response {
    upgrade.on_upgrade(move |socket| window::serve_socket(socket, service.hub.clone(), params))
}
