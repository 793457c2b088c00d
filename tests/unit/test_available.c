#include "memory/available.h"
#include "unit.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void put(const char *root, const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

TEST(the_tightest_limit_of_node_and_cgroups_counts)
{
    char root[] = "machine-XXXXXX";
    assert_non_null(mkdtemp(root));
    assert_int_equal(vmb_node_memory_available(root), UINT64_MAX);

    put(root, "proc/meminfo", "MemTotal: 900 kB\nMemAvailable:     100 kB\n");
    assert_int_equal(vmb_node_memory_available(root), 102400);

    put(root, "proc/self/cgroup", "0::/job/step\n");
    put(root, "sys/fs/cgroup/job/step/memory.max", "max\n");
    put(root, "sys/fs/cgroup/job/memory.max", "50000\n");
    put(root, "sys/fs/cgroup/job/memory.current", "30000\n");
    put(root, "sys/fs/cgroup/job/memory.stat", "anon 1\ninactive_file 4000\nactive_file 1000\n");
    assert_int_equal(vmb_node_memory_available(root), 25000);

    put(root, "proc/self/cgroup", "5:cpu:/\n4:memory:/job\n");
    put(root, "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "8000\n");
    put(root, "sys/fs/cgroup/memory/job/memory.usage_in_bytes", "1000\n");
    assert_int_equal(vmb_node_memory_available(root), 7000);
    nftw(root, remove_entry, 8, FTW_DEPTH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_limit_of_node_and_cgroups_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
