# shellcheck shell=bash
# What the Action's tasks share. action.yml gives the variables.

work=$(mktemp -d "$RUNNER_TEMP/cidash.XXXXXX")
history=--db=$work/cidash.db

# The lines of a text that are not blank, without the blanks around them.
lines() {
    sed -E 's/^\s+|\s+$//g; /^$/d' <<<"$1"
}

# The reserve is for saving, deploying and the repository's other workflows, which all share one
# hourly limit.
fetch() {
    local options
    mapfile -t options < <(lines "$FETCH_OPTIONS")
    cidash fetch "$history" --reserve=100 "${options[@]}" "$@"
}
