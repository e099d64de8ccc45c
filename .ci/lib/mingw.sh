# shellcheck shell=bash
# Sets a shell up to build for Windows. Afterwards `cargo_windows build ...` builds a release into $windows_out.

windows_target=x86_64-pc-windows-gnu
windows_dir=$PWD/target/windows
# shellcheck disable=SC2034 # For the script that reads this one.
windows_out=$windows_dir/$windows_target/release
windows_path=$PATH
windows_options=()
windows_env=(
  "CARGO_TARGET_DIR=$windows_dir"
  CC_x86_64_pc_windows_gnu=x86_64-w64-mingw32-gcc-posix
  CXX_x86_64_pc_windows_gnu=x86_64-w64-mingw32-g++-posix
  CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=x86_64-w64-mingw32-gcc-posix
  # The C++ library is linked in, so that no DLL of MinGW's has to be shipped.
  CXXSTDLIB_x86_64_pc_windows_gnu=static:-bundle=stdc++
)

# Where rustup cannot fetch the standard library for Windows, Cargo builds it, in a copy of the toolchain.
prepare_standard_library_source() {
  local toolchain
  toolchain=$windows_dir/toolchain-$(rustc --version | cut -d ' ' -f 2)
  local source=$toolchain/lib/rustlib/src/rust objects=$toolchain/lib/rustlib/$windows_target/lib
  if [ ! -f "$objects/rsend.o" ]; then
    rm -rf "$toolchain"
    micromamba create --yes --quiet --no-deps --prefix "$toolchain" --channel conda-forge "rust-src=${toolchain##*-}"
    cp -rT "$(rustc --print sysroot)/bin" "$toolchain/bin"
    cp -rT "$(rustc --print sysroot)/lib" "$toolchain/lib"
    mkdir -p "$objects"
    for name in rsbegin rsend; do
      RUSTC_BOOTSTRAP=1 "$toolchain/bin/rustc" --target "$windows_target" --emit=obj \
        -o "$objects/$name.o" "$source/library/rtstartup/$name.rs"
    done
  fi
  windows_path=$toolchain/bin:$PATH
  windows_env+=(RUSTC_BOOTSTRAP=1)
  windows_options+=(-Zbuild-std)
}

cargo_windows() {
  env PATH="$windows_path" "${windows_env[@]}" \
    cargo "$1" --locked --release --target "$windows_target" "${windows_options[@]}" "${@:2}"
}

need_packages g++-mingw-w64-x86-64-posix
if ! rustup target add "$windows_target" 2>/dev/null; then
  prepare_standard_library_source
fi
