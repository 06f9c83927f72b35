name: Tools
description: Installs what the engine for one system is built with.

inputs:
  system:
    description: linux, web, windows or macos
    required: true

runs:
  using: composite
  steps:
    - run: rustup default 1.95.0
      shell: bash
    # On Linux, the system's own Python is the one that is carried.
    - if: runner.os == 'Linux'
      run: scripts/setup.sh "$SYSTEM"
      shell: bash
      env:
        SYSTEM: ${{ inputs.system }}
    - if: runner.os != 'Linux'
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
    - if: runner.os != 'Linux'
      uses: mamba-org/setup-micromamba@v2
