c = get_config()

c.ServerApp.ip = "127.0.0.1"
c.ServerApp.port_retries = 0
c.ServerApp.allow_root = True
c.IdentityProvider.token = "example"
c.LabApp.open_browser = False
c.LanguageServerManager.autodetect = False

# Nothing may call out.
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
c.LabApp.extension_manager = "readonly"

# The MCP server would take port 3001, and the scripted agent has no use for it.
c.ServerApp.jpserver_extensions = {"jupyter_server_mcp": False}
c.PersonaManager.builtin_mcp_servers = []
c.PersonaManager.default_persona_id = "jupyter-ai-personas::jupyter_ai_acp_client::ClaudeAcpPersona"
