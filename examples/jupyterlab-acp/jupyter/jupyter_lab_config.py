import os

from jupyterlab_acp.acp_registry import AcpRegistry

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
AcpRegistry._default_fetch = lambda self: {"agents": []}

c.AcpExtension.harnesses = [{"id": "scripted", "display_name": "Scripted agent", "command": os.environ["AGENT"]}]
