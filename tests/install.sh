#!/usr/bin/env bash
# Installs the last commit from its packages and from Git, and runs each binary in an empty directory without Node.
set -euo pipefail
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT
chmod 755 "$temp_directory"
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}

# A PATH directory with every system program except Node's.
mkdir "$temp_directory/path"
find /usr/bin/ -mindepth 1 -maxdepth 1 ! -name 'node*' ! -name 'np[mx]' -exec ln -s -t "$temp_directory/path" {} +

# As root, runs the binary as `nobody`, so that Chrome's sandbox is enabled.
run_installed_binary() {
  local home=$temp_directory/$1-home run_as=()
  mkdir "$home"
  if ((EUID == 0)); then
    chown nobody "$home"
    run_as=(setpriv --reuid nobody --regid nogroup --clear-groups)
  fi
  (cd "$home" && "${run_as[@]}" env -i HOME="$home" PATH="$temp_directory/path" "$temp_directory/$1/bin/understudy" demo core)
}

cargo install --locked --debug --root "$temp_directory/git" --git "file://$PWD" --rev "$(git rev-parse HEAD)" acp-understudy
run_installed_binary git

# The packages are not on a registry, so each is patched in from its own archive.
cargo package --workspace --locked --no-verify --target-dir "$temp_directory/target"
patches=()
for archive in "$temp_directory"/target/package/*.crate; do
  tar -xzf "$archive" -C "$temp_directory"
  package=$(basename "$archive" .crate)
  [[ $package == acp-* ]] || patches+=(--config "patch.crates-io.${package%-*}.path='$temp_directory/$package'")
done
cargo install --debug --root "$temp_directory/package" --path "$temp_directory"/acp-understudy-* "${patches[@]}"
run_installed_binary package
