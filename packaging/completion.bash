# Bash completion for throng and throng-mpi. It reads subcommands, flags, options and names from the
# shellcheck shell=bash
# command's own help and lists, and needs nothing of the bash-completion package.
#
# The helpers share _throng's variables: command, subcommand, help, and word, which is the part that
# is being completed.

# Each term of a help or a list on a line, with its title and its whole meaning: TITLE\tTERM\tMEANING.
_throng_terms() {
    "$command" "$@" 2> /dev/null | awk '
        /^[^ ]/ { title = $0 }
        title !~ /:$/ || title == "Examples:" { next }
        /^     / { sub(/^ +/, ""); printf " %s", $0; next }
        /^ / { sub(/^ +/, ""); sub(/  +|$/, "\t"); printf "\n%s\t%s", title, $0 }
        END { print "" }'
}

# _throng_select CONDITION: the terms of standard input for which an awk condition holds.
_throng_select() {
    awk -F '\t' "NF && $1 { print \$2 }"
}

# Offers those lines of standard input that begin with the word.
_throng_offer() {
    local candidate
    while IFS= read -r candidate; do
        if [[ $candidate && $candidate == "$word"* ]]; then COMPREPLY+=("$candidate"); fi
    done
}

# _throng_offer_paths -f|-d
_throng_offer_paths() {
    local before=${#COMPREPLY[@]}
    mapfile -t -O "$before" COMPREPLY < <(compgen "$1" -- "$word")
    if ((${#COMPREPLY[@]} > before)); then compopt -o filenames 2> /dev/null; fi
}

# shellcheck disable=SC2016 # awk's fields
_throng_algorithms() {
    local own
    own=$(_throng_select '$1 ~ /for --set:$/ && $2 !~ /=/' <<< "$help")
    if [[ $own ]]; then echo "$own"; else _throng_terms list algorithms | _throng_select '$2 !~ /=/'; fi
}

# The built-in problems and, once a colon is typed, the variants that are plain words.
_throng_problems() {
    _throng_terms list problems | awk -F '\t' -v typed="$word" '
        !NF || /not by name|from a file/ { next }
        typed !~ /:/ { print $2; next }
        match($3, /; [a-z|]+\)$/) {
            count = split(substr($3, RSTART + 2), variants, /[|)]/)
            for (i = 1; i < count; i++) print $2 ":" variants[i]
        }'
}

# The common options, and those of the method that the line names, or else of every method.
_throng_method_options() {
    local pattern='--algorithm[ =]+([^ ]*,)?([[:alnum:]_.-]+)' method=
    if [[ $COMP_LINE =~ $pattern ]]; then method=${BASH_REMATCH[2]}; fi
    _throng_terms solve --help | awk -F '\t' -v wanted="$method" '
        $1 !~ /for --set:$/ { next }
        $2 !~ /=/ { method = $2; next }
        $1 !~ /^Algorithms/ || wanted == "" || method == tolower(wanted) { print $2 }'
}

# OPTION= and, once that is typed, the choices of all options of that name.
# shellcheck disable=SC2016 # awk's fields
_throng_offer_options() {
    local options
    case $subcommand in
    solve | bench) options=$(_throng_method_options) ;;
    *) options=$(_throng_select '$1 ~ /for --set:$/ && $2 ~ /=/' <<< "$help") ;;
    esac
    if [[ $word == *=* ]]; then
        options=$(grep "^${word%%=*}=.*|" <<< "$options")
        word=${word#*=}
        _throng_offer < <(cut -d = -f 2 <<< "$options" | tr '|' '\n' | sort -u)
    else
        _throng_offer < <(grep -o '^[^=]*=' <<< "$options" | sort -u)
        compopt -o nospace 2> /dev/null
    fi
}

# The choices that the help gives only in prose. The tests look for each there.
_throng_choices() {
    case $1 in
    --against) echo evaluations seconds ;;
    --backend) echo auto cpu cuda ;;
    --deadlines) echo fixed proportional ;;
    --fitness) echo density dunn dbcv ;;
    --intervals) echo none profile ;;
    --integrator) echo auto cash-karp rkc ;;
    --kind) echo convergence targets front ;;
    --metric) echo euclidean manhattan maximum great-circle matrix ;;
    --window) echo latest earliest ;;
    esac
}

