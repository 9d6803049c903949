# shellcheck shell=bash disable=SC2154 # step.sh sets action_temp.
# Getting a binary that runs on this machine: the release's, or else one built from the Action's source.

manifest_value() {
  sed -n "s/^$1 = \"\(.*\)\".*/\1/p" "$GITHUB_ACTION_PATH/Cargo.toml" | head -n 1
}

binary_runs() {
  [ "$("$action_temp/bin/mcp-qa" --version 2>/dev/null)" = "mcp-qa $(manifest_value version)" ]
}

# A binary that is built here depends on the system's C library. Containers do not have the runner's
# ImageOS, so the system is asked too.
binary_key() {
  local source system
  source=$(
    cd "$GITHUB_ACTION_PATH" &&
      find Cargo.toml Cargo.lock src templates -type f | LC_ALL=C sort | xargs cat | sha256
  )
  system=$(
    cat /etc/os-release 2>/dev/null || true
    ldd --version 2>&1 || true
  )
  echo "mcp-qa-binary-$RUNNER_OS-$RUNNER_ARCH-$(digest "$source" "${ImageOS:-}" "$system")"
}

# The targets of the release workflow. Those for Linux are static, and so run in any container.
release_target() {
  case $RUNNER_OS-$RUNNER_ARCH in
    Linux-X64) echo x86_64-unknown-linux-musl ;;
    Linux-ARM64) echo aarch64-unknown-linux-musl ;;
    macOS-ARM64) echo aarch64-apple-darwin ;;
    Windows-X64) echo x86_64-pc-windows-msvc ;;
  esac
}

# Puts the release's binary in place, if there is one. A wrong checksum ends the job.
download_release() (
  local target name archive file wanted
  target=$(release_target)
  # Inside another composite action, GitHub may give that one's ref. So it must be our own version.
  if [ "${ACTION_REF:-}" != "v$(manifest_value version)" ] || [ -z "$target" ]; then return; fi
  name=mcp-qa-$ACTION_REF-$target
  if [ "$RUNNER_OS" = Windows ]; then archive=$name.zip; else archive=$name.tar.gz; fi
  # From inside the folder, since tar takes a path with a Windows drive for a remote one.
  mkdir -p "$action_temp/download"
  cd "$action_temp/download" || exit
  for file in SHA256SUMS "$archive"; do
    if ! curl --fail --silent --show-error --location --retry 3 --max-time 120 --output "$file" \
      "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF/$file"; then
      warn "$file of $ACTION_REF could not be downloaded, so mcp-qa is built from its source."
      return
    fi
  done
  wanted=$(awk -v file="$archive" '$2 == file { print $1 }' SHA256SUMS)
  if [ "$(sha256 <"$archive")" != "$wanted" ]; then
    refuse "$archive does not have the checksum that SHA256SUMS gives. Run the job again, or use the Action at a commit, which builds it."
  fi
  if [ "$RUNNER_OS" = Windows ]; then
    unzip -q -o "$archive"
    mv "$name/mcp-qa.exe" ../bin/
  else
    tar -xzf "$archive"
    mv "$name/mcp-qa" ../bin/
  fi
  binary_runs || warn "The binary of $ACTION_REF does not run here, so mcp-qa is built from its source."
)

download() {
  local key
  key=$(binary_key)
  # An earlier step of this job may have left the binary, or that of another version of the Action.
  if [ "$(cat "$action_temp/binary-key" 2>/dev/null)" != "$key" ]; then
    rm -rf "${action_temp:?}/bin"
    mkdir "$action_temp/bin"
    download_release
    echo "$key" >"$action_temp/binary-key"
  fi
  echo "$action_temp/bin" >>"$GITHUB_PATH"
  output folder "$action_temp/bin"
  output key "$key"
  if binary_runs; then output is-ready true; fi
}

build() {
  local rust cargo=(cargo)
  if binary_runs; then return; fi
  rust=$(manifest_value rust-version)
  # The job's Rust and its settings are meant for the project under test.
  unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_RUSTFLAGS CARGO_BUILD_TARGET RUSTC RUSTC_WRAPPER
  # With a home of its own, rustup changes none of the job's toolchains.
  if command -v rustup >/dev/null &&
    RUSTUP_HOME=$action_temp/rustup rustup toolchain install "$rust" --profile minimal --no-self-update; then
    cargo=(env "RUSTUP_HOME=$action_temp/rustup" rustup run "$rust" cargo)
  elif command -v cargo >/dev/null; then
    warn "rustup could not install Rust $rust, so mcp-qa is built with the job's own Rust."
  else
    refuse "mcp-qa must be built, and this job has no Rust. Use the Action at a release tag in a job that has curl, or install rustup first."
  fi
  # From its own folder, so that the toolchain file and Cargo config of the project do not apply.
  (
    cd "$GITHUB_ACTION_PATH" || exit
    "${cargo[@]}" install --locked --force --path . --root "$action_temp" --target-dir "$action_temp/target"
  )
  output is-built true
}
