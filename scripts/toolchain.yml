# What builds, checks and tests Ringsmith. After a change, `make lock` writes toolchain.lock, which
# is what setup.sh installs. lock.py adds MLIR.
channels: [conda-forge]
dependencies:
  # The sysroot's glibc is the oldest that the compiler and its programs run on.
  - sysroot_linux-64=2.28
  - gxx=12.4
  - bison=3.8
  - ccache=4
  - cmake=4
  - flex=2.6
  - ninja=1
  - patchelf=0.19
  - python=3.11
  - lld=22.1.0
  - llvmdev=22.1.0
  - libxml2-16=2.15.4=hbdfff7e_1 # Without ICU, of 35 MB, which an installation would carry.

  # Programs link these statically. Later builds of GMP and libsodium have no archives.
  - gmp=6.3.0=h59595ed_1
  - libsodium=1.0.18
  - xxhash=0.8
  - zlib=1.3
  - cli11=2.3
  - nlohmann_json=3.11

  # The compiler loads these.
  - cadical=2.1
  - libonnx=1.22
  - mpfr=4.2

  # Lint, tests and benchmarks.
  - benchmark=1.9
  - clang-tools=22.1.0
  - clangxx=22.1.0
  - compiler-rt=22.1.0
  - gtest=1.17
  - iverilog=11
  - libclang13=22.1.0
  - lit=22
  - openssl=3
  - shellcheck=0.11
  - time=1
