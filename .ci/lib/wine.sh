# shellcheck shell=bash
# Sets a shell up to run Windows programs with `wine`, in a prefix of the project's own.

need_packages wine wine64 g++-mingw-w64-x86-64-posix
# The prefix has a link to the root of the disk, which tools that walk the checkout would follow.
export WINEPREFIX=${XDG_CACHE_HOME:-$HOME/.cache}/skillforge-wine
export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=d'
wine_program=/usr/lib/wine/wine64

wine() {
  "$wine_program" "$@"
}

prepare_wine_prefix() {
  local system=$WINEPREFIX/drive_c/windows/system32
  mkdir -p "$WINEPREFIX/temp"
  wine wineboot --init
  # Cargo gives the tests paths without a drive, which work only while the current folder is on Wine's Z:.
  for name in TEMP TMP; do
    wine reg add 'HKCU\Environment' /f /v $name /d "Z:${WINEPREFIX//\//\\}\\temp" >/dev/null
  done
  # Wine 8 lacks the one function of Windows 10 that Rust takes its random numbers from.
  [ -f "$system/bcryptprimitives.dll" ] || x86_64-w64-mingw32-gcc-posix -shared -x c - -ladvapi32 \
    -o "$system/bcryptprimitives.dll" <<'C'
unsigned char SystemFunction036(void *buffer, unsigned long length);
int ProcessPrng(void *buffer, unsigned long long length) { return SystemFunction036(buffer, length); }
C
  /usr/lib/wine/wineserver --wait
  touch "$WINEPREFIX/ready"
}

[ -f "$WINEPREFIX/ready" ] || prepare_wine_prefix
# With a program that keeps Wine's services up, each other one starts in a moment. This ends with the shell.
wine cmd < <(tail --pid=$$ --follow /dev/null) >/dev/null 2>&1 &
