# Completion is made from the program's own --help, so a cross build that cannot run it has none.
if meson.can_run_host_binaries()
  foreach shell, place : {
    'bash': [get_option('datadir') / 'bash-completion/completions', 'cidash.bash'],
    'fish': [get_option('datadir') / 'fish/vendor_completions.d', 'cidash.fish'],
    'zsh': [get_option('zsh_completion_dir'), '_cidash'],
  }
    custom_target(shell + ' completion',
      output: place[1],
      command: [python, files('completion.py'), shell, cidash],
      capture: true,
      install: true,
      install_dir: place[0],
    )
  endforeach
endif
