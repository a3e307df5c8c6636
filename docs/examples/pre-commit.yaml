  - repo: https://github.com/OWNER/backend-tidy
    rev: v0.2.0
    hooks:
      - id: backend-tidy
