- id: backend-tidy
  name: backend-tidy
  description: Blocks a commit that introduces a fault in a PyTorch backend or in Vulkan code
  entry: scripts/pre-commit-hook
  language: script
  # Deleting a file can introduce a finding, and pre-commit lists no deleted files.
  always_run: true
  pass_filenames: false
