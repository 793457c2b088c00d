/* A group's one sparse file: made under a new name, and tried out before use. */
#pragma once

#include "base/error.h"

#include <limits.h>
#include <stdint.h>

/* Plain bytes, so that the rank that makes the file can send it to the others. */
struct io_scratch {
    char path[PATH_MAX]; /* empty while there is no file */
    char folder[PATH_MAX];
    bool tells_holes; /* SEEK_DATA skips them */
};

struct io_demand {
    uint64_t length; /* holes included */
    uint64_t room;   /* on the disk */
};

bool io_length_is_possible(struct io_demand demand, struct vmb_error *error);
/* Also makes a write past the limit an error in place of a signal. */
bool io_check_size_limit(struct io_demand demand, struct vmb_error *error);
bool io_scratch_create(struct io_scratch *scratch, const char *folder, struct vmb_error *error);
/* Refuses a file system without the room, the length or holes. Leaves the file empty. */
bool io_scratch_probe(struct io_scratch *scratch, struct io_demand demand, struct vmb_error *error);
bool io_scratch_disk_is_full(const struct io_scratch *scratch);
/* Of the folder's file system, on the heap. NULL if there is no such folder. */
char *io_mount_point(const char *folder);

/* What sets the file's name apart from others in its folder. */
int64_t io_scratch_suffix(const struct io_scratch *scratch);

/* All three are async-signal-safe. The last makes a file of that name, and removes it. */
void io_scratch_remove(const struct io_scratch *scratch);
void io_scratch_remove_sibling(const struct io_scratch *scratch, int64_t suffix);
bool io_trial_write_finds_no_room(const char *path);
