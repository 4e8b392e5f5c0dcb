executable('print-commands', 'print_commands.c', dependencies: core)
