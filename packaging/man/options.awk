# Turns "@program FAMILY NAME" lines, each followed by that program's --help, into man sections.
# An option that several programs describe alike stands once.

function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return "\\&" text
}

function end_option(    fallback, key) {
    if (usage == "")
        return
    fallback = ""
    if (match(help, / Default: [^ ]*\.$/)) {
        fallback = substr(help, RSTART)
        help = substr(help, 1, RSTART - 1)
    }
    key = usage "\n" help
    if (!(key in default_of)) {
        option[++options] = key
        default_of[key] = fallback
    } else if (default_of[key] != fallback) {
        default_of[key] = " The default depends on the program; see its --help."
    }
    takes[key, program] = 1
    usage = ""
}

# Names whole families where it can, and else the shorter of those that take it and those that do not.
function takers(key,    f, p, names, count, with, without, taking, text, everyone) {
    everyone = 1
    text = ""
    for (f = 1; f <= families; f++) {
        count = split(members[family[f]], names, " ")
        with = without = ""
        taking = 0
        for (p = 1; p <= count; p++) {
            if ((key, names[p]) in takes)
                with = with (taking++ ? ", " : "") names[p]
            else
                without = without (without == "" ? "" : ", ") names[p]
        }
        everyone = everyone && taking == count
        if (taking == count)
            with = family[f]
        else if (2 * taking > count)
            with = family[f] " except " without
        if (taking > 0)
            text = text (text == "" ? "" : "; ") with
    }
    return everyone ? "all" : text
}

/^        [^ ]/ && usage != "" {
    help = help (help == "" ? "" : " ") substr($0, 9)
    next
}

{ end_option() }

$1 == "@program" {
    if (!($2 in members))
        family[++families] = $2
    program = $3
    members[$2] = members[$2] " " program
}

/^  -/ {
    usage = substr($0, 3)
    help = ""
}

END {
    end_option()
    if (families == 0) {
        print ".SH OPTIONS\nEach program lists its options with \\fB\\-\\-help\\fR."
        exit
    }
    print ".SH PROGRAMS"
    for (i = 1; i <= families; i++)
        print ".TP\n.B " roff(family[i]) "\n" roff(substr(members[family[i]], 2))
    print ".SH OPTIONS"
    for (i = 1; i <= options; i++) {
        split(option[i], parts, "\n")
        print ".TP\n\\fB" roff(parts[1]) "\\fR\n" roff(parts[2] default_of[option[i]])
        print ".br\n" roff("Programs: " takers(option[i]) ".")
    }
}
