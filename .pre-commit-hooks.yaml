# Hooks for https://pre-commit.com. They run the wavelift that is on PATH, on the whole project:
# a change in one file can make a hazard in another.
- id: wavelift-check
  name: wavelift check
  description: Reports code that would go wrong on AMD GPUs.
  entry: wavelift check --quiet
  args: [.]
  language: system
  pass_filenames: false
  files: '(?i)\.(cuh?|hip|[ch](c|h|pp|xx)?|in[cl]|cmake|mk|wavelift)$|(CMakeLists\.txt|makefile)$'

- id: wavelift-verify
  name: wavelift port is up to date
  description: Fails if the checked-in port is stale. Its arguments are those of `wavelift port`.
  entry: wavelift port --verify-up-to-date --quiet
  args: [.]
  language: system
  pass_filenames: false
  always_run: true
