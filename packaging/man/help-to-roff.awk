# Turns what cli/help.c prints into man macros. The input is blocks between empty lines: a usage
# line, prose, indented code, or a title over examples or over terms and their meanings.

BEGIN {
    RS = ""
    FS = "\n"
    # As they are, these would be typeset, and could not be searched for or pasted.
    glyph["\\"] = "\\e"
    glyph["-"] = "\\-"
    glyph["'"] = "\\(aq"
    glyph["\""] = "\\(dq"
    glyph["`"] = "\\(ga"
    glyph["^"] = "\\(ha"
    glyph["~"] = "\\(ti"
}

function escaped(text,    result, i, c) {
    result = text ~ /^\./ ? "\\&" : ""
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        result = result (c in glyph ? glyph[c] : c)
    }
    return result
}

function print_lines(first,    i) {
    for (i = first; i <= NF; i++)
        print escaped($i)
}

function print_code(first) {
    print ".EX"
    print_lines(first)
    print ".EE"
}

# A term is indented by 2, or by 4 under another. Its meaning follows a gap, or lies further in.
function print_definitions(first,    i, line, indent, gap, nested) {
    for (i = first; i <= NF; i++) {
        indent = match($i, /[^ ]/) - 1
        line = substr($i, indent + 1)
        if (indent > 4) {
            print escaped(line)
            continue
        }
        if ((indent == 4) != nested)
            print (nested ? ".RE" : ".RS")
        nested = indent == 4
        gap = match(line "  ", /  +/)
        print ".TP\n\\fB" escaped(substr(line, 1, gap - 1)) "\\fR"
        if (gap + RLENGTH <= length(line))
            print escaped(substr(line, gap + RLENGTH))
    }
    if (nested)
        print ".RE"
}

/^Usage: / {
    print ".SS " escaped(substr($1, length("Usage: ") + 1))
    after_heading = 1
    next
}

{
    if (!after_heading)
        print ".PP"
    after_heading = 0
}

$1 ~ /^[^ ].*:$/ && $2 ~ /^ / {
    print "\\fI" escaped($1) "\\fR"
    if ($1 == "Examples:")
        print_code(2)
    else
        print_definitions(2)
    next
}

/^ / {
    print_code(1)
    next
}

{ print_lines(1) }
