# Keeps this project's CI history in the package `cidash-history`, and publishes its dashboard.
# It needs a pipeline schedule, and an access token with the scope read_api and the role Maintainer
# in the masked, protected variable GITLAB_TOKEN.
pages:
  stage: .post
  needs: []
  inherit:
    default: [tags]
  image: debian:12
  timeout: 2h
  variables:
    GIT_DEPTH: 0 # all commits, for the suspects of an incident
  # Each job builds on the history that the last one saved.
  resource_group: cidash
  rules:
    - if: $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH
      when: never
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
    - if: $CI_PIPELINE_SOURCE == "push"
      changes: [cidash.ini, notes/**/*, .gitlab/cidash.yml, .gitlab/cidash/**/*]
  cache:
    key:
      prefix: cidash
      files: [.gitlab/cidash/source.tar.gz]
    paths: [.cidash/bin]
    when: always
  script:
    - bash .gitlab/cidash/action/install .cidash/bin
    - export PATH="$PWD/.cidash/bin:$PATH" history="--db=$(mktemp -d)/cidash.db"
    - cidash restore "$history" "$CI_PROJECT_URL"
    # GitLab deploys only after a job that passed, so what fails in part is a warning here.
    - cidash fetch "$history" --since=90d "$CI_PROJECT_URL" || echo "Some runs are missing."
    - rm -rf public
    - cidash build "$history" --allow-empty public
    - cidash may-publish "$history" "$CI_PROJECT_URL"
    - cidash save "$history" "$CI_PROJECT_URL" || echo "The history was not saved."
  artifacts:
    paths: [public]
