#include "memory/available.h"

#include "base/sizes.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

static FILE *open_in(const char *folder, const char *name)
{
    struct vmb_text path = {0};
    vmb_text_add(&path, "%s/%s", folder, name);
    FILE *file = fopen(vmb_text_string(&path), "r");
    vmb_text_free(&path);
    return file;
}

/* The number that follows `key` at the start of a line. */
static uint64_t read_number(const char *folder, const char *name, const char *key, uint64_t absent)
{
    FILE *file = open_in(folder, name);
    if (!file)
        return absent;
    uint64_t number = absent;
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        const char *digits = line + strlen(key);
        digits += strspn(digits, " \t");
        if (isdigit((unsigned char)*digits))
            number = strtoull(digits, NULL, 10);
        break;
    }
    fclose(file);
    return number;
}

struct cgroup_files {
    const char *controller; /* how /proc/self/cgroup introduces the path */
    const char *mount, *limit, *usage, *active_cache, *inactive_cache;
};

static const struct cgroup_files cgroup_versions[] = {
    {"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "active_file ", "inactive_file "},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
     "total_active_file ", "total_inactive_file "},
};

static uint64_t left_in_cgroup(const char *folder, const struct cgroup_files *files)
{
    const uint64_t limit = read_number(folder, files->limit, "", UINT64_MAX);
    const uint64_t usage = read_number(folder, files->usage, "", 0);
    const uint64_t cache = read_number(folder, "memory.stat", files->active_cache, 0) +
                           read_number(folder, "memory.stat", files->inactive_cache, 0);
    return limit - vmb_min(limit, usage - vmb_min(usage, cache));
}

/* Batch systems set the limit on the job, some levels above the process's own group. */
static uint64_t left_in_ancestors(const char *root, const struct cgroup_files *files, char *group)
{
    uint64_t left = UINT64_MAX;
    group[strcspn(group, "\n")] = '\0';
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        struct vmb_text folder = {0};
        vmb_text_add(&folder, "%s%s%s", root, files->mount, group);
        left = vmb_min(left, left_in_cgroup(vmb_text_string(&folder), files));
        vmb_text_free(&folder);
    }
    return left;
}

uint64_t vmb_node_memory_available(const char *root)
{
    uint64_t left =
        vmb_size_product(read_number(root, "proc/meminfo", "MemAvailable:", UINT64_MAX), 1024);
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return left;
    for (char line[4096]; fgets(line, sizeof line, groups);) {
        for (size_t i = 0; i < VMB_LENGTH(cgroup_versions); i++) {
            const struct cgroup_files *files = &cgroup_versions[i];
            char *entry = strstr(line, files->controller);
            if (entry)
                left = vmb_min(left,
                               left_in_ancestors(root, files, entry + strlen(files->controller)));
        }
    }
    fclose(groups);
    return left;
}

uint64_t vmb_address_space_available(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    const uint64_t used = 1024 * read_number("/proc/self", "status", "VmSize:", 0);
    return limit.rlim_cur - vmb_min(limit.rlim_cur, used);
}

const char *vmb_memory_short_of(uint64_t bytes, bool shared)
{
    struct statvfs segments;
    const uint64_t needed = vmb_size_sum(bytes, VMB_RESERVE_BYTES);
    if (vmb_address_space_available() < needed)
        return "in this process (ulimit -v)";
    if (vmb_node_memory_available("") < needed)
        return "on this node";
    if (shared && statvfs("/dev/shm", &segments) == 0 && segments.f_blocks > 0 &&
        vmb_size_product(segments.f_bavail, segments.f_frsize) < needed)
        return "in /dev/shm";
    return NULL;
}
