backend-tidy:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # GitLab shows a report only where the target branch has one too.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
  cache:
    key: backend-tidy
    paths: [.cache/backend-tidy]
    when: always
  before_script:
    # A CI/CD variable of yours, which says where you keep the wheel.
    - pip install "$BACKEND_TIDY_WHEEL"
    - pip install torch # With 'compile: torch'.
    - pip install cmake && cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON # With a compilation database.
  script:
    # The first is set where the pipeline runs on a merge with the target branch.
    - >-
      backend-tidy check --fail-on-incomplete
      --since "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD}}"
      --cache-dir .cache/backend-tidy --format gitlab -o gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
