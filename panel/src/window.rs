//! One browser window's WebSocket, which sends the conversation's events and receives the user's commands.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use agent_client_protocol_schema::v1::SessionUpdate;
use axum::extract::ws::{Message, WebSocket};
use futures_util::{Sink, SinkExt, Stream, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::hub::{ConversationHandle, Hub};
use crate::log::{Event, Origin};
use crate::markdown;

/// The minimum interval between batches. Events that arrive within it are sent together.
const BATCH_INTERVAL: Duration = Duration::from_millis(8);
const MAX_LISTED_CONVERSATIONS: usize = 200;

/// The query parameters of the WebSocket URL.
#[derive(Deserialize)]
pub struct ConnectParams {
    chat: String,
    /// The id of a saved session to load if the conversation does not exist yet.
    session: Option<String>,
    /// On reconnection: the epoch of the conversation that the window has rendered.
    epoch: Option<String>,
    /// On reconnection: the number of events that the window has received.
    #[serde(default)]
    offset: usize,
}

pub async fn serve_socket(socket: WebSocket, hub: Arc<Hub>, params: ConnectParams) {
    let handle = hub.join(&params.chat, params.session.clone());
    let offset = if params.epoch.as_ref() == Some(&handle.epoch) { params.offset } else { 0 };
    let (sink, stream) = socket.split();
    tokio::select! {
        _ = send_events(sink, &hub, &handle, offset) => {}
        () = receive_commands(stream, &hub, &params.chat) => {}
    }
    hub.leave(&params.chat);
}

async fn receive_commands(mut stream: impl Stream<Item = Result<Message, axum::Error>> + Unpin, hub: &Hub, chat: &str) {
    while let Some(Ok(message)) = stream.next().await {
        if let Message::Text(text) = message {
            match serde_json::from_str(&text) {
                Ok(command) => hub.send_command(chat, command),
                Err(error) => eprintln!("panel: ignored a command from the page: {error}"),
            }
        }
    }
}

async fn send_events(
    mut sink: impl Sink<Message> + Unpin,
    hub: &Hub,
    handle: &ConversationHandle,
    offset: usize,
) -> Option<()> {
    let (mut log, mut summaries) = (handle.log.subscribe(), hub.summaries.subscribe());
    let mut renderer = EventRenderer::default();
    let mut offset = log.borrow().iter().take(offset).map(|event| renderer.accumulate_text(event)).count();
    let mut batch = json!({ "epoch": handle.epoch, "cwd": hub.cwd.to_string_lossy() });
    let mut summaries_changed = true;
    loop {
        let events = log.borrow_and_update()[offset..].to_vec();
        offset += events.len();
        batch["offset"] = json!(offset);
        batch["events"] = json!(renderer.render_events(&events));
        if summaries_changed {
            batch["chats"] =
                json!(Vec::from_iter(summaries.borrow_and_update().iter().rev().take(MAX_LISTED_CONVERSATIONS)));
        }
        sink.send(Message::text(batch.take().to_string())).await.ok()?;
        tokio::time::sleep(BATCH_INTERVAL).await;
        summaries_changed = tokio::select! {
            changed = log.changed() => changed.map(|()| false).ok()?,
            changed = summaries.changed() => changed.map(|()| true).ok()?,
        };
    }
}

/// Converts events to the JSON that the page receives, with Markdown rendered to HTML.
#[derive(Default)]
struct EventRenderer {
    /// The number and text of each session's latest message.
    messages: HashMap<Origin, (usize, markdown::Stream)>,
}

impl EventRenderer {
    fn accumulate_text(&mut self, event: &Event) {
        if let Event::Text(text) = event {
            let (number, stream) = self.messages.entry(text.session.clone()).or_default();
            if *number != text.message {
                *number = text.message;
                *stream = markdown::Stream::default();
            }
            stream.push(&text.source);
        }
    }

    fn render_events(&mut self, events: &[Event]) -> Vec<Value> {
        let is_same_message =
            |a: &Event, b: &Event| matches!((a, b), (Event::Text(a), Event::Text(b)) if a.message == b.message);
        let render_group = |group: &[Event]| {
            group.iter().for_each(|event| self.accumulate_text(event));
            let mut rendered = json!(group[0]);
            match &group[0] {
                Event::Text(text) => {
                    rendered["change"] =
                        json!(self.messages.get_mut(&text.session).map(|(_, stream)| stream.take_change()));
                }
                Event::Update { update, .. } if matches!(**update, SessionUpdate::PlanUpdate(_)) => {
                    let plan = &mut rendered["update"]["plan"];
                    plan["html"] = json!(plan["content"].as_str().map(markdown::render));
                }
                _ => {}
            }
            rendered
        };
        events.chunk_by(is_same_message).map(render_group).collect()
    }
}
