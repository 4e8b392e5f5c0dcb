embedded += files('cidash.ini', 'release.md', 'workflow.yml')