# _throng_offer_value FLAG PLACEHOLDER, such as --data NAME=FILE.
_throng_offer_value() {
    case "$1 $2" in
    --algorithm\ *,*)
        local earlier=${word%"${word##*,}"}
        if [[ ${word#"$earlier"} == *:* ]]; then
            word=${word##*:}
            _throng_offer_options
        else
            _throng_offer < <(_throng_algorithms | awk -v earlier="$earlier" '{ print earlier $0 }')
        fi
        ;;
    --algorithm\ *) _throng_offer < <(_throng_algorithms) ;;
    --set\ *) _throng_offer_options ;;
    *=FILE)
        [[ $word == *=* ]] || return
        word=${word#*=}
        _throng_offer_paths -f
        ;;
    *FILE* | *PROGRAM) _throng_offer_paths -f ;;
    *DIR) _throng_offer_paths -d ;;
    *\|*) _throng_offer < <(tr '|' '\n' <<< "$2" | grep '^[a-z]') ;;
    *) _throng_offer < <(_throng_choices "$1" | tr ' ' '\n') ;;
    esac
}

_throng_offer_operand() {
    local usage
    usage=$("$command" "$subcommand" --help 2> /dev/null | sed -n "1s/.* $subcommand //p")
    case $usage in
    PROBLEM*) _throng_offer < <(_throng_problems) && _throng_offer_paths -f ;;
    SUITE*) _throng_offer < <(_throng_terms list suites | _throng_select 1) && _throng_offer_paths -d ;;
    FILE*) _throng_offer_paths -f ;;
    DIR*) if [[ $subcommand == plot ]]; then _throng_offer_paths -f; else _throng_offer_paths -d; fi ;;
    *\|*) _throng_offer < <(tr '][|' '\n' <<< "${usage%% *}") ;;
    *) _throng_offer_flags ;;
    esac
}

_throng_offer_flags() {
    _throng_offer < <(cut -f 2 <<< "$help" | grep -o '^-[^ ]*' && echo --help)
}

# What the help calls a flag's value; nothing for a switch.
_throng_placeholder() {
    cut -f 2 <<< "$help" | awk -v flag="$1" '$1 == flag { print $2 }'
}

_throng() {
    local command=${1/#\~\//$HOME/} subcommand help words word previous placeholder
    command=${command%-mpi} # it has the same help, and starts no MPI
    # Not COMP_WORDS, which is also split at each = and colon. The dot keeps an empty last word.
    local line=${COMP_LINE:0:COMP_POINT}
    if [[ $line == *[\'\"]"$2" ]]; then line=${line%?"$2"}${2// /\\ }; fi # an open quote
    # shellcheck disable=SC2162 # a backslash joins words, as in the shell
    read -a words <<< "$line."
    word=${words[-1]%.}
    previous=${words[-2]}
    subcommand=${words[1]}
    COMPREPLY=()

    if ((${#words[@]} == 2)); then
        _throng_offer < <(_throng_terms --help | _throng_select 1)
        [[ $word != -* ]] || _throng_offer < <(printf '%s\n' --help --version)
        return 0
    fi

    help=$(_throng_terms "$subcommand" --help)
    if [[ $word == --*=* ]]; then
        previous=${word%%=*}
        word=${word#*=}
    fi
    placeholder=$([[ $previous != -* ]] || _throng_placeholder "$previous")
    if [[ $placeholder ]]; then
        _throng_offer_value "$previous" "$placeholder"
    elif [[ $word == -* ]]; then
        _throng_offer_flags
    else
        _throng_offer_operand
    fi

    # Readline replaces only what follows the last colon.
    if [[ $word == *:* && $COMP_WORDBREAKS == *:* && $2 != *:* ]]; then
        COMPREPLY=("${COMPREPLY[@]#"${word%:*}:"}")
    fi
    return 0
}

complete -F _throng throng throng-mpi
