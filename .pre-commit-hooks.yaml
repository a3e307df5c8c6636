- id: backend-tidy
  name: backend-tidy
  description: Blocks a commit that introduces a fault in a PyTorch backend or in Vulkan code
  entry: scripts/pre-commit-hook
  language: script
  # Not again for each message and checkout. Debian 12's pre-commit knows only these names.
  stages: [commit, merge-commit, push, manual]
  # Deleting a file can introduce a finding, and pre-commit lists no deleted files.
  always_run: true
  pass_filenames: false
