# shellcheck shell=sh
# Sourced by an example's `start` script, from that example's directory. Installs its requirements.txt under target/ if
# it has changed. `./start --install` exits after that.

here=$PWD
venv=$(cd ../.. && pwd)/target/examples/$(basename "$here")

if ! cmp -s requirements.txt "$venv/requirements.txt"; then
  echo "Installing $(basename "$here") into $venv" >&2
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --no-deps --no-compile -r requirements.txt
  cp requirements.txt "$venv/"
fi
if [ "${1:-}" = --install ]; then exit; fi

home=${SCRATCH:?run this through \`understudy run\`}/.home
# File and terminal requests are sent only if the session's working directory contains SCRATCH.
work=$SCRATCH
mkdir -p "$home" "$work"

# isolated [NAME=VALUE...] COMMAND...: execs COMMAND with a temporary HOME and an empty environment. PATH is kept,
# because `agent.as` depends on it.
isolated() {
  cd "$work" || exit
  exec env -i HOME="$home" PATH="$venv/bin:$PATH" LANG=C.UTF-8 "$@"
}
