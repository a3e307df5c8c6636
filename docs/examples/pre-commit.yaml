  - repo: https://github.com/OWNER/backend-tidy
    rev: v0.1.0
    hooks:
      - id: backend-tidy
