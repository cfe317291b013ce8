//! Which of a client's frames are reported as findings.

use serde_json::{Value, json};

use crate::official::OfficialSchema;
use crate::{Client, TestHub};

/// Returns the findings for one call to an agent with the handshake `agent`.
async fn collect_findings(agent: &str, method: &str, params: Value) -> Vec<String> {
    let fixture = TestHub::new();
    let _playback = fixture.start_playback("test", &format!("agent: {{ {agent} }}\nsteps: [end]"));
    Client::initialize(&fixture.hub).await.call(method, params).await;
    fixture.get_findings().await
}

#[tokio::test]
async fn only_what_the_agent_advertises_may_be_sent() {
    let prompt = |block: Value| json!({ "sessionId": "s", "prompt": [block] });
    let server = |kind| json!({ "cwd": "/", "mcpServers": [{ "type": kind, "name": "n", "url": "u", "headers": [] }] });
    let cases = [
        ("load", "session/load", json!({ "sessionId": "s", "cwd": "/", "mcpServers": [] })),
        ("logout", "logout", json!({})),
        ("auth_status", "auth/status", json!({})),
        ("title", "session/set_title", json!({ "sessionId": "s", "title": "T" })),
        ("options", "session/options", json!({ "cwd": "/" })),
        (
            "options",
            "session/new",
            json!({ "cwd": "/", "mcpServers": [], "configOptions": [{ "configId": "a", "value": "b" }] }),
        ),
        ("image", "session/prompt", prompt(json!({ "type": "image", "data": "", "mimeType": "image/png" }))),
        ("audio", "session/prompt", prompt(json!({ "type": "audio", "data": "", "mimeType": "audio/wav" }))),
        (
            "embedded_context",
            "session/prompt",
            prompt(json!({ "type": "resource", "resource": { "uri": "u", "text": "" } })),
        ),
        ("mcp_http", "session/new", server("http")),
        ("mcp_sse", "session/new", server("sse")),
        (
            "additional_directories",
            "session/new",
            json!({ "cwd": "/", "mcpServers": [], "additionalDirectories": ["/a"] }),
        ),
    ];
    for (capability, method, params) in cases {
        assert_eq!(collect_findings(&format!("capabilities: [{capability}]"), method, params.clone()).await, [""; 0]);
        let findings = collect_findings("capabilities: []", method, params).await;
        assert!(findings.len() == 1 && findings[0].contains("does not advertise"), "{capability}: {findings:?}");
    }
    let link = prompt(json!({ "type": "resource_link", "uri": "u", "name": "n" }));
    assert_eq!(collect_findings("capabilities: []", "session/prompt", link).await, [""; 0]);
}

#[tokio::test]
async fn cwd_must_be_an_absolute_path() {
    for (cwd, count) in [("/a", 0), (r"C:\a", 0), (r"\\host\a", 0), (".", 1), ("", 1), ("~/a", 1)] {
        assert_eq!(
            collect_findings("", "session/new", json!({ "cwd": cwd, "mcpServers": [] })).await.len(),
            count,
            "{cwd}"
        );
    }
}

#[tokio::test]
async fn a_terminal_auth_method_must_not_be_passed_to_authenticate() {
    for (method, count) in [("plain", 0), ("shell", 1)] {
        let agent = "auth: [plain, { id: shell, terminal: true }]";
        assert_eq!(collect_findings(agent, "authenticate", json!({ "methodId": method })).await.len(), count);
    }
}

#[tokio::test]
async fn a_session_method_requires_the_handshake() {
    let fixture = TestHub::new();
    Client::connect(&fixture.hub).create_session().await;
    assert_eq!(fixture.get_findings().await, ["`session/new` was sent before `initialize`"]);
}

#[tokio::test]
async fn draft_methods_are_not_validated() {
    for method in ["session/set_model", "mcp/message", "nes/start", "document/didOpen", "proxy/initialize"] {
        assert_eq!(collect_findings("", method, json!({})).await, [""; 0]);
    }
}

#[tokio::test]
async fn no_method_of_the_official_schema_is_reported_as_unknown() {
    let official = OfficialSchema::load();
    assert!(official.list_agent_methods().contains("session/fork"));
    for method in official.list_agent_methods() {
        let findings = collect_findings("", method, json!({})).await;
        assert!(!findings.concat().contains("not a method"), "{findings:?}");
    }
}

#[tokio::test]
async fn the_json_rpc_envelope_is_validated() {
    let cases: [(&[u8], &str); 3] = [
        (b"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"logout\",\"params\":{\"_meta\":{\"a\":\"\xff\"}}}", "not JSON"),
        (br#"{"jsonrpc":"2.0","id":1.5,"method":"logout"}"#, "the id of `logout`"),
        (br#"{"jsonrpc":"2.0","method":"$/cancel_request","params":{"id":1}}"#, "requestId"),
    ];
    for (line, expected) in cases {
        let fixture = TestHub::new();
        let mut client = Client::initialize(&fixture.hub).await;
        client.write_bytes(&[line, b"\n"].concat()).await;
        client.synchronize().await;
        let findings = fixture.get_findings().await;
        assert!(findings.len() == 1 && findings[0].contains(expected), "{findings:?}");
    }
}

#[tokio::test]
async fn a_finding_never_quotes_part_of_a_value() {
    let findings = collect_findings("", "session/new", json!({ "cwd": "/", "mcpServers": "secret".repeat(100) })).await;
    assert_eq!(
        findings,
        [r#"`session/new` does not fit the ACP schema at `/mcpServers`: value is not of type "array""#]
    );
}
