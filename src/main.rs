//! The `understudy` executable.

fn main() -> std::process::ExitCode {
    acp_understudy::run_cli()
}
