# shellcheck shell=bash
# Completes glfx-render's options, effects and their properties. All else is a file.

_glfx_render_effects() {
  "$1" --list 2>/dev/null | cut -d ' ' -f 1
}

# Inside quotes, $2 holds all the effects so far, and only its last word is completed.
_glfx_render_in_effects() {
  local last=${2##*[ \!\[\|]} link=${2##*[\!\[\|]} names effect
  link=${link#"${link%%[! ]*}"}
  effect=${link%% *}
  if [[ $link == *' '* ]]; then
    names=$("$1" --describe "$effect" 2>/dev/null | grep -oP '^  \K[a-z0-9-]+=')
  else
    names=$(_glfx_render_effects "$1")
  fi
  compgen -P "${2%"$last"}" -W "$names" -- "$last"
}

_glfx_render() {
  local program=$1 word=$2 previous=$3
  if [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$("$program" --help | grep -oP '^ +(-\w, )?\K--[a-z-]+')" -- "$word")
  elif [[ $previous == --describe ]]; then
    mapfile -t COMPREPLY < <(compgen -f -W "$(_glfx_render_effects "$program")" -- "$word")
  elif [[ ${COMP_WORDS[COMP_CWORD]} == [\'\"]* ]] && ((COMP_CWORD > 2)); then
    mapfile -t COMPREPLY < <(_glfx_render_in_effects "$program" "$word")
    compopt -o nospace 2>/dev/null
  elif ((COMP_CWORD > 2)) && [[ $word && $previous != -* ]]; then
    mapfile -t COMPREPLY < <(compgen -f -W "$(_glfx_render_effects "$program")" -- "$word")
    compopt -o filenames 2>/dev/null
  fi
}

complete -o default -F _glfx_render glfx-render
