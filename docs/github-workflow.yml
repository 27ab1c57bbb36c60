# Ports a CUDA project, builds it for CDNA and RDNA, and tests it at both wavefront widths, on a
# runner with no GPU. Copy it to .github/workflows/, and set the repository variables
# WAVELIFT_REPOSITORY (owner/name) and WAVELIFT_COMMIT.
name: AMD
on: [push, pull_request]
permissions:
  contents: read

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

      # Add -D NAME=VALUE to turn the project's tests on, or -- COMMAND to run something else.
      - id: test
        name: Port, build and test
        run: wavelift test . --format github --report amd-report.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: amd-report
          path: amd-report.html
