# Sourced by the scripts: the Debian packages that each step needs, and how to get them.

# LLVM's CMake files name zlib and zstd, though Tessel calls neither.
BUILD_PACKAGES=(cmake ninja-build clang-22 llvm-22 llvm-22-dev llvm-22-tools librange-v3-dev
                libzstd-dev zlib1g-dev libgtest-dev libgmock-dev python3)
TEST_PACKAGES=(lld-22 qemu-user csmith libcsmith-dev libz3-dev graphviz oclgrind
               libstdc++-12-dev-riscv64-cross libstdc++-12-dev-arm64-cross)
SANITIZER_PACKAGES=(libclang-rt-22-dev)
BENCHMARK_PACKAGES=(libbenchmark-dev time)
PACKAGING_PACKAGES=(dpkg-dev file g++ git)
LINT_PACKAGES=(clang-format-22 clang-tidy-22 flake8 mypy git)

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

has_header() {
  [[ -f /usr/include/$1 || -f /usr/local/include/$1 ]] ||
    echo "#include <$1>" | clang++-22 -x c++ -E -
}

# Whether a package is there or, on another system, what Tessel uses of it.
has_package() {
  if is_debian_12; then
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1") == installed ]]
    return
  fi
  case $1 in
    ninja-build) command -v ninja ;;
    llvm-22) command -v llc-22 ;;
    llvm-22-dev) [[ -f $(llvm-config-22 --cmakedir)/LLVMConfig.cmake ]] ;;
    llvm-22-tools) [[ -x $(llvm-config-22 --bindir)/FileCheck ]] ;;
    librange-v3-dev) has_header range/v3/version.hpp ;;
    libzstd-dev) has_header zstd.h ;;
    zlib1g-dev) has_header zlib.h ;;
    libgtest-dev) has_header gtest/gtest.h ;;
    libgmock-dev) has_header gmock/gmock.h ;;
    libclang-rt-22-dev) [[ -d $(clang-22 --print-resource-dir)/lib ]] ;;
    libz3-dev) has_header z3.h ;;
    libbenchmark-dev) has_header benchmark/benchmark.h ;;
    dpkg-dev) command -v dpkg-shlibdeps ;;
    time) type -P time ;;
    graphviz) command -v dot ;;
    lld-22) command -v ld.lld-22 ;;
    qemu-user) command -v qemu-riscv32 qemu-riscv64 qemu-aarch64 ;;
    *-riscv64-cross) [[ -d /usr/riscv64-linux-gnu/include/c++ ]] ;;
    *-arm64-cross) [[ -d /usr/aarch64-linux-gnu/include/c++ ]] ;;
    xz-utils) command -v xz ;;
    libcsmith-dev) has_header csmith/csmith_minimal.h ;;
    *) command -v "$1" ;;
  esac
}

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
}

# Installs those of its arguments that are missing. Elsewhere than Debian 12 it names them.
require_packages() {
  local package missing=()
  for package in "$@"; do
    has_package "$package" &>/dev/null || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! is_debian_12; then
    echo "error: install these, as Debian 12 names them, and try again: ${missing[*]}" >&2
    exit 1
  fi
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "error: as root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  echo "Installing ${missing[*]}"
  apt_get update
  apt_get install --yes --no-install-recommends "${missing[@]}"
}

# Builds the targets given after a preset's name, or all that it has.
build_preset() {
  cmake --preset "$1" --log-level=WARNING >/dev/null
  cmake --build --preset "$1" --parallel "$(nproc)" ${2:+--target "${@:2}"}
}

build_release() { build_preset release "$@"; }

# Runs one of the scripts that take real code through tessel-llc, once TOOLS are built.
run_on_kernels() {
  require_packages "${BUILD_PACKAGES[@]}"
  if [[ " $* " != *" --help "* && " $* " != *" -h "* ]]; then
    # The kernels come from Debian's packages, which apt finds only once it has its lists.
    if is_debian_12 && [[ ! -d build/kernels/packages && -z $(apt-cache madison darktable) ]]; then
      apt_get update
    fi
    build_release "${TOOLS[@]}"
  fi
  PYTHONPATH=utils/dev exec python3 -B "utils/$1" "${@:2}"
}
