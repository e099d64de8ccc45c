# shellcheck shell=bash
# Sets a shell up to build for old Linux systems too. Afterwards `cargo_linux build ...` builds a release into $linux_out.

linux_target=x86_64-unknown-linux-gnu
linux_dir=$PWD/target/linux
# shellcheck disable=SC2034 # For the script that reads this one.
linux_out=$linux_dir/$linux_target/release
# A program needs the version of glibc that it was linked against, so that is not the build machine's own.
oldest_glibc=2.17
linux_tools=$linux_dir/toolchain/bin/x86_64-conda-linux-gnu-

cargo_linux() {
  # The C++ library is linked in.
  env CARGO_TARGET_DIR="$linux_dir" \
    CC_x86_64_unknown_linux_gnu="${linux_tools}gcc" \
    CXX_x86_64_unknown_linux_gnu="${linux_tools}g++" \
    CXXSTDLIB_x86_64_unknown_linux_gnu=static:-bundle=stdc++ \
    CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER="${linux_tools}gcc" \
    cargo "$1" --locked --release --target "$linux_target" "${@:2}"
}

if [ ! -x "${linux_tools}g++" ]; then
  micromamba create --yes --quiet --prefix "$linux_dir/toolchain" --channel conda-forge \
    gxx_impl_linux-64=10.4 "sysroot_linux-64=$oldest_glibc"
fi
