# Ports a CUDA project, builds it for CDNA and RDNA, and tests it at both wavefront widths, on a
# runner with no GPU. Copy it to .github/workflows/, and set the repository variables
# WAVELIFT_REPOSITORY (owner/name) and WAVELIFT_COMMIT.
name: AMD
on: [push, pull_request]
permissions:
  contents: read

env:
  # The project's folder, and its tests, each of which is one source with a main().
  PROJECT: .
  TESTS: sum.cu

jobs:
  amd:
    runs-on: ubuntu-latest
    container: debian:12
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.WAVELIFT_REPOSITORY }}
          ref: ${{ vars.WAVELIFT_COMMIT }}
      - name: Move wavelift out of the workspace
        run: mkdir /opt/wavelift && find . -mindepth 1 -maxdepth 1 -exec mv -t /opt/wavelift {} +
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: wavelift-${{ vars.WAVELIFT_COMMIT }}
      - name: Install wavelift and ROCm's headers
        run: |
          /opt/wavelift/tools/dev/setup -DWAVELIFT_BUILD_TESTS=OFF
          /opt/wavelift/tools/dev/rocm-prefix /opt/rocm
          echo /opt/wavelift/build/bin >> "$GITHUB_PATH"
          echo ROCM_PATH=/opt/rocm >> "$GITHUB_ENV"
      - uses: actions/checkout@v4

      - id: port
        name: Port
        run: wavelift port "$PROJECT" -o hip --format github --report amd-report.html
      - id: build
        name: Build for gfx90a and gfx1100
        run: |
          find hip -name .wavelift-state -prune -o \( -name '*.cu' -o -name '*.hip' \) -print0 |
            xargs -0 -I{} clang++-22 -x hip --rocm-path="$ROCM_PATH" -I hip \
              --offload-arch=gfx90a --offload-arch=gfx1100 -c {} -o {}.o
      - id: test
        name: Test in the simulator
        run: |
          for test in $TESTS; do
            wavelift run --arch gfx90a --arch gfx1100 -I hip "hip/$test"
          done
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: amd-report
          path: amd-report.html
