# shellcheck shell=bash

# Installs Debian packages if that needs no password. Otherwise it says what to run, and fails.
install_packages() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  if ((EUID != 0)); then apt=(sudo --non-interactive "${apt[@]}"); fi
  if command -v apt-get >/dev/null; then
    echo "Installing $*" >&2
    "${apt[@]}" update && "${apt[@]}" install --yes --no-install-recommends "$@" >/dev/null && return
  fi
  echo "Could not install $*. On Debian or Ubuntu, run: sudo apt-get install $*" >&2
  return 1
}
