//! The protocol on standard input and output. It runs on a thread of its own, so that it answers pings and hears
//! cancellations while the phone works.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tapwright_engine::drive::{Answer, Driver, Request};
use tapwright_engine::{Event, Hooks};
use tokio::sync::oneshot;

use crate::marks;
use crate::tools::{self, PhoneTool};

/// How often the cancel token is looked at between calls.
const POLL: Duration = Duration::from_millis(50);

struct Call {
    request: Request,
    /// Closed once the client has cancelled the call.
    reply: oneshot::Sender<Answer>,
}

struct Handler {
    tools: Vec<PhoneTool>,
    instructions: String,
    calls: Sender<Call>,
}

/// Serves one client, until it closes standard input or the hooks' token is cancelled. Then it closes `driver`.
///
/// Calls are carried out one at a time, in the order in which they come.
pub fn serve(mut driver: Driver, hooks: &Hooks) -> Result<()> {
    hooks.emit(Event::Cancellable("Stopping after this call."));
    let (calls, queue) = mpsc::channel();
    let has_episodes = driver.has_episodes();
    let handler = Handler { tools: tools::all(has_episodes), instructions: tools::instructions(has_episodes), calls };
    let protocol = thread::spawn(move || speak(handler));
    while !hooks.cancel.is_cancelled() {
        match queue.recv_timeout(POLL) {
            Ok(Call { request, reply }) if !reply.is_closed() => {
                let answer = driver.call(&request, &|| reply.is_closed() || hooks.cancel.is_cancelled());
                if reply.send(answer).is_err() {
                    driver.forget_answer();
                }
            }
            Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return driver.close().and(protocol.join().expect("the SDK catches panics"));
            }
        }
    }
    driver.close()
}

fn speak(handler: Handler) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let result = runtime.block_on(async {
        match handler.serve(rmcp::transport::stdio()).await {
            Ok(service) => Ok(service.waiting().await.map(drop)?),
            // A client may start a server only to ask which versions it speaks.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error).context("the MCP client did not begin a session"),
        }
    });
    // A read of standard input cannot be interrupted.
    runtime.shutdown_background();
    result
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tapwright", env!("CARGO_PKG_VERSION")))
            .with_instructions(&self.instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.iter().map(|it| it.description.clone()).collect()))
    }

    async fn call_tool(
        &self,
        CallToolRequestParams { name, arguments, .. }: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.tools.iter().find(|it| it.description.name == name) else {
            let names = Vec::from_iter(self.tools.iter().map(|it| &*it.description.name)).join(", ");
            return Err(ErrorData::invalid_params(format!("there is no tool {name:?}; there are {names}"), None));
        };
        // As a tool's error and not the protocol's, so that the model reads it and can try again.
        let request = match (tool.read)(arguments.unwrap_or_default().into()) {
            Ok(request) => request,
            Err(why) => {
                return Ok(CallToolResult::error(vec![ContentBlock::text(format!("Wrong arguments: {why}"))]).into());
            }
        };
        let stopped = || ErrorData::internal_error("the call was stopped", None);
        let (reply, answer) = oneshot::channel();
        self.calls.send(Call { request, reply }).map_err(|_| stopped())?;
        let answer = context.ct.run_until_cancelled(answer).await.and_then(Result::ok).ok_or_else(stopped)?;
        Ok(result_of(answer).into())
    }
}

fn result_of(Answer { text, is_error, screenshot }: Answer) -> CallToolResult {
    let image =
        screenshot.map(|it| ContentBlock::image(BASE64_STANDARD.encode(marks::draw(&it).to_png()), "image/png"));
    let content = [ContentBlock::text(text)].into_iter().chain(image).collect();
    if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }
}
