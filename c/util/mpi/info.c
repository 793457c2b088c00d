#include "mpi/info.h"

#include <string.h>

bool vmb_read_info(const char *text, void *field, struct vmb_error *error)
{
    struct vmb_info *info = field;
    const size_t before = strcspn(text, "=");
    const char *after = text + before + (text[before] == '=');
    const char *key = vmb_words_add(&info->keys, text, before);
    const char *value = vmb_words_add(&info->values, after, strlen(after));
    vmb_text_add(&info->text, "%s%s=%s", info->text.length ? "," : "", key, value);
    if (!*key || !*value || strpbrk(text, "\r\n"))
        return vmb_fail(error, VMB_USAGE, "'%s' is not KEY=VALUE on one line", text);
    return (strlen(key) < MPI_MAX_INFO_KEY && strlen(value) < MPI_MAX_INFO_VAL) ||
           vmb_fail(error, VMB_USAGE,
                    "'%.200s' is too long: this MPI takes keys below %d and values below %d bytes",
                    text, MPI_MAX_INFO_KEY, MPI_MAX_INFO_VAL);
}

MPI_Info vmb_info_handle(const struct vmb_info *info)
{
    MPI_Info handle = MPI_INFO_NULL;
    if (info->keys.count > 0)
        MPI_Info_create(&handle);
    for (size_t i = 0; i < info->keys.count; i++)
        MPI_Info_set(handle, info->keys.word[i], info->values.word[i]);
    return handle;
}

void vmb_info_release(MPI_Info *handle)
{
    if (*handle != MPI_INFO_NULL)
        MPI_Info_free(handle);
}

void vmb_info_free(struct vmb_info *info)
{
    vmb_words_free(&info->keys);
    vmb_words_free(&info->values);
    vmb_text_free(&info->text);
}
