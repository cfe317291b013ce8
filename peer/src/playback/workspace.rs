//! File and terminal steps. Their paths are always inside `SCRATCH`.

use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use understudy_scenarios::agent::{ReadFile, Terminal, WriteFile};

use super::requester::Requester;
use super::{PlayError, PlayResult, PlaybackHandle, RequestRecord};
use crate::Answer;
use crate::protocol::{AgentRequest, SessionUpdate, WorkspaceResult};
use crate::transport::Effect;

pub(super) struct Workspace<'a> {
    pub handle: &'a PlaybackHandle,
    /// Applies to each request.
    pub timeout: Duration,
}

impl Workspace<'_> {
    pub async fn read_file(&self, step: &ReadFile) -> PlayResult {
        let path = self.resolve_path(&step.path)?;
        if let Some(text) = &step.given {
            std::fs::write(&path, text)
                .map_err(|error| PlayError::InvalidScenario(format!("cannot write {}: {error}", step.path)))?;
        }
        let result = self.call_client(AgentRequest::ReadFile { path, line: step.line, limit: step.limit }).await?;
        let content = result.file_content.ok_or_else(|| PlayError::unmet("the file's text", [&result.raw]))?;
        if let Some(expected) = step.equals.as_ref().filter(|expected| **expected != content) {
            return Err(PlayError::unmet(format!("the file's text to be {expected:?}"), [&result.raw]));
        }
        expect_substring("the file's text", &content, step.contains.as_deref())
    }

    pub async fn write_file(&self, step: &WriteFile) -> PlayResult {
        let path = self.resolve_path(&step.path)?;
        self.call_client(AgentRequest::WriteFile { path, content: step.text.clone() }).await.map(drop)
    }

    pub async fn run_terminal(&self, step: &Terminal) -> PlayResult {
        let cwd = self.resolve_path("")?;
        let request = AgentRequest::CreateTerminal { command: step.command.clone(), args: step.args.clone(), cwd };
        let created = self.call_client(request).await?;
        let terminal_id = created.terminal_id.ok_or_else(|| PlayError::unmet("a terminal's id", [&created.raw]))?;
        let result = self.evaluate_terminal(step, &terminal_id).await;
        // The terminal is released after a failure too, which also ends its command.
        let released = self.call_client(AgentRequest::ReleaseTerminal { terminal_id }).await;
        result.and(released.map(drop))
    }

    async fn evaluate_terminal(&self, step: &Terminal, terminal_id: &str) -> PlayResult {
        if let Some(tool_id) = &step.tool {
            self.embed_terminal(tool_id, terminal_id)?;
        }
        if step.kill {
            self.call_client(AgentRequest::KillTerminal { terminal_id: terminal_id.to_owned() }).await?;
        }
        let exit = self.call_client(AgentRequest::WaitForTerminalExit { terminal_id: terminal_id.to_owned() }).await?;
        let output = self.call_client(AgentRequest::GetTerminalOutput { terminal_id: terminal_id.to_owned() }).await?;
        if let Some(code) = step.exit_code.filter(|code| exit.exit_code != Some(u64::from(*code))) {
            return Err(PlayError::unmet(format!("the command to exit with {code}"), [exit.raw]));
        }
        expect_substring("the command's output", &output.terminal_output.unwrap_or_default(), step.contains.as_deref())
    }

    /// The update is not added to the session's history, because the terminal is released before any replay.
    fn embed_terminal(&self, tool_id: &str, terminal_id: &str) -> PlayResult {
        let client = self.handle.get_client().unwrap_or_default();
        let (session_id, frame) = self.handle.with_session(|slot, session| {
            let tool_call_id = &slot.encoder.resolve_tool_id(tool_id, session);
            let address = slot.encoder.get_address(&session.id);
            let update = SessionUpdate::ToolTerminal { tool_call_id, terminal_id };
            (address.root_id, session.codec.encode_update_frame(&address.sender_id, update, &client))
        })?;
        self.handle.send_effect(&session_id, Effect::Line(frame.into()))
    }

    /// Sends `request`, and waits for its result.
    async fn call_client(&self, request: AgentRequest) -> PlayResult<WorkspaceResult> {
        let requester = Requester { handle: self.handle };
        let codec = self.handle.with_session(|_, session| session.codec)?;
        let index = requester.send_request(RequestRecord { is_internal: true, ..RequestRecord::default() }, request)?;
        let Answer::Result(result) = requester.wait_for_answer(index, self.timeout).await? else {
            return Err(requester.create_wrong_answer_error(index, "a result for"));
        };
        Ok(codec.decode_workspace_result(result))
    }

    /// Resolves `path` against `SCRATCH`. The step is skipped if `SCRATCH` is outside the session's working directory,
    /// because a client may reject such a path.
    fn resolve_path(&self, path: &str) -> PlayResult<PathBuf> {
        let scratch = self.handle.with_playback(|playback| playback.scratch.clone());
        let resolved: PathBuf = scratch.join(path).components().collect();
        if !resolved.starts_with(&scratch) || Path::new(path).components().any(|part| part == Component::ParentDir) {
            return Err(PlayError::InvalidScenario(format!("`{path}` is outside SCRATCH")));
        }
        if !scratch.is_dir() {
            return Err(PlayError::Skipped("there is no SCRATCH directory for the client to work in".to_owned()));
        }
        let (_, cwd) = self.handle.get_session_id_and_cwd().unwrap_or_default();
        let canonicalize = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if cwd.is_empty() || !canonicalize(&scratch).starts_with(canonicalize(Path::new(&cwd))) {
            return Err(PlayError::Skipped(format!("SCRATCH is not inside the session's working directory, {cwd}")));
        }
        Ok(resolved)
    }
}

fn expect_substring(subject: &str, actual: &str, substring: Option<&str>) -> PlayResult {
    match substring {
        Some(substring) if !actual.contains(substring) => {
            Err(PlayError::unmet(format!("{subject} to contain {substring:?}"), [format!("{actual:?}")]))
        }
        _ => Ok(()),
    }
}
