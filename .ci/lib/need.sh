# shellcheck shell=bash

# need_packages PACKAGE...: installs these Debian packages, unless all are there.
need_packages() {
  [ "$(dpkg-query --show --showformat='${db:Status-Status}\n' "$@" 2>&1 | sort --unique)" != installed ] || return 0
  local as_root=()
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# need_python_tools: puts the pinned linter, type checker and wheel builder on PATH.
need_python_tools() {
  local tools=$PWD/target/python-tools
  if [ ! -x "$tools/bin/hatchling" ]; then
    python3 -m venv --clear "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0 hatchling
  fi
  PATH=$tools/bin:$PATH
}
