# Dependencies in the C code point down only.

load helpers

# From the bottom. A folder of c/util includes only those before it.
LAYERS=(base data memory gpu check options mpi failure report measure driver)

# upward_includes UTIL: prints them, and any folder that is no layer.
upward_includes() {
    (cd "$1" && grep -rHoE --include='*.[ch]' --include='*.cu' '^#include "[^"]*/' .) |
        awk -F '[/"]' -v layers="${LAYERS[*]}" '
            BEGIN { for (i = split(layers, name, " "); i > 0; i--) height[name[i]] = i }
            { own = $2; included = $(NF - 1) }
            !(own in height) || !(included in height) || height[included] > height[own]'
}

# uses OBJECT...: a line "USER DEFINER" for each symbol that one takes from another.
uses() {
    nm -A -g -P "$@" | awk '
        $3 == "U" { user[NR] = $1; used[NR] = $2; next }
        { definer[$2] = $1 }
        END { for (i in user) if (used[i] in definer) print user[i], definer[used[i]] }'
}

# objects FOLDER: those that are built from the sources under it. Older ones may lie beside them.
objects() {
    (cd "$SOURCE" && find "$1" -name '*.c') | while read -r file; do
        [ ! -e "$BUILD/${file%.c}.o" ] || echo "$BUILD/${file%.c}.o"
    done
}

@test "the folders of c/util include only those below them" {
    run -0 upward_includes "$SOURCE/c/util"
    [ -z "$output" ]
}

@test "no files call one another in a ring, and none in c/util calls a family" {
    mapfile -t all < <(objects c)
    [ "${#all[@]}" -gt 150 ]
    uses "${all[@]}" >edges
    tsort edges >/dev/null
    run -1 grep -E '/c/util/[^ ]*: .*/c/(mpi|xccl)/' edges
}

@test "a planted upward include and a planted ring are noticed" {
    mkdir -p util/memory util/failure util/new
    echo '#include "failure/events.h"' >util/memory/up.c
    echo '#include "memory/buffer.h"' >util/failure/down.c
    echo '#include "base/error.h"' >util/new/unlisted.h
    [ "$(upward_includes util | cut -d : -f 1 | sort | xargs)" = "./memory/up.c ./new/unlisted.h" ]

    echo 'void b(void); void a(void) { b(); }' >a.c
    echo 'void c(void); void b(void) { c(); }' >b.c
    echo 'void a(void); void c(void) { a(); }' >c.c
    ${MPICC:-cc} -c a.c b.c c.c
    uses a.o b.o >chain
    uses a.o b.o c.o >ring
    run -0 tsort chain
    run ! tsort ring
}
