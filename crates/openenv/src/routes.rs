//! The HTTP side: what describes the environment, and the way into a session.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::uri::Authority;
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tapwright_engine::gym::{Gym, View};
use tokio::sync::Semaphore;
use tokio::task::block_in_place;
use tokio::time::{sleep, timeout};

use crate::session::{Code, Failure, Session, json_rpc};

const MAX_MESSAGE_BYTES: usize = View::MAX_REPLY_BYTES;
/// A silent client is pinged this often. That fails if its machine is gone, and so frees its phone.
const PING_INTERVAL: Duration = Duration::from_secs(60);
const LINGER_TIME: Duration = Duration::from_secs(1);
const SCHEMA: &str = include_str!("../assets/schema.json");
const DESCRIPTION: &str = "An Android phone with tasks that are judged by its state";

#[derive(Clone)]
struct App {
    gym: Gym,
    sessions: Arc<Semaphore>,
    max_sessions: usize,
}

pub fn router(gym: Gym, max_sessions: usize, is_loopback: bool) -> Router {
    let no_episode = "an episode lives on one WebSocket; connect to /ws, as OpenEnv's clients do";
    Router::new()
        .route("/ws", get(upgrade))
        .route("/health", get(Json(json!({ "status": "healthy" }))))
        .route("/metadata", get(Json(metadata(&gym))))
        .route("/schema", get(([(header::CONTENT_TYPE, "application/json")], SCHEMA)))
        .route("/openapi.json", get(Json(openapi())))
        // As in OpenEnv's own server, each of these three has a fresh environment.
        .route("/reset", post(reset))
        .route("/step", post(refusal(StatusCode::CONFLICT, no_episode)))
        .route("/state", get(Json(Session::new(&gym).state())))
        .route("/mcp", post(async |body: Bytes| Json(json_rpc(&serde_json::from_slice(&body).unwrap_or_default()))))
        .layer(DefaultBodyLimit::max(MAX_MESSAGE_BYTES))
        .layer(middleware::from_fn_with_state(is_loopback, refuse_web_pages))
        .with_state(App { gym, sessions: Semaphore::new(max_sessions).into(), max_sessions })
}

fn metadata(gym: &Gym) -> Value {
    json!({
        "name": "tapwright",
        "description": DESCRIPTION,
        "version": env!("CARGO_PKG_VERSION"),
        "readme_content": gym.system_prompt(),
    })
}

/// The version is that of OpenEnv's protocol, by which its validator chooses a profile.
fn openapi() -> Value {
    let path =
        |method: &str, summary: &str| json!({ method: { "responses": { "default": { "description": summary } } } });
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Tapwright", "description": DESCRIPTION, "version": "1.0.0" },
        "paths": {
            "/reset": path("post", "The first observation of an episode, which is then dropped"),
            "/step": path("post", "An error, since steps are taken on the WebSocket /ws"),
            "/state": path("get", "The state before any reset"),
            "/health": path("get", "Whether the server is up"),
            "/metadata": path("get", "The environment's name, and its system prompt"),
            "/schema": path("get", "The JSON schemas of actions, observations and states"),
            "/mcp": path("post", "A JSON-RPC error, since the environment has no MCP tools"),
        },
    })
}

fn refusal(status: StatusCode, detail: &str) -> (StatusCode, Json<Value>) {
    (status, Json(json!({ "detail": detail })))
}

/// Any page in the user's browser can reach loopback, by its address or by a name of the page's own that resolves to it.
async fn refuse_web_pages(State(is_loopback): State<bool>, request: Request, next: Next) -> Response {
    let [host, origin] = [header::HOST, header::ORIGIN].map(|name| request.headers().get(name)?.to_str().ok());
    let is_same_origin = origin.is_none_or(|origin| origin.split_once("://").map(|(_, rest)| rest) == host);
    let is_local = |authority: Authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost") || name.parse::<IpAddr>().is_ok()
    };
    if is_same_origin && (!is_loopback || host.is_none_or(|host| host.parse().is_ok_and(is_local))) {
        return next.run(request).await;
    }
    let detail = "requests from web pages, and for other hosts than this one, are refused";
    refusal(StatusCode::FORBIDDEN, detail).into_response()
}

async fn reset(State(app): State<App>, body: Bytes) -> Response {
    let data = if body.is_empty() { Ok(json!({})) } else { serde_json::from_slice(&body) };
    let data = data.map_err(|error| Failure::new(Code::InvalidJson, error));
    match data.and_then(|data| block_in_place(|| Session::new(&app.gym).reset(data))) {
        Ok(observation) => Json(observation).into_response(),
        Err(Failure { code: Code::ExecutionError, message }) => {
            refusal(StatusCode::INTERNAL_SERVER_ERROR, &message).into_response()
        }
        Err(failure) => refusal(StatusCode::UNPROCESSABLE_ENTITY, &failure.message).into_response(),
    }
}

async fn upgrade(State(app): State<App>, request: WebSocketUpgrade) -> Response {
    let limited = request.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    limited.read_buffer_size(8 << 10).on_upgrade(async move |mut socket| {
        let last_words = match app.sessions.try_acquire() {
            Ok(_permit) => converse(&mut socket, &app.gym).await,
            Err(_) => {
                let full = format!("the server has its {} connections; raise --max-connections", app.max_sessions);
                Some(Failure::new(Code::CapacityReached, full))
            }
        };
        let is_broken = matches!(last_words, Some(Failure { code: Code::SessionError, .. }));
        if let Some(failure) = last_words {
            _ = socket.send(failure.to_message().to_string().into()).await;
        }
        _ = socket.send(Message::Close(None)).await;
        // Closing a socket that has unread data would reset it, and the client would lose the last message.
        // A broken one cannot be read any more.
        if is_broken {
            sleep(LINGER_TIME).await;
        } else {
            _ = timeout(LINGER_TIME, async { while let Some(Ok(_)) = socket.recv().await {} }).await;
        }
    })
}

/// Answers messages until the client is done. Gives the failure that ends the session early.
async fn converse(socket: &mut WebSocket, gym: &Gym) -> Option<Failure> {
    let mut session = Session::new(gym);
    loop {
        let answer = match timeout(PING_INTERVAL, socket.recv()).await {
            Err(_) => Message::Ping(Bytes::new()),
            Ok(None | Some(Ok(Message::Close(_)))) => return None,
            Ok(Some(Ok(Message::Ping(_) | Message::Pong(_)))) => continue,
            Ok(Some(Ok(message))) => block_in_place(|| session.answer(&message.into_data()))?.to_string().into(),
            Ok(Some(Err(error))) => return Some(Failure::new(Code::SessionError, error)),
        };
        socket.send(answer).await.ok()?;
    }
}
