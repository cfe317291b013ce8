//! The prompts and permission requests of the running check.

use understudy_peer::{UserRequest, UserRequestKind};
use understudy_scenarios::Nonce;

use crate::probe::protocol::{PermissionOption, PermissionRequest};

#[derive(Debug, Default)]
pub(crate) struct Conversation {
    /// What the user has submitted, whether it arrived or not.
    pub prompts: Vec<String>,
    /// A prompt has arrived at the agent.
    pub has_reached_agent: bool,
    /// Every request that has been observed open, oldest first.
    requests: Vec<UserRequest>,
}

impl Conversation {
    pub fn record_requests(&mut self, open_requests: &[UserRequest]) {
        for request in open_requests {
            if !self.requests.contains(request) {
                self.requests.push(request.clone());
            }
        }
    }

    /// The title of the newest permission request that has one.
    pub fn get_last_request_title(&self) -> Option<String> {
        self.requests.iter().rev().find_map(|request| match &request.kind {
            UserRequestKind::Permission { title, .. } => title.clone(),
            UserRequestKind::Question(_) => None,
        })
    }

    /// The permission requests for the probe: the open ones, then the others from newest to oldest.
    pub fn describe_requests(&self, open_requests: &[UserRequest], nonce: &Nonce) -> Vec<PermissionRequest> {
        let closed_requests = self.requests.iter().rev().filter(|request| !open_requests.contains(request));
        let describe = |request: &UserRequest| {
            let UserRequestKind::Permission { tool, title, options } = &request.kind else { return None };
            let title = title.as_ref().unwrap_or(tool);
            let markers: Vec<_> = nonce.find_markers(title).map(str::to_owned).collect();
            let options = options.iter().map(|option| PermissionOption {
                id: option.id.clone(),
                name: option.name.clone(),
                kind: option.kind,
            });
            Some(PermissionRequest {
                title_texts: if markers.is_empty() { vec![title.clone()] } else { markers },
                options: options.collect(),
                is_open: open_requests.contains(request),
            })
        };
        open_requests.iter().chain(closed_requests).filter_map(describe).collect()
    }
}
